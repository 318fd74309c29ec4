package track

import (
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
)

// Audit gathers the invariants that do not hold.
type Audit struct {
	*Play
	Violations []engine.Violation
}

// Fail adds a violation, with a ring at each of some distances.
func (a *Audit) Fail(invariant, message string, distances ...int64) {
	v := engine.Violation{Invariant: invariant, Message: message}
	for _, distance := range distances {
		v.Marks = append(v.Marks, engine.Mark{Role: engine.MarkFault, At: a.Level.Track.ScenePoint(distance), Radius: a.Level.radius()})
	}
	a.Violations = append(a.Violations, v)
}

// Pieces checks that no piece has appeared, vanished or taken another's id.
func (a *Audit) Pieces(flying int) {
	if want := int(a.issued) - int(a.gone) - flying; a.Line.Len() != want {
		a.Fail("piece-count", "the line has "+strconv.Itoa(a.Line.Len())+
			" pieces, but those supplied and shot, less those popped, come to "+strconv.Itoa(want))
	}
	// A bit for each id's low end finds the few that need a real search.
	var seen [64]uint64
	for i, id := range a.Line.IDs {
		word, bit := &seen[id>>6&63], uint64(1)<<(id&63)
		if id < 1 || id > a.issued || *word&bit != 0 && slices.Contains(a.Line.IDs[:i], id) {
			a.Fail("piece-id", "piece "+strconv.Itoa(i)+" has the id "+strconv.Itoa(int(id))+", which is not its own")
			return
		}
		*word |= bit
	}
}

// HeldInLine checks that the shooter has drawn only kinds that are in the line.
func (a *Audit) HeldInLine() {
	for _, held := range [...]Held{a.Shooter.Loaded, a.Shooter.Next} {
		if !held.Queued && a.Line.Len() > 0 && !slices.Contains(a.Line.Kinds, uint8(held.Kind)) {
			a.FailAtShooter("held-kind-gone", "the shooter holds kind "+strconv.Itoa(held.Kind)+", of which none is left")
			return
		}
	}
}

// FailAtShooter adds a violation that marks the shooter.
func (a *Audit) FailAtShooter(invariant, message string) {
	mark := engine.Mark{Role: engine.MarkFault, At: ScenePoint(a.Level.Shooter), Radius: 2 * a.Level.radius()}
	a.Violations = append(a.Violations, engine.Violation{Invariant: invariant, Message: message, Marks: []engine.Mark{mark}})
}

// End checks the outcome against the head's distance and the pieces left, on
// the track or to come.
func (a *Audit) End(head int64, left int) {
	length := a.Level.Track.Length
	if (left == 0) != (a.Outcome == engine.Won) || (left > 0 && head >= length) != (a.Outcome == engine.Lost) {
		outcome := string(a.Outcome)
		if outcome == "" {
			outcome = "still going"
		}
		a.Fail("outcome", "the game is "+outcome+" with "+strconv.Itoa(left)+" pieces left and the head at "+
			Pixels(head)+" of "+Pixels(length), head)
	}
}
