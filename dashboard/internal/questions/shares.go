package questions

import (
	"slices"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/expression"
)

// shareBasis says what the headline's share is of.
func (p *page) shareBasis() string {
	where := "all levels together"
	if level := p.question.Selection.Level; level != "" {
		where = "level " + ui.Clip(level, 40) + " alone"
	}
	return "That is a share of the " + string(p.unit()) + " of " + where + ", within the filters."
}

// barBasis says what each bar's share is of.
func (p *page) barBasis(c *explore.Chart) string {
	of := "all the " + string(p.unit())
	if p.question.GroupBy != "" {
		of += " of its group"
	}
	switch {
	case p.question.Where == "":
	case c.Of == "":
		of += ", whether or not they meet the condition"
	default:
		of += " that meet the condition"
	}
	return "A bar is a share of " + of + ". "
}

// narrowings lead to the same question with a part of its condition moved to the filter that means the same.
// The matches stay as they are, and become a share of that level's or device's rows alone.
func (p *page) narrowings() (links []ui.Option) {
	s := &p.question.Selection
	var played, revisions []string
	for _, name := range p.view.LevelNames() {
		played, revisions = append(played, name.Level), append(revisions, name.Revision)
	}
	for _, filter := range []struct {
		name, chosen string
		values       []string
	}{{"level", s.Level, played}, {"revision", s.Revision, revisions}, {"device", s.Device, analytics.Devices}} {
		value, rest, _ := expression.CutEquality(p.question.Where, "game."+filter.name)
		if value != "" && rest != "" && filter.chosen == "" && slices.Contains(filter.values, value) {
			links = append(links, ui.Option{Label: "Show it as a share of " + filter.name + " " + ui.Clip(value, 40) + " alone",
				Value: p.address(askPath, filter.name, value, explore.WhereParam, rest) + "#answer"})
		}
	}
	return links
}
