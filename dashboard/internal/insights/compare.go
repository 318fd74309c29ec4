package insights

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/store"
)

func (p *page) compare(ctx context.Context) (templ.Component, error) {
	a, err := p.Overview(ctx, p.asked, p.now)
	if err != nil {
		return nil, err
	}
	second, _, err := analytics.ParseVersus(p.query, a.Selection)
	if err != nil {
		return nil, err
	}
	b, same := a, second.Query().Encode() == a.Selection.Query().Encode()
	if !same {
		if b, err = p.Overview(ctx, second, p.now); err != nil {
			return nil, err
		}
	}
	p.view, p.versus = a.View, b.View
	if len(a.LevelNames()) == 0 {
		return nil, nil
	}
	if same {
		suggestions, err := p.suggestions(ctx)
		return chooseComparison(suggestions), err
	}
	p.shown = []*analytics.View{a.View, b.View}
	contrasts := slices.DeleteFunc(analytics.Compare(a.View, b.View), func(c analytics.Contrast) bool { return c.A.Value == 0 && c.B.Value == 0 })
	return p.comparePage(a, b, contrasts), nil
}

// suggestions lists the comparisons that the game's recordings allow.
func (p *page) suggestions(ctx context.Context) (links []ui.Option, _ error) {
	suggest := func(label, name, a, b string) {
		links = append(links, ui.Option{Label: label, Value: p.compareLink(name, a, analytics.VersusPrefix+name, b)})
	}
	everyLevel := p.asked
	everyLevel.Level, everyLevel.Revision = "", ""
	v, err := p.View(ctx, everyLevel, p.now)
	if err != nil {
		return nil, err
	}
	names, levels := v.LevelNames(), v.Levels()
	for i, level := range levels.Levels {
		for _, s := range sidesOf(levels) {
			if link := p.revisionLink(levels, i, s); link != "" && len(links) < 12 {
				links = append(links, ui.Option{Label: levelLabel(names, level.LevelName) + ", against the one before, for " + filters.PlayersLabel(s.players), Value: link})
			}
		}
	}
	bots := p.view.Bots()
	if p.view.HasPeople() && len(bots) > 0 {
		suggest("People against bots", "players", analytics.People, analytics.Bots)
	} else if len(bots) > 1 {
		suggest(ui.Capital(filters.PlayersLabel(bots[0]))+" against "+filters.PlayersLabel(bots[1]), "players", bots[0], bots[1])
	}
	suggest("Phones against desktops", "device", "phone", "desktop")
	return append(links, ui.Option{Label: "The week before against the last seven days",
		Value: p.compareLink("from", p.daysAgo(13), "to", p.daysAgo(7), analytics.VersusPrefix+"from", p.daysAgo(6), analytics.VersusPrefix+"to", p.daysAgo(0))}), nil
}

// sidesAB names each selection by what tells it from the other.
func (p *page) sidesAB() []chart.Series {
	a, b := traitsOf(p.view), traitsOf(p.versus)
	var onlyA, onlyB []string
	for i := range a {
		if a[i] != b[i] {
			onlyA, onlyB = append(onlyA, a[i]), append(onlyB, b[i])
		}
	}
	name := func(letter string, traits []string) string {
		return strings.TrimSuffix(letter+": "+strings.Join(traits, ", "), ": ")
	}
	return []chart.Series{{Name: name("A", onlyA), Look: chart.Blue}, {Name: name("B", onlyB), Look: chart.Orange}}
}

func traitsOf(v *analytics.View) []string {
	s := &v.Selection
	level := ui.Clip(cmp.Or(s.Level, "all levels"), 32)
	if s.Revision != "" {
		level = strings.TrimPrefix(ui.Clip(s.Level, 32)+", "+revisionLabel(v.LevelNames(), s.Revision), ", ")
	}
	return []string{ui.Clip(cmp.Or(v.Info.Title, s.Game, "all games"), 32), level, filters.PlayersLabel(s.Players), cmp.Or(s.Device, "any device"),
		"build " + cmp.Or(ui.Short(s.Build), "any"), cmp.Or(s.From, "the start") + " to " + cmp.Or(s.To, "now"), cmp.Or(s.Zone, "UTC"),
		"environment " + cmp.Or(s.Environment, store.Production), filters.CheckedLabel(s.Checked)}
}

// unevenPlayers says who played each side's games, if the same choice of players gave different
// mixes of them. Otherwise it returns "".
func (p *page) unevenPlayers() string {
	const leastDifference = 0.05
	if p.view.Selection.Players != p.versus.Selection.Players {
		return ""
	}
	a, b := playerMix(p.view), playerMix(p.versus)
	for players := range a {
		if len(b) > 0 && math.Abs(a[players]-b[players]) >= leastDifference {
			return "A's games are by " + mixText(a) + ", and B's by " + mixText(b) + "."
		}
	}
	return ""
}

// playerMix returns the share of a view's games that people and each bot have.
func playerMix(v *analytics.View) map[string]float64 {
	kinds := []string{v.Selection.Players}
	switch v.Selection.Players {
	case analytics.Everyone:
		kinds = append(v.Bots(), analytics.People)
	case analytics.Bots:
		kinds = v.Bots()
	}
	mix := map[string]float64{}
	for _, players := range kinds {
		if games := v.By(players).Totals().Games; games > 0 {
			mix[players] = share(games, v.Totals().Games)
		}
	}
	return mix
}

func mixText(mix map[string]float64) string {
	var parts []string
	for _, players := range slices.Sorted(maps.Keys(mix)) {
		parts = append(parts, filters.PlayersLabel(players)+" ("+chart.Percent(mix[players])+")")
	}
	return strings.Join(parts, " and ")
}

func (p *page) shares(contrasts []analytics.Contrast) *chart.Chart {
	c := &chart.Chart{Title: "Shares", Note: intervalNote, RowTitle: "Measure", ValueTitle: "Share", Format: chart.Percent, Top: 1, Series: p.sidesAB()}
	for _, contrast := range contrasts {
		if contrast.Share {
			c.Rows = append(c.Rows, chart.Row{Label: contrast.Title, Cells: []chart.Cell{
				p.estimateMark(contrast.A, contrast.Per, p.view.Behind(contrast.GameMeasure)),
				p.estimateMark(contrast.B, contrast.Per, p.versus.Behind(contrast.GameMeasure))}})
		}
	}
	return c
}

func (p *page) bothGoing() *chart.Chart {
	c := p.going(byTurn, nil)
	c.Series = p.sidesAB()
	rows := map[float64]chart.Row{}
	for i, v := range p.views() {
		for _, own := range p.goingRows(v, byTurn, v.Survival().ByTurn) {
			if _, ok := rows[own.At]; !ok {
				rows[own.At] = chart.Row{Label: own.Label, At: own.At, Cells: []chart.Cell{{Missing: true}, {Missing: true}}}
			}
			rows[own.At].Cells[i] = own.Cells[0]
		}
	}
	c.Rows = slices.SortedFunc(maps.Values(rows), func(a, b chart.Row) int { return cmp.Compare(a.At, b.At) })
	return c
}

// changeFormat writes a difference with its sign. That of shares is in points.
func changeFormat(m analytics.Measure) func(float64) string {
	return func(value float64) string {
		text := formatOf(m)(value)
		if m.Share || m.Unit == "%" {
			text = text[:len(text)-1] + " pts"
		}
		if value > 0 {
			return "+" + text
		}
		return text
	}
}
