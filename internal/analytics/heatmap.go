package analytics

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// Heatmap is where the turns of one revision of a level went.
type Heatmap struct {
	LevelName
	Games int64           `json:"games"`
	Turns int64           `json:"turns"`
	Shape turntable.Shape `json:"shape"`
	// Scene has the level's stage and shooter. It is nil if the shape is [turntable.Places].
	Scene *engine.Scene `json:"-"`
	// Recording is the id of a game of the level.
	Recording string   `json:"-"`
	Spots     []Spot   `json:"spots"`
	Aims      []Sector `json:"aims"`
}

// Spot is a cell of a board, a stretch of a track or a part of a stage.
type Spot struct {
	Number int    `json:"spot"`
	Name   string `json:"name"`
	// Counts has a number for each [Layer], in order.
	Counts [Layers]int64 `json:"counts"`
	// Radius is 0 if the stage has no such spot.
	At     engine.Point  `json:"-"`
	Radius engine.Length `json:"-"`
}

// Sector is the shots aimed from Degrees to [SectorDegrees] more, clockwise from up.
type Sector struct {
	Degrees int `json:"degrees"`
	// Shots counts those with no bounce, with one and with more.
	Shots [3]int64 `json:"shots_by_bounces"`
}

// Heatmap returns that of the selection's most played level, since no two levels
// need have the same stage. It is nil if there is none, or if no stage of it is stored yet.
func (v *View) Heatmap(ctx context.Context) (*Heatmap, error) {
	var h *Heatmap
	for _, name := range v.LevelNames() {
		total := v.groupsWhere(func(s *series) bool { return s.chosen && name.is(s) }).total()
		if games := total[gameCount]; games > 0 && name.Revision != OtherLevels && (h == nil || games > h.Games) {
			h = &Heatmap{LevelName: name, Games: games, Turns: total[gameTurns], Spots: []Spot{}, Aims: []Sector{}}
		}
	}
	if h == nil {
		return nil, nil
	}
	layout, err := v.readExample(ctx, h)
	if layout == nil {
		return nil, err
	}
	h.Shape, h.Scene = layout.Shape, layout.Scene

	t := tally{}
	for _, s := range v.series {
		if s.chosen && h.is(s) {
			t.add(s.tally)
		}
	}
	for _, row := range t.sorted(1 << topicSpot) {
		spot := Spot{Number: row.band(), Name: layout.Name(row.band())}
		spot.At, spot.Radius = layout.Circle(spot.Number)
		copy(spot.Counts[:], row.sums)
		h.Spots = append(h.Spots, spot)
	}
	for _, row := range t.sorted(1 << topicAim) {
		h.Aims = append(h.Aims, Sector{row.band(), [3]int64{row.at(0), row.at(1), row.at(2)}})
	}
	return h, nil
}

// readExample returns the layout of a heatmap's level, and sets its recording. It prefers
// the current build.
func (v *View) readExample(ctx context.Context, h *Heatmap) (*turntable.Layout, error) {
	reader := v.analytics.store.Reader()
	candidates := slices.DeleteFunc(slices.Clone(v.known), func(s *series) bool { return v.series[s.id] == nil || !s.counted || !h.is(s) })
	isOlder := func(s *series) int { return int(store.OneIf(s.build != v.analytics.catalog.Current)) }
	slices.SortStableFunc(candidates, func(a, b *series) int { return isOlder(a) - isOlder(b) })
	for _, s := range candidates {
		layout, err := readLayout(ctx, reader, s.id)
		if err != nil {
			return nil, err
		} else if layout == nil {
			continue
		}
		seqs, err := store.Collect(ctx, reader, store.ScanOne[int64], `SELECT recording FROM analytics_games WHERE series = $1 AND player >= 0 LIMIT 1`, s.id)
		if len(seqs) == 0 {
			return nil, err // deleted a moment ago
		}
		examples, err := store.Select(ctx, reader, store.Filter{Seqs: seqs})
		if len(examples) == 0 {
			return nil, err
		}
		h.Recording = examples[0].ID
		return layout, nil
	}
	return nil, nil
}
