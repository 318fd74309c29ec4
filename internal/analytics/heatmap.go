package analytics

import (
	"context"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Heatmap is where the turns of one revision of a level went.
type Heatmap struct {
	LevelName
	Games int64 `json:"games"`
	Turns int64 `json:"turns"`
	Shape Shape `json:"shape"`
	// Scene has the level's stage and shooter. It is nil if the shape is [Places].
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
// need have the same stage. It is nil if there is none.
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
	l, id, err := v.exampleOf(ctx, h.LevelName)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil // deleted a moment ago
	} else if err != nil {
		return nil, err
	}
	h.Shape, h.Scene, h.Recording = l.layout.shape, l.layout.scene, id

	t := tally{}
	for _, s := range v.series {
		if s.chosen && h.is(s) {
			t.add(s.tally)
		}
	}
	for _, row := range t.sorted(1 << topicSpot) {
		spot := Spot{Number: row.band(), Name: l.layout.name(row.band())}
		spot.At, spot.Radius = l.layout.circle(spot.Number)
		copy(spot.Counts[:], row.sums)
		h.Spots = append(h.Spots, spot)
	}
	for _, row := range t.sorted(1 << topicAim) {
		h.Aims = append(h.Aims, Sector{row.band(), [3]int64{row.at(0), row.at(1), row.at(2)}})
	}
	return h, nil
}

// exampleOf describes a level from one of its recordings, whose id it also returns.
// It prefers the current build, which is ready to run.
func (v *View) exampleOf(ctx context.Context, name LevelName) (*level, string, error) {
	a := v.analytics
	candidates := slices.DeleteFunc(slices.Clone(v.known), func(s *series) bool { return v.series[s.id] == nil || !s.counted || !name.is(s) })
	if len(candidates) == 0 {
		return nil, "", store.ErrNotFound
	}
	s := candidates[max(slices.IndexFunc(candidates, func(s *series) bool { return s.build == a.builds.CurrentID() }), 0)]
	seqs, err := store.Collect(ctx, a.store.Reader(), store.ScanOne[int64],
		`SELECT recording FROM analytics_games WHERE series = $1 AND player >= 0 LIMIT 1`, s.id)
	if err != nil {
		return nil, "", err
	} else if len(seqs) == 0 {
		return nil, "", store.ErrNotFound
	}
	r, err := a.store.LoadSeq(ctx, seqs[0])
	if err != nil {
		return nil, "", err
	}
	start, _, err := r.Open()
	if err != nil {
		return nil, "", err
	}
	e, err := a.builds.Engine(ctx, start.Build)
	if err != nil {
		return nil, "", err
	}
	l, err := a.levelOf(ctx, e, &start)
	return l, r.ID, err
}
