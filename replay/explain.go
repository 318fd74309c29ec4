package replay

import (
	"fmt"

	"github.com/tidemark-replay/tidemark/engine"
)

// wording writes findings in the terms of one game. Its info is nil for a game that
// the engine lacks.
type wording struct{ info *engine.Info }

// explain puts into words how the rerun's line differs from the claimed one. The
// first field that differs is the cause.
func (w wording) explain(claim, given *Line, differing ClaimFields) *Finding {
	finding := &Finding{}
	for _, f := range claimFields {
		if differing&f.field == 0 {
			continue
		}
		d := Difference{Field: f.name, Want: string(f.value(nil, claim)), Got: string(f.value(nil, given))}
		finding.Differences = append(finding.Differences, d)
		if finding.Cause == "" {
			finding.Cause, finding.What = f.name, w.sentence(f.field, d, claim, given)
		}
	}
	return finding
}

func (w wording) sentence(f ClaimFields, d Difference, claim, given *Line) string {
	c, g, turn := &claim.Claim, &given.Claim, w.info.Nouns().Turn.Singular
	if m, _ := w.info.Measure(d.Field); m.Title != "" {
		want, got := w.value(m, d.Want, c), w.value(m, d.Got, g)
		if claim.Type == ExpectLine {
			return fmt.Sprintf("the script expects “%s” to be %s; the rerun gives %s", m.Title, want, got)
		}
		return fmt.Sprintf("for “%s” the player's %s gave %s; the rerun gives %s", m.Title, turn, want, got)
	}
	if claim.Type == ExpectLine {
		return fmt.Sprintf("the script expects %s to be %s; the rerun gives %s", d.Field, d.Want, d.Got)
	}
	switch f {
	case FieldTurn:
		return fmt.Sprintf("the player's game numbered this turn %d", c.Turn)
	case FieldOutcome:
		if g.Outcome == "" {
			return fmt.Sprintf("the player's game was %s at tick %d; the rerun goes on", c.Outcome, claim.Tick)
		}
		return fmt.Sprintf("the player's game was %s at tick %d; the rerun is %s at tick %d", c.Outcome, claim.Tick, g.Outcome, given.Tick)
	case FieldScore:
		return fmt.Sprintf("the player's score was %d; the rerun's is %d", c.Score, g.Score)
	case FieldTick:
		if claim.Type == EndLine {
			return fmt.Sprintf("the player's game ended at tick %d; the rerun ends at tick %d", claim.Tick, given.Tick)
		}
		return fmt.Sprintf("the player's %s settled at tick %d; the rerun settles at tick %d", turn, claim.Tick, given.Tick)
	case FieldHash:
		return fmt.Sprintf("all that the player saw is the same, but the state's hash was %016x; the rerun's is %016x", c.Hash, g.Hash)
	}
	if !w.info.Has(d.Field) {
		return fmt.Sprintf("the player's %s has %s for a measure that this game lacks; the rerun has %s", turn, d.Want, d.Got)
	}
	return w.untitled(f, c, g)
}

// value writes a claim's value of a measure that has a title, given its JSON.
func (w wording) value(m engine.Measure, json string, claim *Claim) string {
	switch {
	case m.Name == engine.MeasureLanded && len(claim.Landed) == 0:
		return m.Empty
	case m.Name == engine.MeasureLanded:
		return PlaceName(claim.Landed)
	case m.Name == engine.MeasurePiece && claim.Piece >= 0 && claim.Piece < len(w.info.Kinds) && w.info.Kinds[claim.Piece].Name != "":
		return fmt.Sprintf("“%.40s”", moduleText([]byte(w.info.Kinds[claim.Piece].Name)))
	case m.Name == engine.MeasurePiece:
		return "kind " + json
	}
	return json
}

// untitled explains a difference in a measure that has no title, by the verb of its name.
func (w wording) untitled(f ClaimFields, c, g *Claim) string {
	nouns := w.info.Nouns()
	turn, piece := nouns.Turn.Singular, nouns.Piece.Singular
	switch f {
	case FieldPiece:
		if w.info.Aims() {
			return fmt.Sprintf("the player fired %s %d; the rerun fires %s %d", piece, c.Piece, piece, g.Piece)
		}
		return fmt.Sprintf("the player played %s %d; the rerun plays %s %d", piece, c.Piece, piece, g.Piece)
	case FieldLanded:
		return "the player's " + turn + " " + landing(c.Landed, "landed", "missed") + "; the rerun " + landing(g.Landed, "lands", "misses")
	case FieldPopped:
		return fmt.Sprintf("the player's %s popped %d; the rerun pops %d", turn, c.Popped, g.Popped)
	default:
		return fmt.Sprintf("the player saw %d fall; in the rerun %d fall", c.Fallen, g.Fallen)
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
