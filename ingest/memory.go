package ingest

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

const (
	// A body of up to smallBodyBytes, as a game in progress sends, is always read and has a
	// queue of its own for parsing, so large ones cannot hold up players.
	smallBodyBytes = 16 << 10
	// maxHeldBytes limits the memory of all large bodies together.
	maxHeldBytes = 64 << 20
	// Lines take several times the memory of their text, so less is parsed at a time.
	maxSmallParsingBytes = 2 << 20
	maxLargeParsingBytes = maxBodyBytes
)

// memory bounds what uploads hold.
type memory struct {
	// held counts the bytes of bodies past their first smallBodyBytes.
	held         atomic.Int64
	small, large *semaphore.Weighted
}

func newMemory() *memory {
	return &memory{small: semaphore.NewWeighted(maxSmallParsingBytes), large: semaphore.NewWeighted(maxLargeParsingBytes)}
}

// hold counts more bytes, or fewer, and reports whether there is room for them. A client
// may hold no more than it leaves free.
func (m *memory) hold(c *client, bytes int64) bool {
	free := maxHeldBytes - m.held.Add(bytes)
	if c == nil {
		return free >= 0
	}
	return c.held.Add(bytes) <= free
}

// awaitParsing waits until a body may be parsed, and returns the function that ends its turn.
func (m *memory) awaitParsing(ctx context.Context, c *client, bytes int64) (done func(), _ error) {
	queue := m.small
	if bytes > smallBodyBytes {
		queue = m.large
		if c != nil {
			if err := c.parseSlot.Acquire(ctx, 1); err != nil {
				return nil, err
			}
			defer c.parseSlot.Release(1)
		}
	}
	if err := queue.Acquire(ctx, bytes); err != nil {
		return nil, err
	}
	return func() { queue.Release(bytes) }, nil
}
