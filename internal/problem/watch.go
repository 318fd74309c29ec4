package problem

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	maxMessageRunes = 1000
	maxStackRunes   = 4000
	// maxErrorLines is how many of a recording's error lines are read.
	maxErrorLines = 100
)

// Evidence is what one recording shows of a problem.
type Evidence struct {
	// Turn is the turn of a rerun's finding, or the one that a player chose.
	Turn int   `json:"turn,omitempty"`
	Tick int64 `json:"tick,omitempty"`
	// Line is the number of a report's line.
	Line int `json:"line,omitempty"`
	// Sentence is the finding, the error's message or the report's text.
	Sentence    string              `json:"sentence,omitempty"`
	Differences []replay.Difference `json:"differences,omitempty"`
	Stack       string              `json:"stack,omitempty"`
	// Errors counts the error lines that tell of it.
	Errors int `json:"errors,omitempty"`
}

// A fault is a cause in one recording, before it has been given a problem.
type fault struct {
	cause    Cause
	source   Source
	evidence Evidence
}

// watcher gathers one recording's faults and reports.
type watcher struct {
	run        *verifier.Run
	faults     []fault
	reports    []newReport
	errorLines int
}

func (w *watcher) Turn(*replay.Turn) {}

func (w *watcher) Line(line *replay.Line) {
	switch {
	case line.Type == replay.ErrorLine && w.errorLines < maxErrorLines:
		w.errorLines++
		w.clientError(line.Tick, line.ClientError())
	case line.Type == replay.ReportLine && len(w.reports) < maxReports:
		w.reports = append(w.reports, readReport(line, len(w.reports)+1))
	}
}

func (w *watcher) clientError(tick int64, e replay.ClientError) {
	e.Stack = plain(e.Stack, maxStackRunes)
	cause := causeOfError(w.run.Recording.Game, e)
	if i := slices.IndexFunc(w.faults, func(f fault) bool { return f.cause == cause }); i >= 0 {
		w.faults[i].evidence.Errors++
	} else if len(w.faults) < maxCauses {
		w.faults = append(w.faults, fault{cause, FromClient,
			Evidence{Tick: tick, Sentence: plain(e.Message, maxMessageRunes), Stack: e.Stack, Errors: 1}})
	}
}

func (w *watcher) Done(_ context.Context, result *replay.Result) error {
	finding := result.FirstBad()
	if finding == nil {
		return nil
	}
	found := fault{causeOfFinding(w.run.Recording.Game, finding), FromRerun, Evidence{
		Turn: finding.Turn, Tick: finding.Tick, Sentence: plain(finding.String(), maxMessageRunes),
	}}
	for _, d := range finding.Differences {
		d.Want, d.Got = plain(d.Want, MaxTitleRunes), plain(d.Got, MaxTitleRunes)
		found.evidence.Differences = append(found.evidence.Differences, d)
	}
	// A game panics once, and a browser words a trap in its own way, so the
	// client's panic is the rerun's whatever it says.
	w.faults = slices.DeleteFunc(w.faults, func(told fault) bool {
		same := told.cause == found.cause || told.cause.Kind == Panic && found.cause.Kind == Panic
		if same {
			found.evidence.Errors += told.evidence.Errors
		}
		return same
	})
	w.faults = slices.Insert(w.faults, 0, found)
	return nil
}
