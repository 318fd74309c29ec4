package problem

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	maxMessageRunes = 1000
	maxStackRunes   = 8000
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
	// Errors is how many times the page had it.
	Errors int `json:"errors,omitempty"`
	// Watch is the id of the watch that found it.
	Watch int64 `json:"watch,omitempty"`
}

// messages is what a client has said in one recording: its errors, by cause, and its reports.
type messages struct {
	recording store.Summary
	faults    faults
	reports   []newReport
}

// readMessages reads a recording's lines. After an error it has those before the damage.
func readMessages(ctx context.Context, stored *store.Stored, maps *sourcemaps.Resolver) (*messages, error) {
	m := &messages{recording: stored.Summary, faults: faults{index: map[replay.ClientError]int{}, maps: maps}}
	_, lines, err := stored.Open()
	if err != nil {
		return m, err
	}
	for line, err := range lines {
		switch {
		case err != nil:
			return m, err
		case line.Type == replay.ErrorLine:
			if err := m.faults.add(ctx, &m.recording, line); err != nil {
				return m, err
			}
		case line.Type == replay.ReportLine && len(m.reports) < maxReports:
			m.reports = append(m.reports, readReport(line, len(m.reports)+1))
		}
	}
	return m, nil
}

func (m *messages) saveReports(ctx context.Context, tx *store.Tx) (err error) {
	for i := 0; i < len(m.reports) && err == nil; i++ {
		err = m.reports[i].insert(ctx, tx, &m.recording)
	}
	return err
}

// saveErrors makes the errors the recording's occurrences from the client.
func (m *messages) saveErrors(ctx context.Context, tx *store.Tx) error {
	wanted, faults, err := m.mergeWithFinding(ctx, tx)
	if err != nil {
		return err
	}
	// A rerun may have been stored since the lines were read.
	current, err := store.Only(store.Select(ctx, tx, store.Filter{Seqs: []int64{m.recording.Seq}}))
	if err != nil {
		return err
	}
	assigned, err := assignProblems(ctx, tx, &current, faults)
	if err != nil {
		return err
	}
	for _, f := range assigned {
		// The rerun to come will probably find the same panic, and word it in its own way.
		provisional := f.cause.Kind == Panic && current.Judged < m.recording.Lines
		wanted = append(wanted, occurrence{problem: f.problem, source: FromClient, evidence: encode(f.evidence), provisional: provisional})
	}
	return reconcile(ctx, tx, &current, wanted)
}

// mergeWithFinding returns the occurrence that a rerun has found, if any, with the count of
// the errors that tell of the same, and the faults that do not.
func (m *messages) mergeWithFinding(ctx context.Context, tx *store.Tx) (found []occurrence, others []fault, _ error) {
	stored, err := occurrencesOf(ctx, tx, m.recording.Seq)
	i := slices.IndexFunc(stored, func(o occurrence) bool { return o.source == FromRerun })
	if i < 0 {
		return nil, m.faults.list, err
	}
	var evidence Evidence
	var fingerprint string
	var kind Kind
	if err := errors.Join(json.Unmarshal([]byte(stored[i].evidence), &evidence),
		tx.QueryRowContext(ctx, `SELECT fingerprint, kind FROM problems WHERE id = $1`, stored[i].problem).Scan(&fingerprint, &kind)); err != nil {
		return nil, nil, err
	}
	evidence.Errors = 0
	for _, f := range m.faults.list {
		// A game panics once, and a browser words a trap in its own way, so the
		// client's panic is the rerun's whatever it says.
		if f.cause.fingerprint() == fingerprint || f.cause.Kind == Panic && kind == Panic {
			evidence.Errors += f.evidence.Errors
		} else {
			others = append(others, f)
		}
	}
	stored[i].evidence = encode(evidence)
	return stored[i : i+1], others, nil
}
