package insights

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
)

// A chip is a filter that has no field on the page, and can only be removed.
type chip struct{ name, value, label string }

// fieldNames lists the filters that the list has fields for. Its field for facts only adds one.
func (b *browser) fieldNames() []string {
	if b.subset.Rows == analytics.GameUnit {
		return []string{"outcome", "game_turns"}
	}
	return []string{"outcome", "only", "turn", "sort"}
}

// nameFilters says each filter in words, on a chip or for the summary of the fields.
func (b *browser) nameFilters(ctx context.Context) (err error) {
	spotName := ""
	if spot := b.subset.Filter.Spot; spot != nil {
		if spotName, err = b.spotName(ctx, spot); err != nil {
			return err
		}
	}
	query := b.subset.Filter.Query()
	for _, name := range analytics.FilterNames() {
		for _, value := range query[name] {
			label := b.describe(name, value, spotName)
			if !slices.Contains(b.fieldNames(), name) {
				b.chips = append(b.chips, chip{name, value, label})
			} else if label != "" {
				b.narrowing = append(b.narrowing, ui.Uncapital(label))
			}
		}
	}
	return nil
}

func (b *browser) spotName(ctx context.Context, spot *analytics.Range) (string, error) {
	heatmap, err := b.view.Heatmap(ctx)
	for i := 0; heatmap != nil && i < len(heatmap.Spots); i++ {
		if *spot == *analytics.Exactly(int64(heatmap.Spots[i].Number)) {
			return heatmap.Spots[i].Name, nil
		}
	}
	return "spot " + spot.String(), err
}

var (
	rangeTitles = map[string]string{"game_turns": "Turns in the game", "length": "Seconds that the game lasted", "turn": "Turn",
		"second": "Second of the game"}
	timedLabels = map[string]string{analytics.TimedAny: "With frame times", analytics.TimedUnnamed: "With frame times and no release",
		analytics.TimedOther: "With frame times, of other releases"}
	bounceLabels = map[string]string{"0": "No bounce", "1": "One bounce", "2": "More bounces"}
)

func (b *browser) describe(name, value, spotName string) string {
	switch f := &b.subset.Filter; name {
	case "outcome":
		return labelOf(outcomeOptions(), value) + " games"
	case "release":
		return "Release: " + value
	case "timed":
		return timedLabels[value]
	case "new":
		return "Players new on " + value
	case "returning":
		return "Players returning on " + value
	case "only":
		return "Turns: " + ui.Uncapital(labelOf(b.onlyOptions(), value))
	case "aim":
		return "Aim: " + aimLabel(f.Aim.Low, f.Aim.High)
	case "bounces":
		return cmp.Or(bounceLabels[value], "Bounces: "+rangeWords(value))
	case "spot":
		return "Place: " + spotName
	case "where":
		return b.view.Describe(value)
	case "except":
		return "Except " + ui.Uncapital(b.view.Describe(value))
	case "has":
		return b.view.FactTitle(value) + ": any"
	case "sort":
		return ""
	}
	return rangeTitles[name] + ": " + rangeWords(value)
}

func labelOf(options []ui.Option, value string) string {
	if i := slices.IndexFunc(options, func(o ui.Option) bool { return o.Value == value }); i >= 0 {
		return options[i].Label
	}
	return value
}

func rangeWords(text string) string {
	switch low, high, both := strings.Cut(text, ".."); {
	case !both:
		return text
	case high == "":
		return cmp.Or(low, "0") + " or more"
	case low == "":
		return "up to " + high
	default:
		return low + " to " + high
	}
}

// without returns the address of the page with one chip less.
func (b *browser) without(c chip) string {
	query := maps.Clone(b.kept)
	query[c.name] = slices.DeleteFunc(b.subset.Filter.Query()[c.name], func(value string) bool { return value == c.value })
	return b.address(b.tab.path, keep(query))
}

func outcomeOptions() []ui.Option {
	options := ui.AnyOf[string]()
	for _, outcome := range analytics.OutcomeNames {
		options = append(options, ui.Option{Value: outcome, Label: outcomeLabel(outcome)})
	}
	return append(options, ui.Option{Value: analytics.LeftEarly, Label: "quit or abandoned"})
}

func (b *browser) factOptions() []ui.Option {
	options := []ui.Option{{Label: "Any"}}
	for _, fact := range b.facts {
		for _, band := range fact.Bands {
			options = append(options, ui.Option{Value: band.Where, Label: ui.Clip(b.view.Describe(band.Where), 56)})
		}
	}
	return options
}

// measureOption returns the option that chooses by a measure, or none if the game lacks
// it. Its label is the prefix, and the game's title or else untitled.
func (b *browser) measureOption(measure, prefix, untitled string) []ui.Option {
	if !b.info.Has(measure) {
		return nil
	}
	return []ui.Option{{Value: measure, Label: prefix + cmp.Or(ui.Uncapital(b.info.MeasureTitle(measure)), untitled)}}
}

func (b *browser) hasDanger() bool { return b.info == anyGame || ui.HasDanger(b.info) }

func (b *browser) onlyOptions() []ui.Option {
	last := fmt.Sprintf("the last %d of a loss", analytics.LastTurns)
	options := slices.Concat(
		[]ui.Option{{Label: "All"}, {Value: analytics.OnlyScoring, Label: "Scoring"}, {Value: analytics.OnlyWasted, Label: "Wasted"}},
		b.measureOption(engine.MeasurePopped, "With ", "a pop"),
		b.measureOption(engine.MeasureFallen, "With ", "a fall"),
		[]ui.Option{
			{Value: analytics.OnlyFinal, Label: "Each game's last"},
			{Value: analytics.OnlyLast, Label: "In " + last},
			{Value: analytics.OnlyLastWasted, Label: "Wasted, in " + last},
			{Value: analytics.OnlyOther, Label: "Not in " + last},
			{Value: analytics.OnlyOtherWasted, Label: "Wasted, not in " + last},
			{Value: analytics.OnlyChance, Label: "Sampled chances"},
			{Value: analytics.OnlyTaken, Label: "Sampled chances taken"},
			{Value: analytics.OnlyMissed, Label: "Sampled chances not taken"},
		})
	if b.hasDanger() {
		options = append(options, ui.Option{Value: analytics.OnlyDanger, Label: "With a known danger"})
	}
	return options
}

func (b *browser) sortOptions() []ui.Option {
	options := append([]ui.Option{{Label: "Newest"}, {Value: "points", Label: "Most points"}},
		b.measureOption(engine.MeasurePopped, "Most ", "popped")...)
	if b.hasDanger() {
		options = append(options, ui.Option{Value: "danger", Label: "Most danger"})
	}
	return append(options, ui.Option{Value: "missed", Label: "Most points not taken"})
}
