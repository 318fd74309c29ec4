package replay

import (
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
)

// wording is how a game's turns are spoken of.
type wording struct{ turn, played, plays string }

// wordingOf speaks of shots only in a game that aims.
func wordingOf(info *engine.Info) wording {
	if info != nil && slices.ContainsFunc(info.Actions, func(a engine.Action) bool {
		return slices.ContainsFunc(a.Args, func(arg engine.Arg) bool { return arg.Angle })
	}) {
		return wording{"shot", "fired", "fires"}
	}
	return wording{"move", "played", "plays"}
}

// explain puts into words how the rerun's line differs from the claimed one.
func (w wording) explain(claim, given *Line, differing ClaimFields) *Finding {
	finding := &Finding{}
	for _, f := range claimFields {
		if differing&f.field == 0 {
			continue
		}
		d := Difference{Field: f.name, Want: string(f.value(nil, claim)), Got: string(f.value(nil, given))}
		if finding.Differences = append(finding.Differences, d); finding.Cause != "" {
			continue
		}
		finding.Cause = f.name
		if claim.Type == ExpectLine {
			finding.What = fmt.Sprintf("the script expects %s to be %s; the rerun gives %s", d.Field, d.Want, d.Got)
		} else {
			finding.What = w.sentence(f.field, claim, given)
		}
	}
	return finding
}

func (w wording) sentence(f ClaimFields, claim, given *Line) string {
	c, g := &claim.Claim, &given.Claim
	switch f {
	case FieldTurn:
		return fmt.Sprintf("the player's game numbered this turn %d", c.Turn)
	case FieldOutcome:
		if g.Outcome == "" {
			return fmt.Sprintf("the player's game was %s at tick %d; the rerun goes on", c.Outcome, claim.Tick)
		}
		return fmt.Sprintf("the player's game was %s at tick %d; the rerun is %s at tick %d", c.Outcome, claim.Tick, g.Outcome, given.Tick)
	case FieldPiece:
		return fmt.Sprintf("the player %s piece %d; the rerun %s piece %d", w.played, c.Piece, w.plays, g.Piece)
	case FieldLanded:
		return "the player's " + w.turn + " " + landing(c.Landed, "landed", "missed") + "; the rerun " + landing(g.Landed, "lands", "misses")
	case FieldPopped:
		return fmt.Sprintf("the player's %s popped %d; the rerun pops %d", w.turn, c.Popped, g.Popped)
	case FieldFallen:
		return fmt.Sprintf("the player saw %d fall; in the rerun %d fall", c.Fallen, g.Fallen)
	case FieldScore:
		return fmt.Sprintf("the player's score was %d; the rerun's is %d", c.Score, g.Score)
	case FieldTick:
		if claim.Type == EndLine {
			return fmt.Sprintf("the player's game ended at tick %d; the rerun ends at tick %d", claim.Tick, given.Tick)
		}
		return fmt.Sprintf("the player's %s settled at tick %d; the rerun settles at tick %d", w.turn, claim.Tick, given.Tick)
	default:
		return fmt.Sprintf("all that the player saw is the same, but the state's hash was %016x; the rerun's is %016x", c.Hash, g.Hash)
	}
}

func landing(place []int, landed, missed string) string {
	if len(place) == 0 {
		return missed
	}
	return landed + " at " + PlaceName(place)
}

// PlaceName says a place such as [engine.Turn.Landed] in words: "row 6, column 2"
// or "index 14".
func PlaceName(place []int) string {
	switch len(place) {
	case 1:
		return fmt.Sprintf("index %d", place[0])
	case 2:
		return fmt.Sprintf("row %d, column %d", place[0], place[1])
	default:
		return fmt.Sprint(place)
	}
}
