package replay

import (
	"fmt"

	"github.com/tidemark-replay/tidemark/engine"
)

// explain puts into words how the rerun's line differs from the claimed one.
func explain(claim, given *Line, differing Fields) *Finding {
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
			finding.What = sentence(f.field, claim, given)
		}
	}
	return finding
}

func sentence(f Fields, claim, given *Line) string {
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
		return fmt.Sprintf("the player fired piece %d; the rerun fires piece %d", c.Piece, g.Piece)
	case FieldLanded:
		return "the player's shot " + landing(c.Landed, "landed", "missed") + "; the rerun " + landing(g.Landed, "lands", "misses")
	case FieldPopped:
		return fmt.Sprintf("the player's shot popped %d; the rerun pops %d", c.Popped, g.Popped)
	case FieldFallen:
		return fmt.Sprintf("the player saw %d fall; in the rerun %d fall", c.Fallen, g.Fallen)
	case FieldScore:
		return fmt.Sprintf("the player's score was %d; the rerun's is %d", c.Score, g.Score)
	case FieldTick:
		if claim.Type == EndLine {
			return fmt.Sprintf("the player's game ended at tick %d; the rerun ends at tick %d", claim.Tick, given.Tick)
		}
		return fmt.Sprintf("the player's shot settled at tick %d; the rerun settles at tick %d", claim.Tick, given.Tick)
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

// Seconds returns a tick as the time since the game began.
func Seconds(tick int64) float64 { return float64(tick) / engine.TicksPerSecond }
