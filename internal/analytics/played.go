package analytics

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// played is all that the figures need of one game. It lives only in memory.
type played struct {
	*level
	release            string
	turns              []turn
	ticks, score, peak int64
	frames             [frameColumns]int64
	// texts holds each value of a text fact once.
	texts []factText
	// The turns' slices are cut from these.
	values []factValue
	hits   []hit
	// factPlaces holds where each fact last stood among a turn's.
	factPlaces []int
}

type turn struct {
	began, points  int64
	popped, fallen int64
	// best is the points of the engine's best shot, or unjudged.
	best int64
	// spot is where it landed.
	spot int
	// danger is -1 if the game does not say, and so is bounces if it has no aim.
	danger  int64
	sector  int
	bounces int
	values  []factValue
	hits    []hit
}

const unjudged = -1

func (t *turn) scoring() bool { return t.points > 0 || t.popped > 0 || t.fallen > 0 }

// factValue is a turn's value of the level's fact with that index: texts[text], or
// the number if text is notText.
type factValue struct {
	fact, text int16
	number     int64
}

type factText struct {
	fact int16
	text string
}

const (
	notText   = -1
	otherText = -2
)

// hit is a piece that popped or fell at a spot.
type hit struct {
	spot  int16
	layer uint8
}

func (p *played) addLine(line *replay.Line) {
	if line.Type != replay.PerfLine {
		return
	}
	// No rerun checks these, so one client's claim must not outweigh all others.
	const maxFrames, maxMS = 20_000, 1000
	perf := line.Perf()
	if frames := int64(min(perf.Frames, maxFrames)); frames > 0 {
		hundredths := func(ms float64) int64 { return int64(min(max(ms, 0), maxMS) * 100) }
		p.frames[frameGames] = 1
		p.frames[frameCount] += frames
		p.frames[frameP50] += frames * hundredths(perf.P50MS)
		p.frames[frameP95] += frames * hundredths(perf.P95MS)
		p.frames[frameLong] += min(int64(len(perf.Long)), frames)
	}
}

func (p *played) addTurn(from *replay.Turn) {
	t := turn{began: from.Began, points: from.Score - p.score, popped: int64(from.Popped), fallen: int64(from.Fallen),
		best: unjudged, spot: noSpot, danger: -1, bounces: -1}
	p.score = from.Score
	if danger, ok := from.Fact(engine.FactDanger); ok {
		t.danger = min(max(danger.Value, 0), 100)
	}
	if angle, ok := from.Fact(engine.FactAngle); ok {
		bounces, _ := from.Fact(engine.FactBounces)
		t.sector, t.bounces = sectorOf(angle.Value), int(min(max(bounces.Value, 0), 2))
	}
	t.values = p.addFacts(from)
	p.addMarks(&t, from)
	p.turns = append(p.turns, t)
}

func (p *played) addFacts(from *replay.Turn) []factValue {
	if cap(p.values)-len(p.values) < len(p.facts) {
		p.values = make([]factValue, 0, 32*len(p.facts))
	}
	first, piece := len(p.values), len(p.facts)-1
	for i := range piece {
		if fact := p.fact(from, i); fact != nil && fact.Text != "" {
			p.values = append(p.values, factValue{fact: int16(i), text: p.textIndex(factText{int16(i), fact.Text})})
		} else if fact != nil {
			p.values = append(p.values, factValue{int16(i), notText, fact.Value})
		}
	}
	p.values = append(p.values, factValue{int16(piece), notText, int64(from.Piece)})
	return p.values[first:]
}

// fact returns a turn's value of the level's fact with an index, or nil. It looks first
// where the last turn had it.
func (p *played) fact(from *replay.Turn, i int) *engine.Fact {
	if p.factPlaces == nil {
		p.factPlaces = make([]int, len(p.facts))
	}
	name, place := p.facts[i].Name, p.factPlaces[i]
	if place >= len(from.Facts) || from.Facts[place].Name != name {
		if place = slices.IndexFunc(from.Facts, func(f engine.Fact) bool { return f.Name == name }); place < 0 {
			return nil
		}
		p.factPlaces[i] = place
	}
	return &from.Facts[place]
}

func (p *played) textIndex(text factText) int16 {
	i := slices.Index(p.texts, text)
	if i < 0 && len(p.texts) == maxFactWords {
		return otherText
	} else if i < 0 {
		i, p.texts = len(p.texts), append(p.texts, text)
	}
	return int16(i)
}

func (p *played) addMarks(t *turn, from *replay.Turn) {
	const maxMarks = 1024
	marks := from.Marks[:min(len(from.Marks), maxMarks)]
	if cap(p.hits)-len(p.hits) < len(marks) {
		p.hits = make([]hit, 0, max(256, len(marks)))
	}
	first := len(p.hits)
	if p.layout.byPlace() {
		t.spot = spotAt(from.Landed)
	}
	for i := range marks {
		layer := LayerPopped
		switch marks[i].Role {
		case engine.MarkPopped:
		case engine.MarkFallen:
			layer = LayerFallen
		case engine.MarkLanded:
			if t.spot == noSpot {
				t.spot = p.layout.spotOf(&marks[i])
			}
			continue
		default:
			continue
		}
		if spot := p.layout.spotOf(&marks[i]); spot != noSpot {
			p.hits = append(p.hits, hit{int16(spot), uint8(layer)})
		}
	}
	t.hits = p.hits[first:]
}

func (p *played) finish(result *replay.Result) {
	p.ticks, p.score, p.peak = result.Tick, result.Score, int64(result.PeakDanger)
}

// rerun plays the first lines of a verified recording again.
func (a *Analytics) rerun(ctx context.Context, r *store.Stored, lines int, judge bool) (*played, error) {
	start, all, err := r.Open()
	if err != nil {
		return nil, err
	}
	e, err := a.builds.Engine(ctx, start.Build)
	if err != nil {
		return nil, err
	}
	p := &played{release: r.Release}
	if p.level, err = a.levelOf(ctx, e, &start); err != nil {
		return nil, err
	}
	result, err := replay.RerunLines(ctx, e, &start, func(yield func(*replay.Line, error) bool) {
		for line, err := range all {
			if err == nil && line.N > lines {
				return
			} else if err == nil {
				p.addLine(line)
			}
			if !yield(line, err) {
				return
			}
		}
	}, replay.Options{SkipInvariants: true, Marks: true, OnTurn: p.addTurn})
	if err != nil {
		return nil, err
	}
	if p.finish(&result); judge {
		err = p.judgeShots(ctx, e, r, lines)
	}
	return p, err
}
