package analytics

import (
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// This file finds a subset's count in the rollups. Each method also reports whether they hold
// it. match.go tests the same conditions game by game, and a test holds the two together.

func (v *View) sumPlayers(f *Filter) (n int64, known bool) {
	day := v.days[f.visitDay()]
	n = day.Returning
	if f.New != "" {
		n = day.Players - day.Returning
	}
	return n, v.days != nil && f.usesOnly("new", "returning")
}

func (v *View) sumGames(f *Filter) (n int64, known bool) {
	switch {
	case f.usesOnly("outcome"):
		return f.games(v.groups().total()), true
	case f.usesOnly("outcome", "game_turns"):
		return v.sumBands(topicEndTurn, 0, f.GameTurns, progressScale.bounds, f.games)
	case f.usesOnly("outcome", "length"):
		return v.sumBands(topicEndSecond, 0, f.Length, progressScale.bounds, f.games)
	case f.usesOnly("timed", "release") && f.Timed != "":
		return v.sumTimed(f)
	}
	return 0, false
}

// games adds up the columns of the filter's outcomes, in a row that has one for each state.
func (f *Filter) games(row sums) (n int64) {
	for s := won; s <= playing; s++ {
		if f.hasState(s) {
			n += row.at(int(s))
		}
	}
	return n
}

func (v *View) sumTimed(f *Filter) (n int64, known bool) {
	id := v.dictionary().id(symbol{text: f.Release})
	switch {
	case (f.Timed == TimedAny) != (f.Release != ""):
		return 0, false
	case f.Timed == TimedOther:
		id = noSymbol
	case id == noSymbol:
		return 0, false
	}
	return v.sumBands(topicFrames, id, nil, ownBounds, column(frameGames))
}

// turnKinds gives the number of turns of each kind in the turn columns.
var turnKinds = map[string]func(sums) int64{
	"":              column(turnCount),
	OnlyScoring:     column(turnScoring),
	OnlyWasted:      func(s sums) int64 { return s.at(turnCount) - s.at(turnScoring) },
	OnlyLast:        column(turnLast),
	OnlyLastWasted:  column(turnLastWasted),
	OnlyOther:       func(s sums) int64 { return s.at(turnCount) - s.at(turnLast) },
	OnlyOtherWasted: func(s sums) int64 { return s.at(turnCount) - s.at(turnScoring) - s.at(turnLastWasted) },
	OnlyChance:      column(turnChances),
	OnlyTaken:       column(turnTaken),
	OnlyMissed:      func(s sums) int64 { return s.at(turnChances) - s.at(turnTaken) },
}

func (v *View) sumTurns(f *Filter) (n int64, known bool) {
	kind := turnKinds[f.Only]
	switch {
	case f.Sort == "missed" && !f.onlyChances():
		return 0, false
	case f.usesOnly():
		return v.Totals().Turns, true
	case f.usesOnly("only") && kind != nil:
		return kind(v.groups().total()[gameTurnSums:]), v.topics.has(topicGroup)
	case f.usesOnly("only", "outcome") && f.Only == OnlyFinal:
		return v.sumBands(topicEndTurn, 0, AtLeast(1), progressScale.bounds, f.games)
	case f.usesOnly("only", "turn") && f.Only == OnlyDanger:
		return v.sumBands(topicDanger, 0, f.Turn, progressScale.bounds, column(0))
	case f.usesOnly("only", "spot") && f.Spot != nil && slices.Contains(layerKinds[:], f.Only):
		return v.sumBands(topicSpot, 0, f.Spot, ownBounds, column(slices.Index(layerKinds[:], f.Only)))
	case f.usesOnly("aim", "bounces"):
		return v.sumBands(topicAim, 0, f.Aim, ownBounds, func(row sums) (n int64) {
			for bounces, shots := range row {
				n += shots * store.OneIf(f.Bounces.has(int64(bounces)))
			}
			return n
		})
	case f.usesOnly("only", "where", "except", "has") && kind != nil:
		return v.sumByFacts(f, kind)
	}
	return 0, false
}

// sumByFacts takes the rows of a filter's first fact. A row also counts the turns that have each
// other fact and each of its texts, so the filter may have one such condition more.
func (v *View) sumByFacts(f *Filter, value func(sums) int64) (n int64, known bool) {
	conditions := conditionsOf(f.Where)
	if f.Has != "" {
		conditions = append(conditions, condition{fact: f.Has})
	}
	if f.Except != "" {
		conditions = append(conditions, conditionsOf([]string{f.Except})...)
	}
	if len(conditions) > 2 || len(conditions) == 2 && f.Only != "" || len(conditions) == 1 && f.Except != "" {
		return 0, false
	}
	if len(conditions) == 2 {
		columns, known := v.columnsOf(conditions[1])
		if !known {
			return 0, false
		}
		value = func(row sums) (n int64) {
			for _, c := range columns {
				n += row.at(c)
			}
			if f.Except != "" {
				return row.at(turnCount) - n
			}
			return n
		}
	}
	return v.sumRows(conditions[0], value)
}

func (v *View) sumRows(c condition, value func(sums) int64) (n int64, known bool) {
	fact, id := v.factSymbol(c.fact)
	if id == noSymbol || !v.topics.has(topicText) {
		return 0, false
	}
	known = true
	if c.texts == nil || c.numbers != nil {
		n, known = v.sumBands(topicNumber, id, c.numbers, func(band int) (low, high int64) { return factBounds(fact, band) }, value)
	}
	counted := map[int]bool{}
	for _, text := range c.texts {
		band := v.textSymbol(fact, text)
		if band == noSymbol && text != "" && len(v.tally[keyOf(topicText, id, noSymbol)]) > 0 {
			return 0, false // it may be among the texts that are counted together
		}
		counted[band] = counted[band] || band != noSymbol || text == ""
	}
	for _, row := range v.rowsOf(topicText, id) {
		if c.texts == nil || counted[row.band()] {
			n += value(row.sums)
		}
	}
	return n, known
}

// columnsOf returns the turn columns that count the turns which meet a condition.
func (v *View) columnsOf(c condition) (columns []int, known bool) {
	fact, id := v.factSymbol(c.fact)
	if id == noSymbol || c.numbers != nil && len(v.rowsOf(topicNumber, id)) > 0 {
		return nil, false
	} else if c.texts == nil {
		return []int{symbolColumn(id)}, true
	}
	for _, text := range c.texts {
		if band := v.textSymbol(fact, text); band != noSymbol {
			columns = append(columns, symbolColumn(band))
		} else if len(v.tally[keyOf(topicText, id, noSymbol)]) > 0 {
			return nil, false
		}
	}
	return columns, true
}

func (v *View) factSymbol(name string) (fact engine.FactInfo, id int) {
	i := slices.IndexFunc(v.facts, func(f engine.FactInfo) bool { return f.Name == name })
	if i < 0 {
		return fact, noSymbol
	}
	return v.facts[i], v.dictionary().id(symbol{fact: name, step: v.facts[i].Step})
}

func (v *View) textSymbol(fact engine.FactInfo, text string) int {
	if text == "" {
		return noSymbol
	}
	return v.dictionary().id(symbol{fact.Name, fact.Step, text})
}

// sumBands adds up a value over the bands in a range, which must not cut through one.
func (v *View) sumBands(t topic, symbol int, r *Range, bounds func(band int) (low, high int64), value func(sums) int64) (n int64, known bool) {
	for _, row := range v.rowsOf(t, symbol) {
		switch low, high := bounds(row.band()); {
		case r.has(low) && r.has(high):
			n += value(row.sums)
		case low <= r.High && r.Low <= high:
			return 0, false
		}
	}
	return n, v.topics.has(t)
}

// rowsOf returns the rows of a topic and a symbol, in order.
func (v *View) rowsOf(t topic, symbol int) []keyedRow {
	if v.rows == nil {
		v.rows = map[key][]keyedRow{}
		for _, row := range v.tally.sorted(allTopics) {
			first := keyOf(row.topic(), row.symbol(), 0)
			v.rows[first] = append(v.rows[first], row)
		}
	}
	return v.rows[keyOf(t, symbol, 0)]
}

// ownBounds is for a topic in which each number has its own band.
func ownBounds(band int) (low, high int64) { return int64(band), int64(band) }

func column(index int) func(sums) int64 { return func(row sums) int64 { return row.at(index) } }
