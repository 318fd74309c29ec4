package analytics

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
)

// Levels is the funnel of each level, for people beside the bots.
type Levels struct {
	// Bot is the bot whose games are shown: the selection's, or else the one that
	// has played most. Bots differ too much in skill to be added up.
	Bot string `json:"bot"`
	// Endless says that no level here can be won, so they are judged by how long games last. Otherwise
	// they are judged by wins, and any endless ones among them not at all.
	Endless bool    `json:"endless"`
	Levels  []Level `json:"levels"`
}

// Level is a revision of a level.
type Level struct {
	LevelName
	People Funnel `json:"people"`
	Bots   Funnel `json:"bots"`
	// Endless says that it cannot be won.
	Endless bool `json:"endless"`
	// Draft says that it is neither in a build nor published, and that it either edits a level that the game has or has
	// been played only by bots.
	Draft bool `json:"-"`

	origin levelOrigin
}

// A levelOrigin says where a revision comes from. A higher one is more likely what players get.
type levelOrigin int

const (
	unreleased levelOrigin = iota
	// A released revision is in some build, or has been published.
	released
	live
)

// Funnel is how some players fare on a level.
type Funnel struct {
	Totals
	// AttemptsPerWin is 0 if there is no win.
	AttemptsPerWin float64  `json:"attempts_per_win"`
	WinRate        Estimate `json:"win_rate"`
	MeanTurns      Estimate `json:"mean_turns"`
	PeakDanger     Estimate `json:"peak_danger"`
	Quality        Quality  `json:"quality"`
	// Flag is set if the level breaks the difficulty curve, and Expected is then the
	// win rate or the turns of the levels around it.
	Flag     Flag    `json:"flag,omitempty"`
	Expected float64 `json:"expected,omitempty"`

	unjudged bool
}

// Flag is a way of breaking the difficulty curve.
type Flag string

// The flags.
const (
	TooHard Flag = "too hard"
	TooEasy Flag = "too easy"
)

// What it takes to break the curve.
const (
	// CurveGames is the fewest games by which a level is judged.
	CurveGames = 10
	// CurveMargin is how far the whole of a win rate's interval must lie from that
	// of the levels around it. In an endless game the turns must halve or double.
	CurveMargin = 0.2
	curveReach  = 2
)

// Levels returns each level that the selection has games of, whoever played them.
func (v *View) Levels() Levels {
	all := Levels{Bot: v.mainBot(), Endless: v.Info.Endless, Levels: []Level{}}
	for _, name := range v.LevelNames() {
		level := Level{LevelName: name,
			People: v.groupsWhere(func(s *series) bool { return name.is(s) && s.bot == "" }).funnel(),
			Bots:   v.groupsWhere(func(s *series) bool { return name.is(s) && s.bot != "" && s.bot == all.Bot }).funnel()}
		if level.People.Games+level.Bots.Games > 0 {
			level.origin, level.Draft = v.originOf(name)
			level.Endless = v.isEndless(name) && level.People.Outcomes.Won+level.Bots.Outcomes.Won == 0
			all.Levels, all.Endless = append(all.Levels, level), all.Endless && level.Endless
		}
	}
	for i := range all.Levels {
		level := &all.Levels[i]
		level.People.unjudged = level.Endless && !all.Endless
		level.Bots.unjudged = level.People.unjudged
	}
	all.flag(func(l *Level) *Funnel { return &l.People })
	all.flag(func(l *Level) *Funnel { return &l.Bots })
	return all
}

// readGoals fills publishedEndless.
func (v *View) readGoals(ctx context.Context) error {
	if !v.Info.Endless || v.Info.GoalField == "" {
		return nil
	}
	v.publishedEndless = map[string]bool{}
	for _, s := range v.series {
		if _, known := v.publishedEndless[s.revision]; known || !v.published.Level(s.level).HasRevision(s.revision) {
			continue
		}
		content, err := levels.Content(ctx, v.analytics.store.Reader(), v.Selection.Game, s.revision)
		if err != nil {
			return err
		}
		v.publishedEndless[s.revision] = v.Info.EndlessOn(content)
	}
	return nil
}

// isEndless goes by a published revision's content. The content of a draft is not stored, so any
// other revision is taken to be like the built-in level of its name.
func (v *View) isEndless(name LevelName) bool {
	if endless, published := v.publishedEndless[name.Revision]; published {
		return endless
	}
	return v.Info.EndlessOn(field.StringValue(name.Level))
}

func (v *View) originOf(name LevelName) (origin levelOrigin, draft bool) {
	byPeople := false
	for _, s := range v.known {
		if !name.is(s) {
			continue
		}
		byPeople = byPeople || s.bot == "" && s.counted
		if !s.custom || name.Status != "" {
			origin = released
		}
	}
	if name.Status == levels.Live {
		origin = live
	}
	edits := slices.ContainsFunc(v.Info.Levels, func(own field.Value) bool { return sameLevel(v.Info.LevelName(own), name.Level) })
	return origin, origin == unreleased && name.Revision != OtherLevels && (edits || !byPeople)
}

func (v *View) mainBot() (name string) {
	most := int64(0)
	for _, bot := range v.Bots() {
		if bot == v.Selection.Players {
			return bot
		}
		if games := v.groupsWhere(func(s *series) bool { return s.bot == bot }).total()[gameCount]; games > most {
			name, most = bot, games
		}
	}
	return name
}

func (g *groups) funnel() Funnel {
	totals := totalsOf(g.total())
	return Funnel{Totals: totals, AttemptsPerWin: ratio(totals.Outcomes.Over(), totals.Outcomes.Won),
		WinRate: g.estimate(winRate), MeanTurns: g.estimate(meanTurns), PeakDanger: g.estimate(peakDanger), Quality: g.quality()}
}

// Ease returns the figure by which a level is judged.
func (l *Levels) Ease(f *Funnel) *Estimate {
	if f.unjudged {
		return &Estimate{}
	} else if l.Endless {
		return &f.MeanTurns
	}
	return &f.WinRate
}

// Standing returns the revision that stands for each level that a side has enough games of: the
// live one, or else the latest that was released, or else the latest of all.
func (l *Levels) Standing(side func(*Level) *Funnel) (standing []*Level) {
	for i := range l.Levels {
		switch level, last := &l.Levels[i], len(standing)-1; {
		case l.Ease(side(level)).Of < CurveGames || level.Revision == OtherLevels:
		case last < 0 || standing[last].Level != level.Level || level.Level == "":
			standing = append(standing, level)
		case level.origin >= standing[last].origin:
			standing[last] = level
		}
	}
	return standing
}

// Hardest returns the standing level with the least ease, or of several the one that comes nearest
// to being lost. Drafts count only if there is nothing else. It returns more than one for a tie, and
// none if no level is easier than another.
func (l *Levels) Hardest(side func(*Level) *Funnel) []*Level {
	judged := l.Standing(side)
	if slices.ContainsFunc(judged, func(level *Level) bool { return !level.Draft }) {
		judged = slices.DeleteFunc(judged, func(level *Level) bool { return level.Draft })
	}
	compare := func(a, b *Level) int {
		return cmp.Or(cmp.Compare(l.Ease(side(a)).Value, l.Ease(side(b)).Value), cmp.Compare(side(b).PeakDanger.Value, side(a).PeakDanger.Value))
	}
	slices.SortStableFunc(judged, compare)
	tied := slices.IndexFunc(judged, func(level *Level) bool { return compare(judged[0], level) != 0 })
	return judged[:max(tied, 0)]
}

// flag compares each revision against the two standing levels before it and the two after. Taking
// the lower of their medians for "too hard" and the upper for "too easy" keeps one odd level from
// getting its neighbours flagged.
func (l *Levels) flag(side func(*Level) *Funnel) {
	standing := slices.DeleteFunc(l.Standing(side), func(level *Level) bool { return l.Ease(side(level)).Interval == nil })
	curve := make([]float64, len(standing))
	for i, level := range standing {
		curve[i] = l.Ease(side(level)).Value
	}
	for n := range l.Levels {
		level := &l.Levels[n]
		f := side(level)
		i := slices.IndexFunc(standing, func(other *Level) bool { return other == level || level.Level != "" && other.Level == level.Level })
		if i < 0 || l.Ease(f).Of < CurveGames || l.Ease(f).Interval == nil {
			continue
		}
		around := slices.Concat(curve[max(i-curveReach, 0):i], curve[i+1:min(i+1+curveReach, len(curve))])
		if len(around) < 2 {
			continue
		}
		slices.Sort(around)
		lower, upper := around[(len(around)-1)/2], around[len(around)/2]
		floor, ceiling := lower-CurveMargin, upper+CurveMargin
		if l.Endless {
			floor, ceiling = lower/2, upper*2
		}
		if i == 0 {
			ceiling = math.Inf(1) // the first level may be as easy as it likes
		}
		if interval := l.Ease(f).Interval; interval.High < floor {
			f.Flag, f.Expected = TooHard, lower
		} else if interval.Low > ceiling {
			f.Flag, f.Expected = TooEasy, upper
		}
	}
}
