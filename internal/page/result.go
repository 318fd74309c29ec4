package page

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/internal/text/excerpt"
	"github.com/tidemark-replay/tidemark/replay"
)

// A Rerunner runs visits in a browser. It is safe for concurrent use.
type Rerunner interface {
	// Rerun plays a visit on a build, up to a tick of its last game. An error that matches
	// [ErrUnplayable] is the fault of the visit or the build.
	Rerun(ctx context.Context, build *Build, visit *Visit, until int64) (*Result, error)
}

// Result is what a rerun in a browser found.
type Result struct {
	replay.Result
	// Build names the one that was run.
	Build string
	// Game is as the rerun gave it.
	Game *Game
	// Sentence explains the verdict. It is empty for a game that was verified by its own state.
	Sentence string
	// Errors are those that the game threw and did not catch. They do not change the verdict.
	Errors []replay.Finding
	// State holds each field of the state where the rerun stopped, with its value as JSON.
	State [][2]string
	Notes Notes
	// Fault is the first failed invariant, difference or error, if there is one, and FaultStep its step.
	Fault     *replay.Finding
	FaultStep int64
}

// found is the player script's answer.
type found struct {
	Divergence, Visible, Broken *finding
	Earlier                     bool
	Errors                      []finding
	Lines                       []json.RawMessage
	Notes                       Notes
	Tick                        int64
	Hash                        string
	State                       [][2]string
}

const maxWhatRunes = 400

type finding struct {
	replay.Finding
	Step int64
}

func (f *finding) as(kind replay.FindingKind) *replay.Finding {
	if f == nil {
		return nil
	}
	f.Kind, f.Cause, f.What = kind, excerpt.Of(f.Cause, 80), excerpt.Of(f.What, maxWhatRunes)
	return &f.Finding
}

// ReadResult makes a verdict of the player script's answer.
func ReadResult(v *Visit, answer []byte) (*Result, error) {
	var f found
	if err := json.Unmarshal(answer, &f); err != nil {
		return nil, Unplayable("the page gave an answer that is not the player's")
	}
	r := &Result{Game: &Game{}, State: f.State, Notes: v.Notes()}
	for _, text := range f.Lines {
		line := gjson.ParseBytes(text)
		r.Game.add(replay.LineType(line.Get("type").Str), line)
	}
	if r.Game.Outcome == "" {
		r.Game.Tick = f.Tick
	}
	for _, note := range f.Notes.Withheld {
		addNote(&r.Notes.Withheld, note)
	}
	for _, note := range f.Notes.Unowned {
		addNote(&r.Notes.Unowned, note)
	}
	faults := []*finding{f.Broken, f.Divergence}
	for i := range f.Errors {
		r.Errors, faults = append(r.Errors, *f.Errors[i].as("error")), append(faults, &f.Errors[i])
	}
	for _, fault := range faults {
		if fault != nil && (r.Fault == nil || fault.Step < r.FaultStep) {
			r.Fault, r.FaultStep = &fault.Finding, fault.Step
		}
	}
	r.Result = r.Game.Result(replay.Verified)
	r.Hash, _ = strconv.ParseUint(f.Hash, 16, 64) // 0 stands for none
	r.Broken, r.Divergence, r.Visible = f.Broken.as(replay.BrokenInvariant), f.Divergence.as(replay.Divergence), f.Visible.as(replay.Divergence)
	r.judge(&f)
	return r, nil
}

func (r *Result) judge(f *found) {
	// A withheld value or an earlier game may have caused the divergence. An invariant that fails after it then proves nothing.
	excused := f.Divergence != nil && (len(r.Notes.Withheld) > 0 || f.Earlier)
	switch {
	case f.Broken != nil && (!excused || f.Broken.Step < f.Divergence.Step):
		r.Verdict, r.Sentence = replay.Broken, r.Broken.String()
	case excused && len(r.Notes.Withheld) > 0:
		r.Verdict = replay.Unchecked
		r.Sentence = "the game read what is not recorded: " + strings.Join(r.Notes.Withheld, "; ") + ". Without it the rerun differs at " + r.Divergence.String()
	case excused:
		r.Verdict, r.Sentence = replay.Unchecked, "an earlier game of the same visit went differently in the rerun"
	case f.Divergence != nil:
		if len(r.Notes.Unowned) > 0 {
			r.Divergence.What += ". The page used what a rerun cannot repeat: " + strings.Join(r.Notes.Unowned, "; ")
		}
		r.Verdict, r.Sentence = replay.Diverged, r.Divergence.String()
	case !r.Notes.HasState:
		r.Sentence = "the check is of the weaker kind: with no tidemark.state, it covers only draws of chance, storage writes and turns"
	}
}
