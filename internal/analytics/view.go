package analytics

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// A View is a selection's games at one moment. Its methods give the figures. Only the totals
// and the games mean anything if the selection names no game.
type View struct {
	// Selection has its Players set.
	Selection Selection
	// Info describes the game. It has only a name if no build at hand has the game.
	Info *engine.Info

	analytics *Analytics
	now       time.Time
	// known holds every series of the game, and series those in the selection,
	// whoever played them.
	known  []*series
	series map[int64]*series
	// tally and timeline are of the chosen series. The timeline has a row for each
	// quarter-hour of each day in UTC, some of which may be outside the selection.
	tally tally
	// Only an overview reads it.
	timeline timeline
	words    map[string]*dictionary
}

type series struct {
	seriesName
	id int64
	// first is when its first game came, and counted whether any game of it counts.
	first   int64
	counted bool
	// chosen says that its players are in the selection too.
	chosen bool
	// tally has only the topics that are needed level by level.
	tally tally
}

const seriesTopics topics = 1<<topicGroup | 1<<topicSpot | 1<<topicAim

// View reads a selection's sums. Its cost depends on the days and the series, and
// not on the number of games.
func (a *Analytics) View(ctx context.Context, s Selection, now time.Time) (*View, error) {
	return a.view(ctx, &View{Selection: s, now: now})
}

func (a *Analytics) view(ctx context.Context, v *View) (*View, error) {
	v.analytics, v.tally, v.words = a, tally{}, map[string]*dictionary{}
	edges, err := v.read(ctx)
	if err == nil {
		err = v.rerunEdges(ctx, edges)
	}
	if err == nil {
		err = v.describe(ctx)
	}
	return v, err
}

// read reads all that must be of one moment. It holds a connection meanwhile, so it
// asks for no other.
func (v *View) read(ctx context.Context) ([]edgeGame, error) {
	tx, err := v.analytics.store.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	if err := v.readSeries(ctx, tx); err != nil {
		return nil, err
	}
	if v.timeline != nil {
		if err := v.readTimeline(ctx, tx); err != nil {
			return nil, err
		}
	}
	edges, err := v.readRollups(ctx, tx)
	if err != nil {
		return nil, err
	}
	if v.words[v.Selection.Game], err = v.analytics.readDictionary(ctx, tx, v.Selection.Game); err != nil {
		return nil, err
	}
	return edges, v.readPlaying(ctx, tx)
}

func (v *View) readSeries(ctx context.Context, q store.Querier) (err error) {
	v.known, err = store.Collect(ctx, q, func(rows *sql.Rows, into **series) error {
		s := &series{tally: tally{}}
		*into = s
		return rows.Scan(&s.id, &s.game, &s.level, &s.revision, &s.build, &s.device, &s.bot, &s.custom, &s.first, &s.counted)
	}, `SELECT id, game, level, revision, build, device, bot, custom,
			COALESCE((SELECT MIN(received) FROM analytics_games WHERE series = s.id), 0),
			EXISTS (SELECT 1 FROM analytics_games WHERE series = s.id AND player >= 0)
		FROM analytics_series AS s WHERE game = $1 OR $1 = ''`, v.Selection.Game)
	// The order is of names, since ids depend on the order of reruns.
	slices.SortFunc(v.known, func(a, b *series) int {
		return cmp.Or(cmp.Compare(a.game, b.game), cmp.Compare(a.level, b.level), cmp.Compare(a.revision, b.revision),
			cmp.Compare(a.build, b.build), cmp.Compare(a.device, b.device), cmp.Compare(a.bot, b.bot))
	})
	if v.Selection.Players == "" {
		v.Selection.Players = Everyone
		if v.HasPeople() {
			v.Selection.Players = People
		}
	}
	v.series = map[int64]*series{}
	for _, s := range v.known {
		if v.Selection.hasSeries(&s.seriesName) {
			v.series[s.id], s.chosen = s, v.Selection.hasPlayer(s.bot)
		}
	}
	return err
}

// seriesList lists the selection's series for SQL, or only the chosen ones.
func (v *View) seriesList(onlyChosen bool) string {
	var ids []int64
	for id, s := range v.series {
		if s.chosen || !onlyChosen {
			ids = append(ids, id)
		}
	}
	return store.Among(ids)
}

// add takes in what was worked out for one series.
func (v *View) add(s *series, t tally) {
	if s.tally.add(t); s.chosen {
		v.tally.add(t)
	}
}

// readPlaying finds the unfinished games that have not been idle for long.
func (v *View) readPlaying(ctx context.Context, q store.Querier) error {
	type game struct {
		entry
		turns, ticks int64
	}
	games, err := store.Collect(ctx, q, func(rows *sql.Rows, g *game) error {
		return rows.Scan(&g.series, &g.received, &g.player, &g.turns, &g.ticks)
	}, `SELECT g.series, g.received, g.player, r.turns, r.ticks FROM analytics_games AS g JOIN recordings AS r ON r.seq = g.recording
		WHERE g.active > 0 AND g.active > $1 ORDER BY g.active DESC LIMIT $2`, v.idleSince(), MaxPlaying)
	moved := sums{unfinished: -1, playing: 1}
	moves := map[*series]tally{}
	for _, g := range games {
		s := v.series[g.series]
		if s == nil || !v.Selection.hasQuarter(g.quarter()) {
			continue
		}
		if moves[s] == nil {
			moves[s] = tally{}
		}
		moves[s].addRow(keyOf(topicGroup, 0, groupOf(g.player)), moved, 1)
		moves[s].countEnd(unfinished, g.turns, g.ticks, -1)
		moves[s].countEnd(playing, g.turns, g.ticks, 1)
		if s.chosen && v.timeline != nil {
			v.quarter(g.quarter()).plus(moved, 1)
		}
	}
	for s, t := range moves {
		v.add(s, t)
	}
	return err
}

func (v *View) idleSince() int64 { return v.now.Add(-IdleTime).UnixMilli() }

// describe finds the game in the current build if that has it and no other build is
// asked for, and otherwise in the newest build that the selection was played on.
func (v *View) describe(ctx context.Context) error {
	game, builds := v.Selection.Game, v.analytics.builds
	if v.Info = (&engine.Info{Name: game, Title: game}); game == "" {
		return nil
	}
	names := []string{builds.CurrentID()}
	played := func(build string) bool {
		return slices.ContainsFunc(v.known, func(s *series) bool { return s.build == build && s.counted && v.series[s.id] != nil })
	}
	if !played(names[0]) {
		stored, err := v.analytics.store.Builds(ctx)
		if err != nil {
			return err
		}
		names = nil
		for _, b := range stored {
			if played(b.ID) {
				names = append(names, b.ID)
			}
		}
		names = append(names, builds.CurrentID())
	}
	for _, name := range names {
		// A build that no longer runs takes the titles with it, and not the figures.
		if e, err := builds.Engine(ctx, name); err == nil && replay.Describe(e, game) != nil {
			v.Info = replay.Describe(e, game)
			break
		}
	}
	return nil
}
