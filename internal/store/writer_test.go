package store

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// The clock of a synctest bubble moves only when every goroutine waits, so it shows the delays alone.
func TestOnlyACrowdDelaysCommits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, _ := openFile(t)
		write := func() time.Duration {
			began := time.Now()
			check(s.Write(t.Context(), func(*Tx) error { return nil }))
			return time.Since(began)
		}
		for range 2 * crowdWrites {
			if waited := write(); waited != 0 {
				t.Fatalf("a lone client waited %v", waited)
			}
		}

		var clients sync.WaitGroup
		check(s.Write(t.Context(), func(*Tx) error {
			for range crowdWrites {
				clients.Go(func() { write() })
			}
			time.Sleep(time.Nanosecond) // until they all wait to join this group
			return nil
		}))
		clients.Wait()

		clients.Go(func() {
			time.Sleep(commitDelay / 2)
			if waited := write(); waited != commitDelay/2 {
				t.Errorf("a write that came halfway through a group's delay waited %v", waited)
			}
		})
		if waited := write(); waited != commitDelay {
			t.Errorf("the first write of a group waited %v", waited)
		}
		clients.Wait()

		time.Sleep(crowdedFor)
		if waited := write(); waited != 0 {
			t.Errorf("a write after the crowd had gone waited %v", waited)
		}
	})
}
