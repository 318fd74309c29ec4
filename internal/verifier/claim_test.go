package verifier

import (
	"fmt"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// The clock of a synctest bubble moves only when every goroutine waits, so it shows the lingering alone.
func TestAClaimLingersOnlyWhileGamesComeFast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "games.db"))
		if err != nil {
			t.Fatal(err)
		}
		defer db.Close()
		v := New(Config{Store: db, Builds: &replay.Builds{}})
		var games int
		for i, step := range []struct {
			come, claimed int
			waits         time.Duration
		}{
			{1, 1, 0},
			{busyBatch - 1, busyBatch - 1, 0},
			{busyBatch, busyBatch, 0},
			{1, 1, linger},
			{maxBatch + busyBatch, maxBatch, 0},
			{0, busyBatch, 0},
			// A whole batch that is waiting needs no more time to gather.
			{maxBatch, maxBatch, 0},
		} {
			uploads := make([]store.Upload, step.come)
			for j := range uploads {
				games++
				uploads[j].Recording = &replay.Recording{Start: replay.Start{ID: fmt.Sprintf("%032x", games), Game: "any"}}
			}
			if _, err := db.Append(t.Context(), uploads...); err != nil {
				t.Fatal(err)
			}
			began := time.Now()
			leases, err := v.claimBatch(t.Context())
			if waited := time.Since(began); err != nil || len(leases) != step.claimed || waited != step.waits {
				t.Errorf("step %d: claimed %d after %v (%v), want %d after %v", i, len(leases), waited, err, step.claimed, step.waits)
			}
		}
	})
}
