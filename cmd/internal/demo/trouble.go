package demo

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/replay"
)

// trouble plants a problem in a game.
type trouble func(context.Context, *world, *replay.Recording) error

// troubles has a list for each game's touring player. The script error comes to
// several, so that the inbox has something to group.
var troubles = [][]trouble{
	{editLanding, scriptError, report("Demo report, written for a bot: I think this shot should have popped more.")},
	{scriptError, editScore},
	{nil, scriptError, nil, report("Demo report, written for a bot: my shot went in on the wrong side.")},
	{nil, nil, scriptError},
}

// goodTurn returns the first turn after the opening that popped something, or in a short game the last.
func goodTurn(recording *replay.Recording) (turn *replay.Line, _ error) {
	for i := range recording.Lines {
		if line := &recording.Lines[i]; line.Claim.Popped > 0 && len(line.Claim.Landed) > 0 {
			if turn = line; line.Claim.Turn >= 8 {
				break
			}
		}
	}
	if turn == nil {
		return nil, errors.New("no turn popped anything")
	}
	return turn, nil
}

func editLanding(_ context.Context, _ *world, recording *replay.Recording) error {
	turn, err := goodTurn(recording)
	if err == nil {
		place := slices.Clone(turn.Claim.Landed)
		place[len(place)-1] ^= 1 // its neighbour
		turn.Claim.Landed = place
	}
	return err
}

func editScore(_ context.Context, _ *world, recording *replay.Recording) error {
	turn, err := goodTurn(recording)
	if err == nil {
		turn.Claim.Score += 5000
	}
	return err
}

func scriptError(_ context.Context, _ *world, recording *replay.Recording) error {
	turn, err := goodTurn(recording)
	if err == nil {
		addNote(recording, replay.ErrorLine, turn.Tick, replay.ClientError{
			Kind:    "script",
			Message: "TypeError: demo error, made up to show how a script's failure looks",
			Stack:   "at drawSparkles (demo/sparkles.js:42:17)\nat drawFrame (demo/frame.js:88:5)",
		})
	}
	return err
}

// regression is the error that makes the newer release worse than the one before.
func regression(_ context.Context, _ *world, recording *replay.Recording) error {
	addNote(recording, replay.ErrorLine, recording.Lines[len(recording.Lines)/2].Tick, replay.ClientError{
		Kind:    "script",
		Message: "RangeError: demo error, made up to show a release that is worse than the last",
		Stack:   "at playChime (demo/sound.js:17:9)\nat drawFrame (demo/frame.js:91:5)",
	})
	return nil
}

func report(text string) trouble {
	return func(ctx context.Context, w *world, recording *replay.Recording) error {
		turn, err := goodTurn(recording)
		if err != nil {
			return err
		}
		frame, err := replay.Seek(ctx, w.engine, recording, turn.Tick)
		if err == nil {
			addNote(recording, replay.ReportLine, turn.Tick, map[string]any{"text": text, "turn": turn.Claim.Turn, "state": frame.State})
		}
		return err
	}
}

// addNote puts a report, error, event or perf line after the other lines of its tick. Its
// Raw holds only its own fields until [number] completes it.
func addNote(recording *replay.Recording, kind replay.LineType, tick int64, fields any) {
	text, _ := json.Marshal(fields) // plain data, which cannot fail
	at := slices.IndexFunc(recording.Lines, func(l replay.Line) bool { return l.Tick > tick || l.Type == replay.EndLine })
	if at < 0 {
		at = len(recording.Lines)
	}
	recording.Lines = slices.Insert(recording.Lines, at, replay.Line{Type: kind, Tick: tick, Raw: string(text)})
}

// number gives the lines their numbers, once all are in place.
func number(recording *replay.Recording) {
	for i := range recording.Lines {
		line := &recording.Lines[i]
		line.N = i + 1
		if line.Raw != "" {
			line.Raw = fmt.Sprintf(`{"type":%q,"n":%d,"tick":%d,%s`, line.Type, line.N, line.Tick, line.Raw[1:])
		}
	}
}
