package analytics

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// LevelName names a revision of a level.
type LevelName struct {
	Level    string `json:"level"`
	Revision string `json:"revision"`
	// First is when its first game came.
	First time.Time `json:"first_played"`
	// Status says whether players get it today.
	Status levels.Status `json:"status,omitempty"`
}

func (n *LevelName) is(s *series) bool { return s.level == n.Level && s.revision == n.Revision }

// LevelNames lists all the game's levels that have been played: the built-in ones in
// their order and then others by name, with a level's revisions oldest first.
func (v *View) LevelNames() (names []LevelName) {
	for _, s := range v.known {
		first := time.UnixMilli(s.first).UTC()
		if n := len(names) - 1; n >= 0 && names[n].is(s) {
			if first.Before(names[n].First) {
				names[n].First = first
			}
		} else if s.counted {
			names = append(names, LevelName{s.level, s.revision, first, v.statusOf(s)})
		}
	}
	position := func(n LevelName) int {
		i := slices.IndexFunc(v.Info.Levels, func(level field.Value) bool { return v.Info.LevelName(level) == n.Level })
		if i < 0 {
			return len(v.Info.Levels) + int(store.OneIf(n.Revision == OtherLevels))
		}
		return i
	}
	slices.SortStableFunc(names, func(a, b LevelName) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), CompareNames(a.Level, b.Level), a.First.Compare(b.First))
	})
	return names
}

func (v *View) statusOf(s *series) levels.Status {
	if v.published == nil {
		return ""
	}
	return v.published.Status(v.newest, s.level, s.revision)
}

// LiveRevision returns the revision of a level that players outside a trial get today, or "" if there is none.
func (v *View) LiveRevision(level string) string {
	if v.published == nil {
		return ""
	}
	return cmp.Or(v.published.Level(level).Live(), levels.BuiltInRevision(v.newest, level))
}

// Trials returns the game's trials that are running.
func (v *View) Trials() (running []*levels.Trial) {
	if v.published == nil {
		return nil
	}
	for _, level := range v.published.Levels {
		if t := level.Trial(); t != nil {
			running = append(running, t)
		}
	}
	return running
}

// CompareNames puts "level 9" before "level 10".
func CompareNames(a, b string) int {
	stemA, stemB := strings.TrimRight(a, "0123456789"), strings.TrimRight(b, "0123456789")
	return cmp.Or(cmp.Compare(stemA, stemB), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}

// HasPeople reports whether any person has a verified game of the game.
func (v *View) HasPeople() bool {
	return slices.ContainsFunc(v.known, func(s *series) bool { return s.bot == "" && s.counted })
}

// HasUnchecked reports whether the game has any unchecked games that can be charted.
func (v *View) HasUnchecked() bool {
	return slices.ContainsFunc(v.known, func(s *series) bool { return s.unchecked && s.counted })
}

// Builds lists the builds on which the game has been played.
func (v *View) Builds() []string { return v.distinct(func(s *series) string { return s.build }) }

// Bots lists the bots that have played the game.
func (v *View) Bots() []string { return v.distinct(func(s *series) string { return s.bot }) }

func (v *View) distinct(part func(*series) string) (values []string) {
	for _, s := range v.known {
		if value := part(s); s.counted && value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Played lists the games that have any recording, the most played first.
func (a *Analytics) Played(ctx context.Context) ([]string, error) {
	return store.Collect(ctx, a.store.Reader(), store.ScanOne[string], `SELECT s.game FROM analytics_series AS s
		WHERE s.game <> '' GROUP BY s.game
		ORDER BY SUM((SELECT SUM(games) FROM analytics_rollups WHERE series = s.id AND span = $1)) DESC, s.game`, int(spanBlock))
}

// Backlog is the work that the figures still await. Each count stops at [MaxBacklog].
type Backlog struct {
	// Due counts the recordings whose rerun is due, and which the figures therefore lack.
	Due int64
	// Outdated counts those from before an upgrade that have no turn table yet. They are
	// in the sums over whole days in UTC, and in nothing that needs their turns or their stage.
	Outdated int64
}

// MaxBacklog is where counting stops.
const MaxBacklog = 1000

// Backlog counts the work that the figures still await.
func (a *Analytics) Backlog(ctx context.Context) (b Backlog, err error) {
	if b.Due, err = a.store.CountReady(ctx, MaxBacklog); err == nil {
		b.Outdated, err = a.store.CountOutdated(ctx, MaxBacklog)
	}
	return b, err
}
