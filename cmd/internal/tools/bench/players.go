package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tidemark-replay/tidemark/engine"
)

const (
	// uploadInterval is the recorder's.
	uploadInterval = 2 * time.Second
	// A server holds its players while 99% of uploads are answered within maxLateness of
	// falling due, and no more than maxWaiting finished games are without a verdict.
	maxLateness = 500 * time.Millisecond
	// The players share connections, as they would behind a proxy.
	proxyConnections = 256
)

// player plays one game after another at its true pace.
type player struct {
	game  *game
	start []byte
	// tick is how far it has played, and sent how many lines and bytes it has sent.
	tick             int64
	lines, sentBytes int
}

// crowd is the players of one server.
type crowd struct {
	games   []game
	begun   atomic.Int64
	players []player
}

// players raises the number of players by steps until the server falls behind.
func (b *bench) players(ctx context.Context) (r result, err error) {
	c := new(crowd)
	if c.games, err = b.played(ctx); err != nil {
		return r, err
	}
	err = b.withServer(ctx, false, new(usage), func(s *service) error {
		r.figures = "none"
		for count := b.scaled(2000); ; count += (count + 1) / 2 {
			p99, err := c.play(ctx, s, count, max(b.scaledTime(14*time.Second), uploadInterval))
			if err != nil {
				return err
			}
			metrics, err := s.metrics()
			log.Printf("  %d players: p99 %.0f ms, %.0f games waiting", count, ms(p99), metrics[waitingMetric])
			if err != nil || p99 > maxLateness || metrics[waitingMetric] > maxWaiting {
				r.figures += fmt.Sprintf("; not %d", count)
				return err
			}
			r.figures = fmt.Sprintf("**%d**, p99 %.0f ms, %.0f MB", count, ms(p99), metrics["process_resident_memory_bytes"]/1e6)
		}
	})
	return r, err
}

// play has so many players upload for a time, and returns how late the answers were
// at p99. Those who join do so part of the way through a game, so that games end
// evenly; the first interval, in which they catch up, is not counted.
func (c *crowd) play(ctx context.Context, s *service, count int, length time.Duration) (time.Duration, error) {
	for len(c.players) < count {
		var p player
		c.begin(&p)
		p.tick = p.game.Lines[len(c.players)*37%len(p.game.Lines)].Tick
		c.players = append(c.players, p)
	}
	lateness := make([][]time.Duration, min(proxyConnections, count))
	began := time.Now()
	senders, ctx := errgroup.WithContext(ctx)
	for first := range lateness {
		senders.Go(func() error {
			conn, err := dial(s.address)
			if err != nil {
				return err
			}
			defer conn.Close()
			for round := time.Duration(0); round <= length; round += uploadInterval {
				for i := first; i < count; i += len(lateness) {
					due := began.Add(round + uploadInterval*time.Duration(i)/time.Duration(count))
					time.Sleep(time.Until(due))
					if err := cmp.Or(ctx.Err(), c.upload(conn, &c.players[i])); err != nil {
						return err
					}
					if round > 0 {
						lateness[first] = append(lateness[first], time.Since(due))
					}
				}
			}
			return nil
		})
	}
	if err := senders.Wait(); err != nil {
		return 0, err
	}
	return percentile(slices.Concat(lateness...), 99), nil
}

// uploadUnpaced has some players upload in turn with no pauses, until the crowd has played
// so many games.
func (c *crowd) uploadUnpaced(s *service, count, games int) error {
	conn, err := dial(s.address)
	if err != nil {
		return err
	}
	defer conn.Close()
	for players := make([]player, count); len(players) > 0 && err == nil; {
		p := players[0]
		players = players[1:]
		if p.playing() || c.begin(&p) < games {
			err = c.upload(conn, &p)
			players = append(players, p)
		}
	}
	return err
}

func (p *player) playing() bool { return p.game != nil && p.lines < len(p.game.Lines) }

// begin gives a player the next game, and returns how many came before it.
func (c *crowd) begin(p *player) int {
	n := int(c.begun.Add(1)) - 1
	g := &c.games[n%len(c.games)]
	*p = player{game: g, start: g.startLine(n)}
	return n
}

// upload plays on for an interval, and sends the lines that came of it.
func (c *crowd) upload(conn *connection, p *player) error {
	if !p.playing() {
		c.begin(p)
	}
	p.tick += int64(uploadInterval/time.Second) * engine.TicksPerSecond
	from := p.sentBytes
	for ; p.lines < len(p.game.Lines) && p.game.Lines[p.lines].Tick <= p.tick; p.lines++ {
		p.sentBytes += len(p.game.Lines[p.lines].Raw) + 1
	}
	return conn.upload(p.start, p.game.text[from:p.sentBytes])
}
