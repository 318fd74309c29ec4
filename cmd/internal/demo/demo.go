// Package demo owns all with which "serve --demo" fills an empty database.
//
// Bots really play its games, so their turns and verdicts are true. Their dates, devices,
// frame times, events and problems are made up, and each recording says so by its release.
package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// ErrNotEmpty says that the database has recordings, and was left as it is.
var ErrNotEmpty = errors.New("the database has recordings already")

// Options adjust a demo.
type Options struct {
	// Now is the end of the weeks over which the games are dated.
	Now time.Time
	// Budget, if it is not 0, is how long the bots may play. A slow machine then gets
	// fewer players, but still a game of every level and all the problems.
	Budget time.Duration
}

// Fill stores the demo's games, with a trial, leaderboard entries, questions and an alert, and returns
// how many games there are. It stores all of the games or none, and leaves their reruns to the verifier.
func Fill(ctx context.Context, backend *server.Backend, options Options) (games int, err error) {
	began := time.Now()
	if page, err := backend.Store.List(ctx, store.Filter{}, "", 1); err != nil {
		return 0, err
	} else if len(page.Recordings) > 0 {
		return 0, ErrNotEmpty
	}
	e, err := backend.Builds.Current(ctx)
	if err != nil {
		return 0, err
	}
	w := world{Backend: backend, engine: e, now: options.Now}
	if w.pastBuild, err = addPastBuild(ctx, &w); err != nil {
		return 0, err
	}

	type history struct {
		player     *player
		recordings []*replay.Recording
		err        error
	}
	playing, stop := context.WithCancel(ctx)
	defer stop()
	var uploads []store.Upload
	for h := range parallel.Map(slices.Values(cast(e.Games())), func(p *player) history {
		recordings, err := p.live(playing, &w)
		return history{p, recordings, err}
	}) {
		if h.err != nil {
			return 0, fmt.Errorf("the demo's %s bot could not play %s: %w", h.player.bot.Name, h.player.game.Name, h.err)
		}
		for _, recording := range h.recordings {
			uploads = append(uploads, store.Upload{Recording: recording, Prompt: true})
		}
		if !h.player.tours && options.Budget > 0 && time.Since(began) > options.Budget {
			stop()
			break
		}
	}
	pageGames, err := addPageGame(ctx, &w)
	if err != nil {
		return 0, err
	}
	uploads = append(uploads, pageGames...)
	if err := save(ctx, w.Store, uploads); err != nil {
		return 0, err
	}
	return len(uploads), errors.Join(publishTrial(ctx, &w), enterGames(ctx, &w, uploads), saveQuestions(ctx, w.Store), addAlert(ctx, w.Store))
}

// save stores games in the order of their dates, as they would have come.
func save(ctx context.Context, db *store.Store, uploads []store.Upload) error {
	slices.SortStableFunc(uploads, func(a, b store.Upload) int { return a.Start.Received.Compare(b.Start.Received) })
	receipts, err := db.Append(ctx, uploads...)
	for _, receipt := range receipts {
		err = errors.Join(err, receipt.Refusal)
	}
	return err
}

// world is what all the players share.
type world struct {
	*server.Backend
	engine    replay.Engine
	pastBuild string
	now       time.Time
}
