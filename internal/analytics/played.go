package analytics

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// played is a turn table in the form in which tallies count it and filters test it.
type played struct {
	level, release     string
	turns              []turn
	ticks, score, peak int64
	frames             [frameColumns]int64
	// facts has the names and steps of those by which the turns are grouped.
	facts []engine.FactInfo
	// texts holds each value of a text fact once.
	texts []factText
	// values holds those of all the turns.
	values []factValue
}

type turn struct {
	began, points  int64
	popped, fallen int64
	// best is the points of the engine's best move, or unsampled.
	best int64
	// spot is where it landed.
	spot int
	// danger is -1 if the game does not say, and so is bounces if it has no aim.
	danger  int64
	sector  int
	bounces int
	values  []factValue
	// landed is the place that the game gave, and the others are spots.
	landed, poppedAt, fallenAt []int64
}

const unsampled = -1

func (t *turn) scoring() bool { return t.points > 0 || t.popped > 0 || t.fallen > 0 }

// factValue is a turn's value of the fact with that index: texts[text], or the number if
// text is notText.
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

// eachPlayed is [eachTable] for those who need only what is counted.
func eachPlayed(ctx context.Context, q store.Querier, entries []entry, visit func(i int, p *played)) error {
	return eachTable(ctx, q, entries, func(i int, table *turntable.Table) { visit(i, playedOf(table)) })
}

// eachTable visits the turn tables of some counted entries, by index and in no order. It passes
// over those that have none yet. The visit must make no query.
func eachTable(ctx context.Context, q store.Querier, entries []entry, visit func(i int, table *turntable.Table)) error {
	indexes := make(map[int64]int, len(entries))
	for i, e := range entries {
		indexes[e.recording] = i
	}
	return store.EachTurnTable(ctx, q, tablesOf(entries), func(key store.TurnTableKey, encoded []byte) error {
		table, err := turntable.Decode(encoded)
		if err == nil {
			visit(indexes[key.Seq], table)
		}
		return err
	})
}

func playedOf(table *turntable.Table) *played { return new(played).read(table) }

// read replaces all of p with a table, in the same memory, and returns it.
func (p *played) read(table *turntable.Table) *played {
	totals := table.Totals
	// A saved state's score is only the client's word, and an earlier recording may have counted it.
	score := totals[turntable.FinalScore] - totals[turntable.SavedScore]
	*p = played{level: cleanText(table.Level), release: table.Release, ticks: totals[turntable.FinalTick], score: score,
		peak: totals[turntable.PeakDanger], turns: slices.Grow(p.turns[:0], table.Turns)[:table.Turns], texts: p.texts[:0], values: p.values[:0]}
	if frames := totals[turntable.Frames]; frames > 0 {
		p.frames = [frameColumns]int64{frameGames: 1, frameCount: frames,
			frameP50: totals[turntable.FrameP50], frameP95: totals[turntable.FrameP95], frameLong: totals[turntable.LongFrames]}
	}
	p.readMeasures(table)
	p.readFacts(table)
	return p
}

func (p *played) readMeasures(table *turntable.Table) {
	began, score, best := table.Measure(turntable.Began), table.Measure(turntable.Score), table.Measure(turntable.BestPoints)
	landed, popped, fallen := table.Measure(turntable.Landed), table.Measure(turntable.Popped), table.Measure(turntable.Fallen)
	spot, poppedAt, fallenAt := table.Measure(turntable.LandedSpot), table.Measure(turntable.PoppedSpots), table.Measure(turntable.FallenSpots)
	danger, angle, bounces := table.Fact(engine.FactDanger), table.Fact(engine.FactAngle), table.Fact(engine.FactBounces)
	before := table.Totals[turntable.SavedScore]
	for i := range p.turns {
		t := turn{began: began.NumberOr(i, 0), points: score.NumberOr(i, 0) - before, best: best.NumberOr(i, unsampled),
			popped: popped.NumberOr(i, 0), fallen: fallen.NumberOr(i, 0), spot: int(spot.NumberOr(i, turntable.NoSpot)),
			landed: landed.Numbers(i), poppedAt: poppedAt.Numbers(i), fallenAt: fallenAt.Numbers(i), danger: -1, bounces: -1}
		if n, ok := danger.Number(i); ok {
			t.danger = min(max(n, 0), 100)
		}
		if n, ok := angle.Number(i); ok {
			t.sector, t.bounces = sectorOf(n), int(min(max(bounces.NumberOr(i, 0), 0), 2))
		}
		p.turns[i], before = t, before+t.points
	}
}

func (p *played) readFacts(table *turntable.Table) {
	described := engine.Info{Facts: make([]engine.FactInfo, 0, len(table.Facts))}
	for _, c := range table.Facts {
		if c.Step > 0 {
			described.Facts = append(described.Facts, engine.FactInfo{Name: c.Name, Step: c.Step})
		}
	}
	p.facts = factsOf(&described)
	columns := make([]*turntable.Column, len(p.facts))
	for i, fact := range p.facts {
		columns[i] = table.Fact(fact.Name)
	}
	columns[len(columns)-1] = table.Measure(turntable.Piece)

	values := slices.Grow(p.values, len(p.turns)*len(columns))
	for i := range p.turns {
		first := len(values)
		for fact, c := range columns {
			if n, ok := c.Number(i); ok {
				values = append(values, factValue{int16(fact), notText, n})
			} else if text := c.Text(i); text != "" {
				values = append(values, factValue{fact: int16(fact), text: p.textIndex(factText{int16(fact), text})})
			}
		}
		p.turns[i].values = values[first:]
	}
	p.values = values
}

func (p *played) textIndex(text factText) int16 {
	i := slices.Index(p.texts, text)
	if i < 0 && len(p.texts) == maxFactSymbols {
		return otherText
	} else if i < 0 {
		i, p.texts = len(p.texts), append(p.texts, text)
	}
	return int16(i)
}

// FactPiece is a fact that every turn has: the kind of piece played.
const FactPiece = "piece"

// factsOf lists the facts by which a game's turns are grouped. The last is the piece.
func factsOf(info *engine.Info) (facts []engine.FactInfo) {
	const most = 23
	facts = make([]engine.FactInfo, 0, min(len(info.Facts), most)+1)
	for _, f := range info.Facts {
		repeated := slices.ContainsFunc(facts, func(g engine.FactInfo) bool { return g.Name == f.Name })
		if len(facts) < most && !repeated && f.Name != "" && f.Name != FactPiece && f.Name == cleanText(f.Name) {
			f.Step, f.Title = max(f.Step, 1), cmp.Or(f.Title, f.Name)
			facts = append(facts, f)
		}
	}
	return append(facts, engine.FactInfo{Name: FactPiece, Step: 1})
}

// cleanText makes another's text fit for a column, as the store does.
func cleanText(text string) string {
	const maxBytes = 128
	return strings.ReplaceAll(strings.ToValidUTF8(text[:min(len(text), maxBytes)], ""), "\x00", "\ufffd")
}
