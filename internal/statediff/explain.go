package statediff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
	"github.com/tidemark-replay/tidemark/replay"
)

// Hash is the cause of a divergence that no player would see.
const Hash = "hash"

// Names lists the fields that differ, or else those that one build lacks.
func (s *Split) Names() (names []string) {
	for _, d := range s.Fields {
		names = append(names, d.Field)
	}
	if names == nil {
		return slices.Concat(s.OnlyFirst, s.OnlySecond)
	}
	return names
}

// Describe says what differs, as a clause. It is given a phrase for each side, such as "in the rerun".
func (s *Split) Describe(first, second string) string {
	if s.Fields != nil {
		return fmt.Sprintf("from tick %d, %s", s.Tick, s.values(first, second))
	}
	var clauses []string
	for i, names := range [][]string{s.OnlyFirst, s.OnlySecond} {
		if names != nil {
			clauses = append(clauses, "the state has "+list(names)+" only "+[]string{first, second}[i])
		}
	}
	if clauses == nil {
		return "the state has the same fields and values in another order"
	}
	return strings.Join(clauses, ", and ") + "; its other fields are the same"
}

func (s *Split) values(first, second string) string {
	d := s.Fields[0]
	text := fmt.Sprintf("%s is %s %s and %s %s", clip(d.Field), clip(d.Want), first, clip(d.Got), second)
	if others := s.Names()[1:]; len(others) > 0 {
		text += " (also different: " + list(others) + ")"
	}
	return text
}

func list(names []string) string {
	const most = 4
	if len(names) > most {
		return clip(strings.Join(names[:most], ", ")) + " and more"
	}
	return clip(strings.Join(names, ", "))
}

func clip(text string) string { return excerpt.Of(text, 79) }

// Explain replaces the divergence of a rerun on other by one that names fields of the state, if it
// can. It compares the builds, and if those agree, the rerun with a state that the device reported.
func Explain(ctx context.Context, own, other replay.Engine, recording *replay.Recording, result *replay.Result) {
	if result.Divergence == nil {
		return
	}
	var split *Split
	var clause string
	if own != other {
		split, _ = Find(ctx, own, other, recording) // the finding stays as it is
	}
	if split != nil {
		clause = split.Describe("on the player's build", "in the rerun")
	} else if split = fromDevice(ctx, other, recording, result.Divergence.Tick); split != nil {
		clause = fmt.Sprintf("at the report of tick %d, %s", split.Tick, split.values("on the player's device", "in the rerun"))
	} else {
		return
	}
	f := *result.Divergence
	f.Differences = slices.Clone(f.Differences)
	for _, d := range split.Fields {
		d.Field = "state." + d.Field
		f.Differences = append(f.Differences, d)
	}
	switch visible := result.Visible; {
	case f.Cause != Hash:
		f.What += "; " + clause
	case visible != nil:
		f.What = fmt.Sprintf("%s; a player would first see it at turn %d: %s", clause, visible.Turn, visible.What)
	default:
		f.What = clause + "; a player would see no difference in this game"
	}
	result.Divergence = &f
}

// fromDevice compares the rerun with the first state that was reported from a tick on.
func fromDevice(ctx context.Context, e replay.Engine, recording *replay.Recording, tick int64) *Split {
	i := slices.IndexFunc(recording.Lines, func(line replay.Line) bool {
		return line.Type == replay.ReportLine && line.Tick >= tick && line.Raw != "" && line.Report().State.Kind() == field.KindObject
	})
	if i < 0 {
		return nil
	}
	// An input that followed the report may have the same tick.
	report := &recording.Lines[i]
	frame, err := replay.Seek(ctx, e, &replay.Recording{Start: recording.Start, Lines: recording.Lines[:i]}, report.Tick)
	if err != nil {
		return nil
	}
	split := &Split{Tick: report.Tick}
	split.add("", report.Report().State, frame.State)
	if split.Fields == nil {
		return nil
	}
	return split
}
