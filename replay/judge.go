package replay

import (
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
)

// judge compares what a recording claims with what the rerun gives.
type judge struct {
	// claims and given are the turn lines of the recording and of the rerun
	// that have not been paired yet. In a script none ever is, so given holds
	// all its turns.
	claims, given []Line
	paired        int
	lastClaimTick int64
	expected      []Line
	// places is room for where the given turns landed.
	places []int

	wording        wording
	first, visible *Finding
}

func (j *judge) claimed(line *Line) {
	if j.visible == nil {
		j.claims, j.lastClaimTick = append(j.claims, *line), line.Tick
		j.pair()
	}
}

func (j *judge) settled(turn *Turn) {
	if j.visible == nil {
		if len(j.places) < len(turn.Landed) {
			j.places = make([]int, 32*len(turn.Landed))
		}
		n := copy(j.places, turn.Landed)
		j.given, j.places = append(j.given, turn.lineWith(j.places[:n:n])), j.places[n:]
		j.pair()
	}
}

func (j *judge) expect(line *Line) { j.expected = append(j.expected, *line) }

// waiting reports whether the recording has a turn that the rerun has not.
func (j *judge) waiting() bool { return len(j.claims) > 0 && j.visible == nil }

func (j *judge) pair() {
	if len(j.claims) == 0 || len(j.given) == 0 {
		return
	}
	claim, given := &j.claims[0], &j.given[0]
	if claim.Claim.Turn > given.Claim.Turn && claim.Tick > given.Tick {
		j.noneOwed()
	}
	j.compare(claim, given, given.Claim.Turn)
	j.claims, j.given, j.paired = rest(j.claims), rest(j.given), j.paired+1
}

// rest drops a queue's first line. A queue of one, the usual case, keeps its
// memory.
func rest(queue []Line) []Line {
	if len(queue) == 1 {
		return queue[:0]
	}
	return queue[1:]
}

// noneOwed is called where a client would have written every turn so far.
func (j *judge) noneOwed() {
	if len(j.given) > 0 {
		given := &j.given[0]
		j.found(&Finding{Turn: given.Claim.Turn, Tick: given.Tick, Cause: "skipped turn",
			What: fmt.Sprintf("the recording has no line for this turn, which the rerun settles at tick %d", given.Tick)})
	}
}

func (j *judge) playedOn(status engine.Status) {
	j.found(&Finding{Turn: j.paired + 1, Tick: status.Tick, Cause: "outcome",
		What:        fmt.Sprintf("the player's game went on; the rerun is %s at tick %d", status.Outcome, status.Tick),
		Differences: []Difference{{"outcome", "null", string(appendString(nil, string(status.Outcome)))}}})
}

// finish judges the recording's end line, which is nil if it has none.
func (j *judge) finish(end, final *Line) {
	if len(j.claims) > 0 {
		claim := &j.claims[0]
		j.found(&Finding{Turn: j.paired + 1, Tick: min(claim.Tick, final.Tick), Cause: "extra turn",
			What: fmt.Sprintf("the player's game settled this turn at tick %d; the rerun has no such turn", claim.Tick)})
	}
	// A page that crashed may have lost its last turn, and has no state to hash.
	if end != nil && end.Claim.Outcome != engine.Crashed {
		j.noneOwed()
		j.compare(end, final, j.endTurn(j.paired, final))
	}
}

// endTurn numbers a finding about the end, which follows so many turns.
func (j *judge) endTurn(turns int, final *Line) int {
	if turns > 0 && j.lastClaimTick == final.Tick {
		return turns
	}
	return turns + 1
}

func (j *judge) finishScript(final *Line) {
	turnOf := func(expected Line) int {
		if expected.Claim.Turn == 0 {
			return len(j.given) + 1
		}
		return expected.Claim.Turn
	}
	slices.SortStableFunc(j.expected, func(a, b Line) int { return turnOf(a) - turnOf(b) })
	for i := range j.expected {
		switch expected, turn := &j.expected[i], turnOf(j.expected[i]); {
		case expected.Claim.Turn == 0:
			j.compare(expected, final, turn)
		case turn <= len(j.given):
			j.compare(expected, &j.given[turn-1], turn)
		default:
			j.found(&Finding{Turn: turn, Tick: final.Tick, Cause: "extra turn",
				What: fmt.Sprintf("the script expects this turn; the rerun has only %d", len(j.given))})
		}
	}
}

func (j *judge) compare(claim, given *Line, turn int) {
	if differing := claim.Claim.Has & differingFields(claim, given); differing != 0 {
		f := j.wording.explain(claim, given, differing)
		f.Turn, f.Tick = turn, given.Tick
		j.found(f)
	}
}

func (j *judge) found(f *Finding) {
	f.Kind = Divergence
	if j.first == nil {
		j.first = f
	}
	if j.visible == nil && f.Cause != "hash" {
		j.visible = f
	}
}

func differingFields(a, b *Line) (differing ClaimFields) {
	for f, differs := range [...]bool{
		a.Claim.Turn != b.Claim.Turn,
		a.Claim.Outcome != b.Claim.Outcome,
		a.Claim.Piece != b.Claim.Piece,
		!slices.Equal(a.Claim.Landed, b.Claim.Landed),
		a.Claim.Popped != b.Claim.Popped,
		a.Claim.Fallen != b.Claim.Fallen,
		a.Claim.Score != b.Claim.Score,
		a.Tick != b.Tick,
		a.Claim.Hash != b.Claim.Hash,
	} {
		if differs {
			differing |= claimFields[f].field
		}
	}
	return differing
}
