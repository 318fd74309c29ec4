package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

const (
	connections = 64
	// The senders wait while maxWaiting games are without a verdict, so the rate is
	// one that the server could keep up for ever.
	maxWaiting = 2000

	waitingMetric  = "tidemark_reruns_waiting"
	verifiedMetric = `tidemark_reruns_total{verdict="verified"}`
	// waitingMetric leaves out the reruns that are under way, so a server is idle only
	// when it has also stored no verdict for idleAfter.
	idleAfter = 2 * time.Second
)

// load is how a server took a stream of games.
type load struct {
	usage
	games int
	took  time.Duration
	// times are those of the answers.
	times []time.Duration
}

func (l *load) perSecond() float64 { return float64(l.games) / l.took.Seconds() }
func (l *load) p99() time.Duration { return percentile(l.times, 99) }

func (l *load) String() string {
	return fmt.Sprintf("%.0f games a second, p99 %.0f ms, %.0f µs of CPU a game", l.perSecond(), ms(l.p99()), 1000*ms(l.cpu)/float64(l.games))
}

func (b *bench) ingest(ctx context.Context) (result, error) {
	games, err := b.played(ctx)
	if err != nil {
		return result{}, err
	}
	var plain, tuned load
	if err := b.withServer(ctx, true, &plain.usage, func(baseline *service) error {
		return b.withServer(ctx, false, &tuned.usage, func(tidemark *service) (err error) {
			// They take turns, so that both meet the same changes in the machine's speed.
			const rounds = 4
			length := b.scaledTime(6 * time.Second)
			for i := 0; i < rounds && err == nil; i++ {
				if err = plain.send(ctx, baseline, games, length, false); err == nil {
					err = tuned.send(ctx, tidemark, games, length, true)
				}
			}
			return err
		})
	}); err != nil {
		return result{}, err
	}
	ratio := tuned.perSecond() / plain.perSecond()
	return result{fmt.Sprintf("**%.2fx**: %v, %.0f MB; against %v", ratio, &tuned, tuned.peakMB, &plain),
		ratio >= 1.8 && tuned.p99() <= plain.p99() && tuned.peakMB < 200}, nil
}

// send uploads whole games over every connection for a time. If the server verifies,
// the clock runs until the last verdict, which is stored with its rollups.
func (l *load) send(ctx context.Context, s *service, games []game, length time.Duration, verifies bool) error {
	var sent atomic.Int64
	sent.Store(int64(l.games))
	verified, room := int64(l.games), semaphore.NewWeighted(maxWaiting)
	times := make([][]time.Duration, connections)
	began := time.Now()
	senders, ctx := errgroup.WithContext(ctx)
	for i := range times {
		senders.Go(func() error {
			c, err := dial(s.address)
			if err != nil {
				return err
			}
			defer c.Close()
			for err == nil && ctx.Err() == nil && (time.Since(began) < length || times[i] == nil) {
				if verifies && room.Acquire(ctx, 1) != nil {
					break
				}
				n := int(sent.Add(1))
				g := &games[n%len(games)]
				start, asked := g.startLine(n), time.Now()
				err = c.upload(start, g.text)
				times[i] = append(times[i], time.Since(asked))
			}
			return err
		})
	}
	done := make(chan error, 1)
	go func() { done <- senders.Wait() }()
	lastVerdict := began
	for sending := true; sending || verifies && verified < sent.Load(); {
		quiet := !sending
		select {
		case err := <-done:
			sending = false
			if err != nil {
				return err
			}
		case <-time.After(100 * time.Millisecond):
		}
		if !verifies {
			continue
		}
		metrics, err := s.metrics()
		if err != nil {
			return err
		}
		more := int64(metrics[verifiedMetric]) - verified
		if more > 0 {
			lastVerdict = time.Now()
		}
		if time.Since(lastVerdict) > idleAfter && metrics[waitingMetric] == 0 && (quiet || sent.Load()-verified == maxWaiting) {
			return fmt.Errorf("only %d of %d games were verified", verified, sent.Load())
		}
		verified += more
		room.Release(more)
	}
	l.games, l.took, l.times = int(sent.Load()), l.took+time.Since(began), append(l.times, slices.Concat(times...)...)
	return nil
}

// withServer runs Tidemark or the baseline on a new database, and notes what it took.
func (b *bench) withServer(ctx context.Context, plain bool, took *usage, use func(*service) error) error {
	return b.withDatabase(func(database string) (err error) {
		var s *service
		if plain {
			s, err = b.serve(ctx, "baseline", database)
		} else {
			s, err = b.serveTidemark(ctx, database)
		}
		if err != nil {
			return err
		}
		useErr := use(s)
		*took, err = s.stop()
		return errors.Join(useErr, err)
	})
}

// withDatabase makes a new database, on PostgreSQL if the run names a server.
func (b *bench) withDatabase(use func(address string) error) error {
	name := fmt.Sprintf("tidemark_bench_%x", rand.Uint64())
	if b.postgres == "" {
		return use(filepath.Join(b.dir, name+".db"))
	}
	address, err := url.Parse(b.postgres)
	if err != nil {
		return errors.New("-postgres: expected a URL such as postgres://localhost/postgres")
	}
	if err := b.onPostgres("CREATE DATABASE " + name); err != nil {
		return err
	}
	address.Path = "/" + name
	return errors.Join(use(address.String()), b.onPostgres("DROP DATABASE "+name))
}

func (b *bench) onPostgres(statement string) error {
	db, err := sql.Open("pgx", b.postgres)
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(statement)
	return err
}
