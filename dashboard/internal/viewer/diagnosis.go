package viewer

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/statediff"
	"github.com/tidemark-replay/tidemark/replay"
)

// diagnosis is a finding, ready to be shown.
type diagnosis struct {
	// finding is nil if two builds agree.
	finding  *replay.Finding
	sentence string
	// differences are under the two headings.
	differences []replay.Difference
	headings    [2]string
	// tick is the frame just before it, and turn the turn to show there, or 0.
	tick      int64
	turn      int
	highlight highlight
}

// diagnose returns what is wrong with a run, or nil. Only a recording's own build
// can be said to diverge from it.
func diagnose(ctx context.Context, r *run, recording *replay.Recording, own bool) *diagnosis {
	finding := r.result.Broken
	if own {
		finding = r.result.FirstBad()
	}
	if finding == nil {
		return nil
	}
	if finding.Cause == statediff.Hash {
		bounded, cancel := r.withTimeout(ctx)
		defer cancel()
		explained := r.result
		statediff.Explain(bounded, r.engine, r.engine, recording, &explained)
		finding = cmp.Or(explained.FirstBad(), finding)
	}
	d := locate(r, finding)
	d.headings = [2]string{"Recorded", "Rerun"}
	d.highlight = highlight{from: d.tick, to: finding.Tick, marks: finding.Marks}
	t, played := r.turn(d.turn), recording
	if t != nil && t.sharesTick {
		d.highlight.turn, played = t.Number, t.cause.before(recording)
	}
	if t != nil && finding.Kind == replay.Divergence {
		d.highlight.from, d.highlight.to = t.previewTick, t.previewTick
		d.highlight.marks = divergenceMarks(t, labelOf(r.info, finding.Cause), claimOf(recording, t.Number), r.seek(ctx, played, t.previewTick))
	}
	return d
}

func locate(r *run, finding *replay.Finding) *diagnosis {
	d := &diagnosis{finding: finding, sentence: ui.Sentence(finding.String()), tick: max(0, finding.Tick-1)}
	for _, each := range finding.Differences {
		each.Field = labelOf(r.info, each.Field)
		d.differences = append(d.differences, each)
	}
	t := r.turn(finding.Turn)
	if t.covers(d.tick) {
		d.turn = t.Number
	}
	if t != nil && (finding.Kind == replay.Divergence || t.sharesTick) && t.Tick == finding.Tick {
		d.tick, d.turn = t.previewTick, t.Number
	}
	return d
}

// claimOf returns what a recording says of a turn, or nil.
func claimOf(recording *replay.Recording, number int) *replay.Claim {
	for i := range recording.Lines {
		if line := &recording.Lines[i]; line.Claim.Turn == number {
			return &line.Claim
		}
	}
	return nil
}

// divergenceMarks point out where the rerun's piece lands and, if that is somewhere
// else, where the player's did.
func divergenceMarks(t *turn, cause string, claim *replay.Claim, frame *replay.Frame) (marks []engine.Mark) {
	elsewhere := claim != nil && claim.Has&replay.FieldLanded != 0 && !slices.Equal(claim.Landed, t.Landed)
	if landed := t.mark(engine.MarkLanded); landed != nil {
		label := "rerun"
		if !elsewhere {
			label = cause + " differs"
		}
		marks = append(marks, engine.Mark{Role: engine.MarkFault, At: landed.At, Radius: landed.Radius, Place: landed.Place, Label: label})
	}
	if !elsewhere || frame == nil || frame.Scene == nil {
		return marks
	}
	var cells []engine.Cell
	if frame.Scene.Stage != nil {
		cells = slices.Clone(frame.Scene.Stage.Cells)
	}
	for _, piece := range frame.Scene.Pieces {
		cells = append(cells, engine.Cell{Place: piece.Place, At: piece.At, Radius: piece.Radius})
	}
	if i := slices.IndexFunc(cells, func(c engine.Cell) bool { return len(c.Place) > 0 && slices.Equal(c.Place, claim.Landed) }); i >= 0 {
		marks = append(marks, engine.Mark{Role: engine.MarkFault, At: cells[i].At, Radius: cells[i].Radius, Place: cells[i].Place, Label: "recorded"})
	}
	return marks
}

// compare finds the first difference between two builds: the first that a player
// would see, or failing that the first in the state. It opens on shown's turn.
func compare(ctx context.Context, own, other *run, recording *replay.Recording, shown *run) *diagnosis {
	if own.stopReason != "" || other.stopReason != "" {
		return nil
	}
	bounded, cancel := other.withTimeout(ctx)
	defer cancel()
	result, err := replay.Rerun(bounded, other.engine, own.asRecording(recording), replay.Options{SkipInvariants: true})
	if err != nil {
		return nil
	}
	finding := result.Visible
	for _, next := range []*replay.Finding{result.Broken, result.Divergence} {
		if finding == nil {
			finding = next
		}
	}
	if finding == nil {
		return &diagnosis{sentence: "The two builds play this game exactly alike."}
	}
	d := locate(shown, finding)
	if t := shown.turn(finding.Turn); t != nil && len(finding.Differences) > 0 && finding.Cause != "outcome" {
		d.tick, d.turn = min(d.tick, t.previewTick), t.Number
	}
	d.headings = [2]string{own.title, other.title}
	if finding.Cause == statediff.Hash {
		d.sentence = "A player would see the same game on both builds. Their states first differ in turn " + strconv.Itoa(finding.Turn) + "."
	}
	if split, _ := statediff.Find(bounded, own.engine, other.engine, recording); split != nil {
		d.sentence += " " + ui.Sentence(split.Describe("on the player's build", "on the other"))
	}
	if a, b := own.seek(ctx, recording, finding.Tick), other.seek(ctx, recording, finding.Tick); a != nil && b != nil {
		d.differences = slices.DeleteFunc(d.differences, func(each replay.Difference) bool { return each.Field == "hash" })
		for _, each := range replay.Diff(a.State, b.State) {
			each.Field = "state." + each.Field
			d.differences = append(d.differences, each)
		}
	}
	return d
}

func (d *diagnosis) link(ctx context.Context, v *view) string {
	turn := ""
	if d.turn > 0 {
		turn = strconv.Itoa(d.turn)
	}
	return v.link(ctx, "tick", strconv.FormatInt(d.tick, 10), "turn", turn)
}
