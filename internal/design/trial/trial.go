// Package trial owns the comparison of a level trial's two sides, player by player.
//
// A player is on the side that they were assigned when they first came to the level, whichever revision their
// device then had. Sorting them by what they played would put everyone who was offline on one side.
package trial

import (
	"math"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Side is one of a trial's two groups of players.
type Side int

// The sides.
const (
	Control Side = iota
	New
)

const (
	// Window is how long after a player's first game their results count. They come back if they play in the
	// Window after that.
	Window = 24 * time.Hour
	// recentTime is about as long as a first sitting lasts.
	recentTime = time.Hour
	// maxGames caps one player's games, so that no one player decides a mean.
	maxGames = 20
	// maxLength caps a game's length for the same reason.
	maxLength = 30 * time.Minute
)

// Measure is something that is compared.
type Measure string

// The measures. Each is of one player's [Window].
const (
	// Wins is the share who won the level, and Length that of their first game, in seconds.
	Wins   Measure = "wins"
	Length Measure = "length"
	// Attempts is their games of the level until they won it, and Games those of any level.
	Attempts Measure = "attempts"
	Games    Measure = "games"
	// WentOn is the share who played the next level.
	WentOn   Measure = "went on"
	CameBack Measure = "came back"
)

// IsShare reports whether a measure is a share of the players.
func (m Measure) IsShare() bool { return m == Wins || m == WentOn || m == CameBack }

// Result is how a trial stands.
type Result struct {
	// Players counts them by side, and Expected is how many the shares would put on the new one.
	Players  [2]int
	Expected int
	// Uneven says that those differ by more than luck: one side's games are being lost, or are not counted.
	Uneven bool
	// Crossed counts the players whose first game was not of their side's revision, and Unchecked those for
	// whom no rerun has checked it.
	Crossed, Unchecked int
	// Recent counts those who came within [recentTime], and so may still be trying.
	Recent int
	// Needed is how many more players it takes to be likely to find a difference of 10 points. With none
	// needed, a trial that has found no difference is over.
	Needed int
	// Findings has one for each measure that suits the level. The first is the main one.
	Findings []Finding
}

// Finding is one measure on both sides.
type Finding struct {
	Measure Measure
	// Players and Means are by side.
	Players [2]int
	Means   [2]float64
	// Difference is the new side's less the control's. Interval is nil while there are too few players for either.
	Difference float64
	Interval   *analytics.Interval
}

// IsClear reports whether the sides differ by more than luck.
func (f *Finding) IsClear() bool {
	return f.Interval != nil && (f.Interval.Low > 0 || f.Interval.High < 0)
}

// Clear returns the findings in which the sides differ.
func (r *Result) Clear() []Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return !f.IsClear() })
}

// Design is what a trial's measures depend on.
type Design struct {
	*levels.Trial
	// NewLevel says that the control side has no such level. The trial is then of all who play the game.
	NewLevel bool
	// Endless says that the level cannot be won, and Next names the one after it, if there is one.
	Endless bool
	Next    string
	// Opaque says that recordings do not tell which revision was played, as in a page game.
	Opaque bool
}

func (d *Design) measures() []Measure {
	switch {
	case d.NewLevel:
		return []Measure{Games, CameBack}
	case d.Endless:
		return []Measure{Length, Attempts, CameBack}
	case d.Next == "":
		return []Measure{Wins, Attempts, CameBack}
	}
	return []Measure{Wins, Attempts, WentOn, CameBack}
}

// A player is one who has come to the level during the trial.
type player struct {
	first                 analytics.Attempt
	phase                 int
	side                  Side
	attempts, games       int
	won, wentOn, cameBack bool
	length                time.Duration
}

// A tally follows the players through their games.
type tally struct {
	Design
	players map[int64]*player
}

// add takes games oldest first.
func (t *tally) add(a analytics.Attempt) {
	p, onLevel := t.players[a.Player], levels.Key(a.Level) == levels.Key(t.Level)
	if p == nil {
		if !onLevel && !t.NewLevel || !t.Ended.IsZero() && !a.Received.Before(t.Ended) {
			return
		}
		p = t.enrol(a)
	}
	switch since := a.Received.Sub(p.first.Received); {
	case since >= 2*Window:
	case since >= Window:
		p.cameBack = true
	case !t.Ended.IsZero() && !a.Received.Before(t.Ended): // both sides now have one revision
	case onLevel && !p.won:
		p.games, p.attempts, p.won = p.games+1, p.attempts+1, a.Won
	default:
		p.games, p.wentOn = p.games+1, p.wentOn || t.Next != "" && levels.Key(a.Level) == levels.Key(t.Next)
	}
}

func (t *tally) enrol(a analytics.Attempt) *player {
	p := &player{first: a}
	for p.phase+1 < len(t.Phases) && !a.Received.Before(t.Phases[p.phase+1].Made) {
		p.phase++
	}
	if t.Includes(a.Player, t.Phases[p.phase].Share) {
		p.side = New
	}
	t.players[a.Player] = p
	return p
}

// value reports false if a player's measure cannot be told yet.
func (p *player) value(m Measure, now time.Time) (_ float64, known bool) {
	oneIf := func(yes bool) float64 { return float64(store.OneIf(yes)) }
	switch m {
	case Wins:
		return oneIf(p.won), !p.first.Playing
	case Length:
		return min(p.length, maxLength).Seconds(), !p.first.Playing
	case Attempts:
		return float64(min(p.attempts, maxGames)), !p.first.Playing
	case Games:
		return float64(min(p.games, maxGames)), !p.first.Playing
	case WentOn:
		return oneIf(p.wentOn), !p.first.Playing
	default:
		return oneIf(p.cameBack), now.Sub(p.first.Received) >= 2*Window
	}
}

func (t *tally) result(now time.Time) (r Result) {
	measures := t.measures()
	counts, comparisons := make([][2]int, len(t.Phases)), make([]comparison, len(measures))
	for i := range comparisons {
		comparisons[i] = make(comparison, len(t.Phases))
	}
	for _, p := range t.players {
		counts[p.phase][p.side]++
		r.note(&t.Design, p, now)
		for i, m := range measures {
			if value, known := p.value(m, now); known {
				comparisons[i][p.phase][p.side].add(value)
			}
		}
	}

	var shares []float64
	var expected float64
	for i, phase := range t.Phases {
		shares = append(shares, float64(phase.Share)/levels.Everyone)
		expected += shares[i] * float64(counts[i][Control]+counts[i][New])
	}
	r.Expected, r.Uneven = int(math.Round(expected)), isUneven(counts, shares)

	each, share := alpha/float64(len(measures)), shares[len(shares)-1]
	for i, m := range measures {
		r.Findings = append(r.Findings, findingOf(m, comparisons[i], each))
	}
	r.Needed = int(math.Ceil(max(sizeNeeded(each)-comparisons[0].size(), 0) / (share * (1 - share))))
	return r
}

func (r *Result) note(d *Design, p *player, now time.Time) {
	r.Players[p.side]++
	if d.Ended.IsZero() && now.Sub(p.first.Received) < recentTime {
		r.Recent++
	}
	if !d.Opaque && !d.NewLevel && d.Revision != d.Control && (p.first.Revision == d.Revision) != (p.side == New) {
		r.Crossed++
	}
	if p.first.Unchecked {
		r.Unchecked++
	}
}

func findingOf(m Measure, c comparison, alpha float64) Finding {
	f := Finding{Measure: m}
	for _, side := range []Side{Control, New} {
		all := c.total(side)
		f.Players[side], f.Means[side] = int(all.n), all.mean()
	}
	if difference, reach, ok := c.difference(alpha); ok {
		limit := math.Inf(1)
		if m.IsShare() {
			limit = 1
		}
		f.Difference, f.Interval = difference, &analytics.Interval{Low: max(difference-reach, -limit), High: min(difference+reach, limit)}
	}
	return f
}
