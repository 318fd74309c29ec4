package verifier

import (
	"context"
	"errors"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// A claim of busyBatch recordings shows that they are coming fast. The next is then made only
// once linger has passed, unless a full batch is waiting already.
const (
	busyBatch = 8
	linger    = 35 * time.Millisecond
)

// claimBatch leases up to maxBatch recordings. Each batch rewrites its rollups whole, so on
// a busy server a few full ones cost less than many small ones.
func (v *Verifier) claimBatch(ctx context.Context) ([]store.Lease, error) {
	v.claiming.Lock()
	defer v.claiming.Unlock()
	if time.Now().Before(v.lingerUntil) {
		// A claim takes the games of one build only, so those of others may be waiting.
		if full, err := v.config.Store.HasUnclaimed(ctx, maxBatch); err != nil {
			return nil, err
		} else if !full {
			pause(ctx, time.Until(v.lingerUntil))
		}
	}
	leases, err := v.claim(ctx, maxBatch)
	if busyBatch <= len(leases) && len(leases) < maxBatch {
		v.lingerUntil = time.Now().Add(linger)
	}
	return leases, err
}

func (v *Verifier) claim(ctx context.Context, most int) ([]store.Lease, error) {
	leases, err := v.config.Store.Claim(ctx, most, leaseTerm)
	if err != nil {
		return nil, errors.Join(err, v.release(ctx, 0, leases...))
	}
	return leases, nil
}

// release waits out a database that is unavailable. A lease that was dropped
// instead would stay held for its term, and count against its recording.
func (v *Verifier) release(ctx context.Context, delay time.Duration, leases ...store.Lease) error {
	for len(leases) > 0 {
		err := v.config.Store.Release(context.WithoutCancel(ctx), delay, leases...)
		if !errors.Is(err, store.ErrUnavailable) || !pause(ctx, pollInterval) {
			return err
		}
	}
	return nil
}
