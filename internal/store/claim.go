package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// roundRobin is how far this process has gone round the queue. Claims take turns among
// the builds of a priority, and among the clients of a build, so none can starve another.
// Only the writer's goroutine uses it.
type roundRobin struct {
	claims     map[readiness]int
	lastBuild  [priorities]int64
	lastClient map[lane]int64
}

// A lane is the ready reruns of one priority and build.
type lane struct {
	ready    readiness
	priority Priority
	build    int64
}

// A claimRequest asks for so many reruns, down to a priority, to be leased from now for a term.
type claimRequest struct {
	ready  readiness
	lowest Priority
	most   int
	now    int64
	term   time.Duration
}

// order returns the priorities in the order in which the next claim tries them. Every
// fourth claim puts one of the lower ones first, so that a flood cannot stop them.
func (r *roundRobin) order(ready readiness) []Priority {
	order := []Priority{PriorityReport, PriorityLive, PriorityBulk, PriorityBackfill}
	r.claims[ready]++
	if claims := r.claims[ready]; claims%4 == 0 {
		favoured := 1 + claims/4%(len(order)-1)
		order[0], order[favoured] = order[favoured], order[0]
	}
	return order
}

// claimable is true of a row of the queue that can be leased at the time $1.
func (s *Store) claimable(ready readiness) string {
	return `ready = ` + string(ready) + ` AND (held_until <= $1 OR lease <> 0 AND ` + cmp.Or(s.dialect.traits().orphaned, "FALSE") + `)`
}

// Claim leases up to most of the reruns that are due, all of one lane, in the order in
// which to make them. Leases that come with an error must be released, since a commit
// whose answer was lost may still have taken them.
func (s *Store) Claim(ctx context.Context, most int, term time.Duration) (leases []Lease, err error) {
	now := toMillis(time.Now())
	var found bool
	if err := s.reader.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM queue WHERE ready = 0 AND due <= $1)
		OR EXISTS (SELECT 1 FROM queue WHERE `+s.claimable(forEngine)+`)`, now).Scan(&found); !found {
		return nil, classify(err)
	}
	err = s.submit(ctx, func(tx *Tx) error {
		if err := tx.exec(`UPDATE queue SET ready = 1 WHERE ready = 0 AND due <= $1`, now); err != nil {
			return err
		}
		leases, err = s.claimNext(ctx, tx, claimRequest{forEngine, PriorityBackfill, most, now, term})
		return err
	})
	if len(leases) > 0 {
		s.queued.raise() // there may be more, for another worker
	}
	return leases, err
}

// claimNext leases reruns of the lane whose turn it is, if any has some.
func (s *Store) claimNext(ctx context.Context, tx *Tx, c claimRequest) ([]Lease, error) {
	for _, priority := range s.roundRobin.order(c.ready) {
		if priority > c.lowest {
			continue
		}
		last := &s.roundRobin.lastBuild[priority]
		if c.ready == forBrowser {
			last = new(int64(-1)) // its rows are all of build 0
		}
		for _, after := range []int64{*last, -1} {
			err := tx.QueryRowContext(ctx, `SELECT build FROM queue WHERE `+s.claimable(c.ready)+` AND priority = $2 AND build > $3
				ORDER BY build LIMIT 1`, c.now, int(priority), after).Scan(last)
			if err == nil {
				return s.claimLane(ctx, tx, lane{c.ready, priority, *last}, c)
			} else if !errors.Is(err, sql.ErrNoRows) {
				return nil, err
			}
		}
	}
	return nil, nil
}

// claimLane leases a lane's reruns, starting after the client that was served last.
func (s *Store) claimLane(ctx context.Context, tx *Tx, from lane, c claimRequest) (leases []Lease, _ error) {
	token, last := int64(s.dialect.traits().holder)<<32|int64(rand.Uint32()|1), s.roundRobin.lastClient[from]
	for _, clients := range [][2]int64{{last + 1, math.MaxInt64}, {0, last}} {
		// The due time moves too, so that lines which come during the rerun set their own.
		some, err := Collect(ctx, tx, scanLease, `UPDATE queue SET lease = $7, held_until = $8, due = $8, attempts = attempts + 1
			WHERE recording IN (SELECT recording FROM queue WHERE `+s.claimable(from.ready)+`
				AND priority = $2 AND build = $3 AND client BETWEEN $4 AND $5 ORDER BY client, recording LIMIT $6)
			RETURNING `+leaseColumns,
			c.now, int(from.priority), from.build, clients[0], clients[1], c.most-len(leases), token, c.now+c.term.Milliseconds())
		if err != nil {
			return leases, err
		}
		if len(some) > 0 {
			s.roundRobin.lastClient[from] = slices.MaxFunc(some, func(a, b Lease) int { return cmp.Compare(a.client, b.client) }).client
		}
		leases = append(leases, some...)
	}
	return interleave(leases), nil
}

// interleave puts each client's first lease before any client's second, so a batch that runs
// out of time has still served as many clients as it could. Clients come in a random order,
// or the same one would be first in every such batch.
func interleave(leases []Lease) []Lease {
	slices.SortFunc(leases, func(a, b Lease) int { return cmp.Compare(a.Seq, b.Seq) })
	seen, round := map[int64]int{}, map[int64]int{}
	for _, l := range leases {
		round[l.Seq] = seen[l.client]
		seen[l.client]++
	}
	rand.Shuffle(len(leases), func(i, j int) { leases[i], leases[j] = leases[j], leases[i] })
	slices.SortStableFunc(leases, func(a, b Lease) int { return cmp.Compare(round[a.Seq], round[b.Seq]) })
	return leases
}
