package store

import (
	"testing"
	"time"
)

func TestPageGamesWaitApartAndOnlySoMany(t *testing.T) {
	s := open(t)
	c := &crowd{t: t, s: s}
	handOver := func(priority Priority) (seq int64, handed bool) {
		seq = c.send("client", "", end(1))
		lease := must(s.Claim(t.Context(), 1, time.Minute))[0]
		if handed = must(s.HandOver(t.Context(), lease, priority)); !handed {
			finish(t, s, lease)
			check(s.Write(t.Context(), func(tx *Tx) error { return s.LeaveForBrowser(tx, lease) }))
		}
		return seq, handed
	}
	for range maxHandedOver {
		if _, handed := handOver(PriorityLive); !handed {
			t.Fatalf("game %d was refused", c.games)
		}
	}
	excess, handed := handOver(PriorityLive)
	reported, reportHanded := handOver(PriorityReport)
	if handed || !reportHanded {
		t.Fatalf("past the limit a game is taken: %v, and a reported one: %v", handed, reportHanded)
	}
	if seqs := claim(t, s, 10); len(seqs) > 0 {
		t.Errorf("a worker with no browser got %v", seqs)
	}

	var order []int64
	for {
		leases := must(s.ClaimForBrowser(t.Context(), PriorityBulk, time.Minute))
		if len(leases) == 0 {
			break
		}
		order = append(order, leases[0].Seq)
	}
	// Every fourth claim tries a lower priority first.
	if len(order) != maxHandedOver+1 || order[0] != reported && order[1] != reported {
		t.Errorf("%d were claimed, first %v; the reported one is %d", len(order), order[:2], reported)
	}
	if left := must(s.ClaimForBrowser(t.Context(), PriorityBackfill, time.Minute)); len(left) != 1 || left[0].Seq != excess {
		t.Errorf("an idle browser gets %+v, not %d", left, excess)
	}
}
