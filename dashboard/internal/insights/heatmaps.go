package insights

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/chart"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

func (p *page) heatmaps(ctx context.Context) (templ.Component, error) {
	if found, err := p.look(ctx); !found {
		return nil, err
	}
	heatmap, err := p.view.Heatmap(ctx)
	if heatmap != nil {
		p.shown = []*analytics.View{p.view.OnLevel(heatmap.LevelName)}
	}
	return p.heatmapsPage(heatmap), err
}

// layerText is a layer's title, and what it counts.
type layerText struct{ title, unit string }

// describeLayer reports false for a layer of a measure that the game lacks.
func describeLayer(info *engine.Info, layer analytics.Layer) (_ layerText, ok bool) {
	count := func(measure, untitled string) (layerText, bool) {
		title := info.MeasureTitle(measure)
		unit := cmp.Or(title, ui.Capital(info.Nouns().Piece.Plural)+" "+measure)
		return layerText{cmp.Or(title, untitled), unit}, info.Has(measure)
	}
	switch layer {
	case analytics.LayerLanded:
		return layerText{cmp.Or(info.MeasureTitle(engine.MeasureLanded), "Landings"), "Turns"}, info.Has(engine.MeasureLanded)
	case analytics.LayerPopped:
		return count(engine.MeasurePopped, "Pops")
	case analytics.LayerFallen:
		return count(engine.MeasureFallen, "Falls")
	case analytics.LayerWasted:
		return layerText{"Wasted turns", "Turns that scored nothing"}, true
	default:
		return layerText{fmt.Sprintf("Last %d turns before a loss", analytics.LastTurns), "Turns"}, true
	}
}

// Overlay is a layer of a heatmap, for a page that draws the level itself.
type Overlay struct {
	Title string `json:"title"`
	// Spots has the x, the y and the radius of each in pixels, and its count.
	Spots [][4]float64 `json:"spots"`
}

// Overlays returns the layers of a heatmap that have anything on its stage.
func Overlays(info *engine.Info, h *analytics.Heatmap) (overlays []Overlay) {
	pixels := func(length engine.Length) float64 { return float64(length) / float64(engine.Pixel) }
	for layer := range analytics.Layers {
		about, ok := describeLayer(info, layer)
		overlay := Overlay{Title: about.title}
		for _, spot := range h.Spots {
			if spot.Counts[layer] > 0 && spot.Radius > 0 {
				overlay.Spots = append(overlay.Spots, [4]float64{pixels(spot.At.X), pixels(spot.At.Y), pixels(spot.Radius), float64(spot.Counts[layer])})
			}
		}
		if ok && overlay.Spots != nil {
			overlays = append(overlays, overlay)
		}
	}
	return overlays
}

// heat draws a layer, or nothing if it is empty. A level with no stage gets bars.
func (p *page) heat(h *analytics.Heatmap, layer analytics.Layer, nameLevel bool) templ.Component {
	about, ok := describeLayer(p.view.Info, layer)
	if !ok {
		return templ.NopComponent
	}
	c := &chart.Chart{Title: about.title, RowTitle: "Place", ValueTitle: about.unit, Series: oneSeries(about.unit)}
	if nameLevel {
		c.Note = "On " + levelLabel(p.view.LevelNames(), h.LevelName) + ", the most played level."
	}
	var discs []chart.Disc
	level := p.view.OnLevel(h.LevelName)
	for _, spot := range h.Spots {
		if spot.Counts[layer] > 0 {
			c.Rows = append(c.Rows, chart.Row{Label: spot.Name, Cells: []chart.Cell{p.countMark(level.TurnsWhere(layer.At(spot.Number)))}})
			discs = append(discs, chart.Disc{At: spot.At, Radius: spot.Radius})
		}
	}
	switch {
	case len(c.Rows) == 0:
		return templ.NopComponent
	case h.Scene == nil:
		return chart.Columns(c)
	}
	return chart.Heat(c, h.Scene, discs)
}

// levelChooser leads to the other levels' maps, since a map lies on one level.
func (p *page) levelChooser(h *analytics.Heatmap) templ.Component {
	var links []ui.Option
	names := p.view.LevelNames()
	for _, name := range names {
		if name.Revision != analytics.OtherLevels {
			links = append(links, ui.Option{Label: levelLabel(names, name), Value: p.link(heatmapsPath, onLevel(name)...)})
		}
	}
	if len(links) < 2 {
		return templ.NopComponent
	}
	return chooser("Level", p.link(heatmapsPath, onLevel(h.LevelName)...), links)
}

func hasHalfCells(h *analytics.Heatmap) bool {
	return h.Shape == turntable.Board &&
		slices.ContainsFunc(h.Spots, func(s analytics.Spot) bool { return s.Radius > 0 && s.Radius < h.Scene.Stage.Cells[0].Radius })
}

// isTall reports whether several of a level's heatmaps fit side by side.
func isTall(h *analytics.Heatmap) bool {
	return h.Scene != nil && 4*(h.Scene.Stage.Max.X-h.Scene.Stage.Min.X) < 3*(h.Scene.Stage.Max.Y-h.Scene.Stage.Min.Y)
}

func (p *page) rose(h *analytics.Heatmap) *chart.Chart {
	moves := ui.Capital(p.move().Plural)
	c := &chart.Chart{Title: "Aim", Note: "0° is straight up, and a petal's length is its number of " + p.move().Plural + ".",
		RowTitle: "Aim", ValueTitle: moves, Stacked: true, Series: oneSeries(moves)}
	level, bounces := p.view.OnLevel(h.LevelName), []*analytics.Range{nil}
	if slices.ContainsFunc(h.Aims, func(s analytics.Sector) bool { return s.Shots[1]+s.Shots[2] > 0 }) {
		c.Series = []chart.Series{{Name: "Straight", Look: chart.Blue}, {Name: "One bounce", Look: chart.Orange}, {Name: "More bounces", Look: chart.Grey}}
		bounces = []*analytics.Range{analytics.Exactly(0), analytics.Exactly(1), analytics.Exactly(2)}
	}
	for _, sector := range h.Aims {
		row := chart.Row{Label: aimLabel(int64(sector.Degrees), int64(sector.Degrees)), At: float64(sector.Degrees)}
		for _, n := range bounces {
			row.Cells = append(row.Cells, p.countMark(level.TurnsWhere(analytics.Filter{Aim: analytics.Exactly(int64(sector.Degrees)), Bounces: n})))
		}
		c.Rows = append(c.Rows, row)
	}
	return c
}

func aimLabel(firstSector, lastSector int64) string {
	return analytics.Direction(min(max(firstSector, -180), 180), min(max(lastSector, -180), 175)+analytics.SectorDegrees)
}
