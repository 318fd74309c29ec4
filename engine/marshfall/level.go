package marshfall

import (
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/hex"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

// endless spells out the defaults, as a start for a designer's own level.
const endless = `{"name":"endless","columns":10,"kinds":6,"opening_rows":7,
	"tide":{"first":8,"step":0.1,"floor":2},"ram_share":0.15,
	"templates":{"pinch_lane":2,"wall_bank":2,"scaffold_fall":1,"scatter":3}}`

const (
	// second is in microseconds, so that a step finer than a tick still adds up.
	second           = 1_000_000
	shortestInterval = second / 10
	longestInterval  = 1_000_000 * second
	longestStep      = 1000 * second

	// wholeShare is a share of 1.
	wholeShare = 10_000
	maxWeight  = 1000
)

// settings is a checked level.
type settings struct {
	board                                *hex.Level
	firstMicros, stepMicros, floorMicros int64
	// dueMicros is what is left of the first interval at the start.
	dueMicros int64
	ramShare  int
	weights   [len(templates)]int
}

func load(value field.Value) (engine.Level, error) {
	board, node := rules.Read(value, "tide", "ram_share", "templates")
	s := &settings{board: board}
	s.readTide(node.Field("tide").Object("first", "step", "floor", "due"))
	s.ramShare = int(node.Field("ram_share").Scaled(wholeShare, wholeShare*15/100, 0, wholeShare))
	s.readWeights(node.Field("templates"))
	if err := node.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *settings) readTide(node level.Node) {
	s.firstMicros = node.Field("first").Scaled(second, 8*second, shortestInterval, longestInterval)
	s.stepMicros = node.Field("step").Scaled(second, second/10, 0, longestStep)
	s.floorMicros = node.Field("floor").Scaled(second, 2*second, shortestInterval, longestInterval)
	s.dueMicros = node.Field("due").Scaled(second, s.firstMicros, second/250, s.firstMicros)
	// The floor only stops the shortening; it never lengthens the first interval.
	s.floorMicros = min(s.floorMicros, s.firstMicros)
}

func (s *settings) readWeights(node level.Node) {
	var keys []string
	for _, t := range templates {
		keys = append(keys, t.key)
	}
	node.Object(keys...)
	inUse := 0
	for i, t := range templates {
		s.weights[i] = node.Field(t.key).Int(t.weight, 0, maxWeight)
		inUse += min(s.weights[i], 1)
	}
	if inUse < 2 {
		node.Fail("give at least two templates a weight above 0, since none is drawn twice running")
	}
}
