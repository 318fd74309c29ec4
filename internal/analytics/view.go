package analytics

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A View is a selection's games at one moment. Its methods give the figures. Only the totals
// and the games mean anything if the selection names no game.
type View struct {
	// Selection has its Players set.
	Selection Selection
	// Info describes the game. It has only a name if no build at hand has the game.
	Info *engine.Info
	// Environments lists those other than production in which the game has been played.
	Environments []string

	// published and newest say which revisions players get. They are nil if the selection names no game.
	published *levels.Published
	newest    *engine.Info
	// publishedEndless says, by revision, whether each published level that has been played cannot be won.
	// It is nil unless that depends on the level.
	publishedEndless map[string]bool
	// facts are those of Info by which turns are grouped.
	facts     []engine.FactInfo
	analytics *Analytics
	now       time.Time
	// known holds every series of the game in the environment, and series those in the selection,
	// whoever played them.
	known  []*series
	series map[int64]*series
	// tally is of the chosen series.
	tally tally
	// topics says which the tally has, and rows finds its rows by topic and symbol.
	topics  topics
	rows    map[key][]keyedRow
	symbols map[string]*dictionary

	// Only an overview reads these. The days are by date.
	timeline timeline
	days     map[string]Day
	players  Players
}

type series struct {
	seriesName
	id int64
	// first is when its first game came, and counted whether any game of it counts.
	first   int64
	counted bool
	// chosen says that its players and its checking are in the selection too.
	chosen bool
	// tally has only the topics that are needed level by level.
	tally tally
}

const seriesTopics topics = 1<<topicGroup | 1<<topicLeftOut | 1<<topicSpot | 1<<topicAim | 1<<topicFrames

// View reads a selection's sums. Its cost depends on the days and the series, and
// not on the number of games.
func (a *Analytics) View(ctx context.Context, s Selection, now time.Time) (*View, error) {
	return a.view(ctx, &View{Selection: s, now: now})
}

func (a *Analytics) view(ctx context.Context, v *View) (*View, error) {
	v.analytics, v.tally, v.topics, v.symbols = a, tally{}, allTopics, map[string]*dictionary{}
	err := v.read(ctx)
	if err == nil {
		err = v.describe(ctx)
	}
	if err == nil && v.Selection.Game != "" {
		v.facts = factsOf(v.Info)
		err = v.readGoals(ctx)
	}
	return v, err
}

func (v *View) dictionary() *dictionary { return v.symbols[v.Selection.Game] }

// read reads all that must be of one moment. It holds a connection meanwhile, so it
// asks for no other.
func (v *View) read(ctx context.Context) error {
	tx, err := v.analytics.store.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	if err := v.readSeries(ctx, tx); err != nil {
		return err
	}
	if v.timeline != nil {
		if err := v.readTimeline(ctx, tx); err != nil {
			return err
		}
	}
	if err := v.loadDictionary(ctx, tx, v.Selection.Game); err != nil {
		return err
	}
	if err := v.readRollups(ctx, tx); err != nil {
		return err
	}
	return v.readPlaying(ctx, tx)
}

// loadDictionary reads a game's dictionary, unless the view has it.
func (v *View) loadDictionary(ctx context.Context, q store.Querier, game string) (err error) {
	if v.symbols[game] == nil {
		v.symbols[game], err = v.analytics.readDictionary(ctx, q, game)
	}
	return err
}

func (v *View) readSeries(ctx context.Context, q store.Querier) (err error) {
	v.known, err = store.Collect(ctx, q, func(rows *sql.Rows, into **series) error {
		s := &series{tally: tally{}}
		*into = s
		err := rows.Scan(&s.id, &s.game, &s.level, &s.revision, &s.build, &s.device, &s.bot, &s.custom, &s.first, &s.counted)
		s.splitBuild()
		return err
	}, `SELECT id, game, level, revision, build, device, bot, custom,
			COALESCE((SELECT MIN(received) FROM analytics_games WHERE series = s.id), 0),
			EXISTS (SELECT 1 FROM analytics_games WHERE series = s.id AND player >= 0)
		FROM analytics_series AS s WHERE game = $1 OR $1 = ''`, v.Selection.Game)
	for _, s := range v.known {
		if s.environment != "" && !slices.Contains(v.Environments, s.environment) {
			v.Environments = append(v.Environments, s.environment)
		}
	}
	slices.Sort(v.Environments)
	v.known = slices.DeleteFunc(v.known, func(s *series) bool { return !v.Selection.hasEnvironment(s.environment) })
	// The order is of names, since ids depend on the order of reruns.
	slices.SortFunc(v.known, func(a, b *series) int {
		return cmp.Or(cmp.Compare(a.game, b.game), cmp.Compare(a.level, b.level), cmp.Compare(a.revision, b.revision),
			cmp.Compare(a.buildColumn(), b.buildColumn()), cmp.Compare(a.device, b.device), cmp.Compare(a.bot, b.bot))
	})
	if v.Selection.Players == "" {
		v.Selection.Players = Everyone
		if v.HasPeople() {
			v.Selection.Players = People
		}
	}
	if v.Selection.Checked == "" && v.HasUnchecked() && !slices.ContainsFunc(v.known, func(s *series) bool { return s.counted && !s.unchecked }) {
		v.Selection.Checked = OnlyUnchecked
	}
	v.spellLevel()
	v.series = map[int64]*series{}
	for _, s := range v.known {
		if v.Selection.hasSeries(&s.seriesName) {
			v.series[s.id], s.chosen = s, v.Selection.chooses(&s.seriesName)
		}
	}
	return err
}

// spellLevel gives the selection's level the spelling that it was played under.
func (v *View) spellLevel() {
	typed := v.Selection.Level
	for _, s := range v.known {
		if s.level == typed {
			v.Selection.Level = typed
			return
		} else if typed != "" && sameLevel(s.level, typed) {
			v.Selection.Level = s.level
		}
	}
}

// seriesList lists the selection's series for SQL, or only the chosen ones.
func (v *View) seriesList(onlyChosen bool) string {
	var ids []int64
	for id, s := range v.series {
		if s.chosen || !onlyChosen {
			ids = append(ids, id)
		}
	}
	return store.InList(ids)
}

// add takes in what was worked out for one series.
func (v *View) add(s *series, t tally) {
	s.tally.add(t)
	if s.chosen {
		v.tally.add(t)
	}
}

// readPlaying finds the unfinished games that have not been idle for long.
func (v *View) readPlaying(ctx context.Context, q store.Querier) error {
	games, err := store.Collect(ctx, q, scanEntry, `SELECT `+entryColumns+` FROM analytics_games
		WHERE active > 0 AND active > $1 ORDER BY active DESC LIMIT $2`, v.idleSince(), maxPlaying)
	games = slices.DeleteFunc(games, func(g entry) bool { return v.series[g.series] == nil || !v.Selection.hasQuarter(g.quarter()) })
	if err != nil || len(games) == 0 {
		return err
	}
	lengths, err := store.Lengths(ctx, q, recordingsOf(games))
	moved := sums{unfinished: -1, playing: 1}
	moves := map[*series]tally{}
	for _, g := range games {
		s, length := v.series[g.series], lengths[g.recording]
		if moves[s] == nil {
			moves[s] = tally{}
		}
		moves[s].addRow(keyOf(topicGroup, 0, groupOf(g.player)), moved, 1)
		moves[s].countEnd(unfinished, length.Turns, length.Ticks, -1)
		moves[s].countEnd(playing, length.Turns, length.Ticks, 1)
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
	game, games := v.Selection.Game, v.analytics.catalog
	v.Info = &engine.Info{Name: game, Title: game}
	if game == "" {
		return nil
	}
	names := []string{games.Current}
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
		names = append(names, games.Current)
	}
	described, err := games.Info(ctx, game, names...)
	if err != nil {
		return err
	}
	if v.published, err = levels.Read(ctx, v.analytics.store.Reader(), game); err != nil {
		return err
	}
	newest, err := games.Newest(ctx, game)
	v.newest = cmp.Or(newest, v.Info)
	// An added game is in none of those builds if the selection is empty.
	v.Info = withWording(cmp.Or(described, newest, v.Info), newest)
	if page.Describes(v.Info) {
		v.Info = new(*v.Info)
		v.Info.Facts = v.dictionary().facts()
	}
	return err
}
