package analytics

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// A matcher tests games and turns against a filter. The ledger has been asked about their
// outcomes and their players.
type matcher struct {
	*Filter
	view          *View
	where, except []condition
}

func newMatcher(v *View, f *Filter) *matcher {
	m := &matcher{Filter: f, view: v, where: conditionsOf(f.Where)}
	if f.Has != "" {
		m.where = append(m.where, condition{fact: f.Has})
	}
	if f.Except != "" {
		m.except = conditionsOf([]string{f.Except})
	}
	return m
}

// hasState reports whether a game that stands so can meet the filter.
func (f *Filter) hasState(s state) bool {
	switch {
	case !s.counted(), s != lost && (f.Only == OnlyLast || f.Only == OnlyLastWasted):
		return false
	case f.Outcome == LeftEarly:
		return s == quit || s == unfinished
	}
	return f.Outcome == "" || f.Outcome == OutcomeNames[s]
}

func (m *matcher) hasGame(p *played) bool {
	return (m.Release == "" || m.Release == p.release) && m.hasTimes(p) &&
		m.GameTurns.has(int64(len(p.turns))) && m.Length.has(p.ticks/engine.TicksPerSecond)
}

func (m *matcher) hasTimes(p *played) bool {
	switch {
	case m.Timed == "":
		return true
	case p.frames[frameGames] == 0:
		return false
	case m.Timed == TimedOther:
		return m.view.dictionary().id(symbol{text: p.release}) == noSymbol
	}
	return m.Timed == TimedAny || p.release == ""
}

// turnsOf returns the indexes of a game's turns that meet the filter, in order.
func (m *matcher) turnsOf(p *played, s state) (indexes []int) {
	for i := range p.turns {
		t := &p.turns[i]
		meets := func(c condition) bool { return m.view.meets(p, t, c) }
		if m.Turn.has(int64(i+1)) && m.Second.has(t.began/engine.TicksPerSecond) && m.hasAim(t) && m.atSpot(t) > 0 &&
			m.hasKind(p, i, s) && (m.Sort != "missed" || t.best > 0) &&
			!slices.ContainsFunc(m.where, func(c condition) bool { return !meets(c) }) && !slices.ContainsFunc(m.except, meets) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (f *Filter) hasAim(t *turn) bool {
	return f.Aim == nil && f.Bounces == nil || t.bounces >= 0 && f.Aim.has(int64(t.sector)) && f.Bounces.has(int64(t.bounces))
}

// atSpot counts the pieces that a turn removed from the filter's spot, or else is 1 if it landed there.
func (f *Filter) atSpot(t *turn) (n int64) {
	var spots []int64
	switch {
	case f.Spot == nil:
		return 1
	case f.Only == OnlyPopped:
		spots = t.poppedAt
	case f.Only == OnlyFallen:
		spots = t.fallenAt
	default:
		return store.OneIf(t.spot != turntable.NoSpot && f.Spot.has(int64(t.spot)))
	}
	for _, spot := range spots {
		n += store.OneIf(f.Spot.has(spot))
	}
	return n
}

func (f *Filter) hasKind(p *played, i int, s state) bool {
	switch t := &p.turns[i]; f.Only {
	case OnlyScoring:
		return t.scoring()
	case OnlyWasted:
		return !t.scoring()
	case OnlyPopped:
		return t.popped > 0 || f.Spot != nil
	case OnlyFallen:
		return t.fallen > 0 || f.Spot != nil
	case OnlyFinal:
		return i == len(p.turns)-1
	case OnlyLast:
		return p.isLast(i, s)
	case OnlyLastWasted:
		return p.isLast(i, s) && !t.scoring()
	case OnlyOther:
		return !p.isLast(i, s)
	case OnlyOtherWasted:
		return !p.isLast(i, s) && !t.scoring()
	case OnlyChance:
		return t.best > 0
	case OnlyTaken:
		return t.best > 0 && t.points >= t.best
	case OnlyMissed:
		return t.best > 0 && t.points < t.best
	case OnlyDanger:
		return t.danger >= 0
	}
	return true
}
