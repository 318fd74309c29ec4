package analytics

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// count adds a game to a tally so many times: 1, or -1 to take it back. A game that
// is left out has no played.
func (t tally) count(e *entry, device string, p *played, symbols *dictionary, times int64) {
	if !e.state.counted() {
		t.row(keyOf(topicLeftOut, 0, 0), int(states))[e.state] += times
		return
	}
	game := make(sums, gameColumns)
	game[e.state], game[gameCount], game[gameTurns] = 1, 1, int64(len(p.turns))
	game[gameTicks], game[gameScore], game[gamePeakDanger] = p.ticks, p.score, p.peak

	names := symbols.idsOf(p)
	// There is room for the cells that countFacts appends.
	cells := make([]cell, 0, fixedTurnColumns+2*len(p.facts))
	for i := range p.turns {
		turn, last := &p.turns[i], p.isLast(i, e.state)
		cells = turn.appendCells(cells[:0], last)
		for _, c := range cells {
			game[gameTurnSums+c.column] += c.n
		}
		t.countFacts(p, turn, names, cells, times)
		t.countPlaces(turn, last, times)
		if turn.danger >= 0 {
			row := t.row(keyOf(topicDanger, 0, progressScale.band(int64(i+1))), 2)
			row[0] += times
			row[1] += times * turn.danger
		}
	}

	t.addRow(keyOf(topicGroup, 0, groupOf(e.player)), game, times)
	t.addRow(keyOf(topicQuarter, 0, int(e.quarter()-spanDay.startOf(e.quarter()))), game[:gameScore+1], times)
	t.countEnd(e.state, int64(len(p.turns)), p.ticks, times)
	if p.frames[frameGames] > 0 {
		t.addRow(keyOf(topicFrames, symbols.releaseOf(e, p), slices.Index(Devices, device)), p.frames[:], times)
	}
}

func (p *played) isLast(turn int, s state) bool { return s == lost && turn >= len(p.turns)-LastTurns }

func (t tally) countEnd(s state, turns, ticks, times int64) {
	t.row(keyOf(topicEndTurn, 0, progressScale.band(turns)), gameCount)[s] += times
	t.row(keyOf(topicEndSecond, 0, progressScale.band(ticks/engine.TicksPerSecond)), gameCount)[s] += times
}

// A cell is what a turn adds to one of the turn columns.
type cell struct {
	column int
	n      int64
}

func (t *turn) appendCells(cells []cell, last bool) []cell {
	cells = append(cells, cell{turnCount, 1}, cell{turnPoints, t.points})
	if t.scoring() {
		cells = append(cells, cell{turnScoring, 1}, cell{turnPopped, t.popped}, cell{turnFallen, t.fallen})
	}
	if last {
		cells = append(cells, cell{turnLast, 1}, cell{turnLastWasted, store.OneIf(!t.scoring())})
	}
	if t.best != unsampled {
		cells = append(cells, cell{turnJudged, 1})
	}
	if t.best > 0 {
		cells = append(cells, cell{turnChances, 1}, cell{turnPointsOffered, t.best}, cell{turnPointsTaken, min(max(t.points, 0), t.best)})
		if t.points >= t.best {
			cells = append(cells, cell{turnTaken, 1})
		}
	}
	return cells
}

// countFacts adds a turn, with all its facts as measures, to the row of each of its
// facts.
func (t tally) countFacts(p *played, turn *turn, names symbolIDs, cells []cell, times int64) {
	for _, v := range turn.values {
		column := symbolColumn(names.facts[v.fact])
		cells = append(cells, cell{column, 1})
		if v.text == notText {
			cells = append(cells, cell{column + 1, v.number})
		} else if id := names.text(v.text); id != noSymbol {
			cells = append(cells, cell{symbolColumn(id), 1})
		}
	}
	for _, v := range turn.values {
		id := names.facts[v.fact]
		if id == noSymbol {
			continue
		}
		k := keyOf(topicText, id, names.text(v.text))
		if v.text == notText {
			k = keyOf(topicNumber, id, factScale.band(floorDiv(v.number, p.facts[v.fact].Step)))
		}
		row := t.row(k, names.columns)
		for _, c := range cells {
			row[c.column] += c.n * times
		}
	}
}

func (t tally) countPlaces(turn *turn, last bool, times int64) {
	if turn.spot != turntable.NoSpot {
		row := t.row(keyOf(topicSpot, 0, turn.spot), int(Layers))
		row[LayerLanded] += times
		if !turn.scoring() {
			row[LayerWasted] += times
		}
		if last {
			row[LayerLast] += times
		}
	}
	for _, spot := range turn.poppedAt {
		t.row(keyOf(topicSpot, 0, int(spot)), int(Layers))[LayerPopped] += times
	}
	for _, spot := range turn.fallenAt {
		t.row(keyOf(topicSpot, 0, int(spot)), int(Layers))[LayerFallen] += times
	}
	if turn.bounces >= 0 {
		t.row(keyOf(topicAim, 0, turn.sector), 3)[turn.bounces] += times
	}
}
