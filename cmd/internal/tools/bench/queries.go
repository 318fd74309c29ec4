package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tidemark-replay/tidemark/internal/explore"
)

var (
	aboutTurns = url.Values{"game": {gameName}, "where": {`turn.popped >= 4 && facts.template != "opening"`}, "group_by": {"facts.bounces"}, "measure": {"mean(turn.points)"}}
	// No turn table can spare this one a rerun.
	aboutState = url.Values{"game": {gameName}, "where": {"state.tide.rises > before.tide.rises"}, "group_by": {"game.outcome"}}
)

// ask returns a question's whole answer, from the JSON route.
func (s *service) ask(question url.Values) (a explore.Answer, _ error) {
	body, err := s.get("/api/v1/query?wait=3600&" + question.Encode())
	if err == nil {
		err = json.Unmarshal(body, &a)
	}
	return a, err
}

// withHistory serves a copy of the smaller history.
func (b *bench) withHistory(ctx context.Context, use func(*service, *history) error) error {
	h, err := b.history(ctx, smallTurns)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp(b.dir, "copy")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	copied := &history{path: filepath.Join(dir, "copy.db"), games: h.games}
	if _, err := b.command(ctx, "backup", "--db", h.path, copied.path).run(); err != nil {
		return err
	}
	s, err := b.serveTidemark(ctx, copied.path)
	if err != nil {
		return err
	}
	err = use(s, copied)
	_, stopErr := s.stop()
	return errors.Join(err, stopErr)
}

// againstRerun returns a question's time over that of rerunning its games, and its own milliseconds.
func (b *bench) againstRerun(ctx context.Context, s *service, h *history, question url.Values) (ratio, millis float64, _ error) {
	var ratios, times []float64
	for range 5 {
		took, err := interleave(1, func() error {
			_, err := b.command(ctx, "impact", "--db", h.path).run()
			return err
		}, func() error {
			a, err := s.ask(question)
			if err == nil && (a.Coverage.Games != int64(h.games) || a.Chart.Matches.Count == 0 || a.ReadsState && a.Coverage.Rerun != a.Coverage.Games) {
				err = fmt.Errorf("the answer has %d matches, and covers %+v", a.Chart.Matches.Count, a.Coverage)
			}
			return err
		})
		if err != nil {
			return 0, 0, err
		}
		ratios, times = append(ratios, ms(took[1])/ms(took[0])), append(times, ms(took[1]))
	}
	return median(ratios), median(times), nil
}

func (b *bench) queryTurns(ctx context.Context) (r result, _ error) {
	err := b.withHistory(ctx, func(s *service, h *history) error {
		ratio, millis, err := b.againstRerun(ctx, s, h, aboutTurns)
		r = result{fmt.Sprintf("**1/%.1f**: %.0f ms", 1/ratio, millis), ratio < 1.0/3}
		return err
	})
	return r, err
}

func (b *bench) queryState(ctx context.Context) (r result, _ error) {
	err := b.withHistory(ctx, func(s *service, h *history) error {
		ratio, millis, err := b.againstRerun(ctx, s, h, aboutState)
		if err != nil {
			return err
		}
		began := time.Now()
		page, err := s.get("/dashboard/explore?" + aboutState.Encode())
		first := time.Since(began)
		if err == nil && !bytes.Contains(page, []byte(`class="row-link"`)) {
			err = errors.New("the page came with no results")
		}
		r = result{fmt.Sprintf("**%.1fx**: %.1f s; the page has its first results after %.0f ms", ratio, millis/1000, ms(first)), ratio <= 5 && first <= time.Second}
		return err
	})
	return r, err
}

func (b *bench) queryMemory(ctx context.Context) (result, error) {
	small, large, err := b.bothHistories(ctx)
	if err != nil {
		return result{}, err
	}
	r := result{holds: true}
	for i, question := range []url.Values{aboutTurns, aboutState} {
		var took [2]usage
		for j, h := range []*history{small, large} {
			if took[j], err = b.command(ctx, "query", "--db", h.path, "--json", "--game", gameName, "--where", question.Get("where"),
				"--group-by", question.Get("group_by"), "--measure", question.Get("measure")).run(); err != nil {
				return r, err
			}
		}
		ratio := took[1].peakMB / took[0].peakMB
		r.add(ratio <= 1.25, "%s **%.2fx**, %.0f MB, %.0f s", []string{"turns", "state"}[i], ratio, took[1].peakMB, took[1].wall.Seconds())
	}
	return r, nil
}

// queryUploads has players upload at their true pace, in turn with and without a question about state that is asked over and over.
func (b *bench) queryUploads(ctx context.Context) (r result, _ error) {
	err := b.withHistory(ctx, func(s *service, h *history) error {
		c, players, length := &crowd{games: b.games}, b.scaled(1000), max(b.scaledTime(6*time.Second), uploadInterval)
		c.begun.Store(int64(h.games))
		var alone, beside []time.Duration
		var reruns int64
		for range 5 {
			p99, err := c.play(ctx, s, players, length)
			if err != nil {
				return err
			}
			alone = append(alone, p99)
			var both errgroup.Group
			both.Go(func() (err error) {
				p99, err = c.play(ctx, s, players, length)
				return err
			})
			both.Go(func() error {
				n, err := s.keepAsking(aboutState, length+2*uploadInterval)
				reruns += n
				return err
			})
			if err := both.Wait(); err != nil {
				return err
			}
			beside = append(beside, p99)
		}
		ratio := ms(median(beside)) / ms(median(alone))
		r = result{fmt.Sprintf("**%.2fx**: %.1f ms against %.1f ms (at worst %.1f and %.1f), while it reran %.0f games a second", ratio, ms(median(beside)), ms(median(alone)),
			ms(slices.Max(beside)), ms(slices.Max(alone)), float64(reruns)/5/(length+2*uploadInterval).Seconds()), ratio <= 2 && reruns > 0}
		return nil
	})
	return r, err
}

// keepAsking has a question worked on for a time, and returns how many games were rerun for it.
func (s *service) keepAsking(question url.Values, length time.Duration) (reruns int64, _ error) {
	for end := time.Now().Add(length); time.Until(end) > time.Millisecond; {
		var a explore.Answer
		body, err := s.get(fmt.Sprintf("/api/v1/query?wait=%f&%s", time.Until(end).Seconds(), question.Encode()))
		if err = errors.Join(err, json.Unmarshal(body, &a)); err != nil {
			return reruns, err
		}
		reruns += a.Coverage.Rerun
	}
	return reruns, nil
}
