package viewer

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/replay"
)

// The roles of the viewer's own marks.
const (
	markPointer = "pointer"
	markGuide   = "guide"
	markSpot    = "spot"
	markDiffers = "differs"
)

// evidence is what a recording holds that no rerun checks.
type evidence struct {
	reports []report
	errors  []clientError
	long    []longFrame
	// frames counts those that the page timed, and slowMS is the worst of its 95th
	// percentiles.
	frames int
	slowMS float64
}

type report struct {
	replay.Report
	// line is its number, and index its place among the recording's lines.
	line, index int
	tick        int64
	// id is its number in the inbox, or 0 if it is not there.
	id int64
	// compared says that the player's state was compared with the rerun's.
	compared    bool
	differences []replay.Difference
}

type clientError struct {
	replay.ClientError
	tick int64
}

type longFrame struct {
	tick int64
	ms   float64
}

// readEvidence reads only the first so many of each kind, since anyone can upload a
// recording that is nothing else. The download has them all.
func readEvidence(recording *replay.Recording) (e evidence) {
	const maxReports, maxErrors, maxLongFrames = 20, 1000, 100_000
	for i := range recording.Lines {
		switch line := &recording.Lines[i]; {
		case line.Type == replay.ReportLine && len(e.reports) < maxReports:
			r := report{line: cmp.Or(line.N, i+1), index: i, tick: line.Tick}
			if line.Raw != "" {
				r.Report = line.Report()
				r.State = field.Value{} // it can take megabytes, and only check needs it
			}
			e.reports = append(e.reports, r)
		case line.Type == replay.ErrorLine && len(e.errors) < maxErrors:
			e.errors = append(e.errors, clientError{line.ClientError(), line.Tick})
		case line.Type == replay.PerfLine:
			perf := line.Perf()
			e.frames, e.slowMS = e.frames+perf.Frames, max(e.slowMS, perf.P95MS)
			for _, frame := range perf.Long[:min(len(perf.Long), maxLongFrames-len(e.long))] {
				e.long = append(e.long, longFrame{int64(min(max(frame[0], 0), replay.MaxTick)), frame[1]})
			}
		}
	}
	return e
}

// check compares the state that the player's device sent with the rerun's.
func (r *report) check(ctx context.Context, own *run, recording *replay.Recording) {
	if line := &recording.Lines[r.index]; line.Raw != "" {
		r.State = line.Report().State
	}
	if r.State.IsZero() {
		return
	}
	// An input that followed the report may have the same tick.
	before := &replay.Recording{Start: recording.Start, Lines: recording.Lines[:r.index]}
	if frame := own.seek(ctx, before, r.tick); frame != nil {
		r.compared, r.differences = true, replay.Diff(r.State, frame.State)
	}
}

// picture returns the capture as an address made afresh from its bytes, or "" if
// they are not a picture's.
func (r *report) picture() templ.SafeURL {
	picture := problem.ReadPicture(r.Capture)
	if picture.Type == "" {
		return ""
	}
	return templ.SafeURL("data:" + picture.Type + ";base64," + base64.StdEncoding.EncodeToString(picture.Data))
}

// readInbox finds the recording's problems, and its reports' pages.
func (v *view) readInbox(ctx context.Context, inbox *problem.Inbox) (err error) {
	if v.problems, err = inbox.OfRecording(ctx, v.summary.Seq); err != nil {
		return err
	}
	filed, err := inbox.ReportsOf(ctx, v.summary.Seq)
	for i := range v.reports {
		r := &v.reports[i]
		if at := slices.IndexFunc(filed, func(f problem.Report) bool { return f.Line == v.Lines[r.index].N && f.Tick == r.tick }); at >= 0 {
			r.id = filed[at].ID
			filed = filed[at+1:]
		}
	}
	return err
}
