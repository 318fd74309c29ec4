package hunt

import (
	"math/rand/v2"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// A position is a state with the way there.
type position struct {
	start replay.Start
	// earlier is where its inputs begin, or nil for the start.
	earlier *position
	inputs  []replay.Line
	// depth counts all the inputs since the start.
	depth, turns int
	tick         int64
	danger       int
	// state has the pose, so that it can be restored. It is nil at the start.
	state observe.State
}

func opening(start replay.Start) *position {
	return &position{start: replay.Start{Game: start.Game, Seed: start.Seed, Level: start.Level, SavedState: start.SavedState}}
}

// trail is the position without its state, which those after it have no use for.
func (p *position) trail() *position {
	trail := *p
	trail.state = nil
	return &trail
}

// script returns all the inputs that lead there, and an end.
func (p *position) script() *replay.Recording {
	parts := [][]replay.Line{{{Type: replay.EndLine, Tick: p.tick}}}
	for at := p; at != nil; at = at.earlier {
		parts = append(parts, at.inputs)
	}
	slices.Reverse(parts)
	return &replay.Recording{Start: p.start, Lines: slices.Concat(parts...)}
}

// A discovery is a position that has a feature.
type discovery struct {
	feature
	*position
}

// An archive keeps a position for each feature.
type archive struct {
	sources map[sourceID]*source
	// ordered has the sources as they were found, since a map has no order.
	ordered []*source
	reach   []*Condition
}

// A source is a field, a fact or a kind of event, with the features that have come of it.
type source struct {
	detail detail
	// indexes has the index in positions of each value, and positions the newest last.
	indexes   map[uint64]int
	positions []*position
	// idle counts the sorties that have started from it since its last new feature.
	idle int
	// wanted says that a condition to reach reads it.
	wanted bool
}

// detail is how finely a source's values are told apart. One with too many, such as a clock or
// dice, loses detail, so that it cannot take the search over.
type detail int

const (
	exact detail = iota
	magnitudes
	ignored
)

const (
	maxExactValues = 48
	maxFeatures    = 512
	maxSources     = 2000
)

func newArchive(reach []*Condition) archive {
	return archive{sources: map[sourceID]*source{}, reach: reach}
}

func (a *archive) detailOf(id sourceID) detail {
	if s := a.sources[id]; s != nil {
		return s.detail
	} else if len(a.sources) == maxSources {
		return ignored
	}
	return exact
}

func (a *archive) has(f feature) bool {
	s := a.sources[f.source]
	if s == nil {
		return false
	}
	_, found := s.indexes[f.value]
	return found
}

// add keeps a new feature's position. That of a known one takes the old one's place unless it is
// nearer to a loss, so that the positions vary and do not end up hopeless.
func (a *archive) add(d discovery) {
	if a.detailOf(d.source) != d.detail {
		return
	}
	s := a.sources[d.source]
	if s == nil {
		s = &source{indexes: map[uint64]int{}, wanted: slices.ContainsFunc(a.reach, func(c *Condition) bool { return c.reads(d.source) })}
		a.sources[d.source], a.ordered = s, append(a.ordered, s)
	}
	if i, known := s.indexes[d.value]; known {
		if d.danger <= s.positions[i].danger {
			s.positions[i] = d.position
		}
		return
	}
	s.indexes[d.value], s.positions, s.idle = len(s.positions), append(s.positions, d.position), 0
	switch {
	case d.isNumber && s.detail == exact && len(s.positions) > maxExactValues:
		*s = source{detail: magnitudes, indexes: map[uint64]int{}, wanted: s.wanted}
	case len(s.positions) > maxFeatures:
		*s = source{detail: ignored}
	}
}

// choose returns a position to go on from, or nil if there is none. Half the time it is from the source
// that has been idle for the least time, so one that has just given something new is tried hard.
func (a *archive) choose(dice *rand.Rand) *position {
	if len(a.ordered) == 0 {
		return nil
	}
	chosen := a.ordered[dice.IntN(len(a.ordered))]
	if dice.IntN(2) == 0 {
		for _, s := range a.ordered {
			if s.positions != nil && (chosen.positions == nil || s.staleness() < chosen.staleness()) {
				chosen = s
			}
		}
	}
	if chosen.positions == nil {
		return nil
	}
	chosen.idle++
	if dice.IntN(2) == 0 {
		return chosen.positions[len(chosen.positions)-1]
	}
	return chosen.positions[dice.IntN(len(chosen.positions))]
}

// staleness grows faster for a source with many features, each of which says less.
func (s *source) staleness() int {
	if s.wanted {
		return s.idle / 4
	}
	return (1 + s.idle) * (1 + len(s.positions)/16 + 8*int(s.detail))
}

func (a *archive) size() (positions int) {
	for _, s := range a.ordered {
		positions += len(s.positions)
	}
	return positions
}
