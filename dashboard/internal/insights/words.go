package insights

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// thinSample is the number of turns below which a mean is drawn faded.
const thinSample = 30

func oneSeries(name string) []chart.Series { return []chart.Series{{Name: name, Look: chart.Blue}} }

// formatOf returns how to write a measure's values.
func formatOf(m analytics.Measure) func(float64) string {
	if m.Share {
		return chart.Percent
	}
	return func(value float64) string { return analytics.WithUnit(chart.Number(value), m.Unit) }
}

func dangerFormat(danger float64) string { return chart.Percent(danger / 100) }

func titleWithUnit(title, unit string) string {
	if unit == "" {
		return title
	}
	return title + " (" + unit + ")"
}

func interval(e analytics.Estimate, format func(float64) string) string {
	if e.Interval == nil {
		return "too few players to say"
	}
	return format(e.Interval.Low) + " to " + format(e.Interval.High)
}

func clock(seconds float64) string {
	return ui.Length(int64(math.Round(seconds)) * engine.TicksPerSecond)
}

func share(n, of int64) float64 { return analytics.Mean{Sum: n, Of: of}.Value() }

// move is the game's word for what a player does in a turn.
func (p *page) move() engine.Noun { return p.view.Info.Nouns().Turn }

// worded puts the game's word for a turn in place of "{move}" or "{moves}" in a
// heading, and gives it a capital.
func (p *page) worded(text string) string {
	return ui.Capital(strings.NewReplacer("{move}", p.move().Singular, "{moves}", p.move().Plural).Replace(text))
}

// levelLabel names a level, and its revision if the game has had several of it.
func levelLabel(all []analytics.LevelName, name analytics.LevelName) string {
	if name.Revision == analytics.OtherLevels {
		return "(other levels)"
	}
	label := ui.Clip(cmp.Or(name.Level, "(unnamed)"), 32)
	if len(filters.RevisionsOf(all, name.Level)) > 1 {
		label += ", " + revisionLabel(all, name.Revision)
	}
	return label
}

// revisionLabel names a revision as the lab does, and says so if players get it today.
func revisionLabel(all []analytics.LevelName, revision string) string {
	label := "revision " + ui.Clip(revision, 16)
	if i := slices.IndexFunc(all, func(n analytics.LevelName) bool { return n.Revision == revision }); i >= 0 {
		label += filters.StatusNote(all[i])
	}
	return label
}

// outcomeLabel puts one of [analytics.OutcomeNames] in words. What other pages call unfinished is of two kinds here.
func outcomeLabel(outcome string) string {
	if outcome == "playing" || outcome == "abandoned" {
		return string(store.Unfinished) + " (" + outcome + ")"
	}
	return outcome
}

// leftOut lists the reasons for which games are in no figure, with their numbers.
func leftOut(l analytics.LeftOut) string {
	var parts []string
	for i, n := range []int64{l.Diverged, l.Broken, l.Unchecked, l.Sandbox} {
		if n > 0 {
			parts = append(parts, ui.Count(n)+" "+[]string{"diverged", "broken", "unchecked", "from the lab or a take-over"}[i])
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
