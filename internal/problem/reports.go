package problem

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// State is how far people have got with a report.
type State string

// The states.
const (
	Unread  State = "unread"
	Read    State = "read"
	Handled State = "handled"
	// Excess is an unread report whose client had [MaxUnread] already. It calls for no attention.
	Excess State = "excess"
)

// States lists in order those that people give.
var States = []State{Unread, Read, Handled}

// MaxCounted is where [Inbox.CountReports] stops counting.
const MaxCounted = 1000

// Report is what a player sent with the report button.
type Report struct {
	ID        int64
	Recording store.Summary
	Received  time.Time
	// Line is its number in the recording.
	Line int
	Tick int64
	// Turn is the shot that the player chose, or 0.
	Turn       int
	Text       string
	HasPicture bool
	State      State
	// Problem is the one that it has been joined to, or 0.
	Problem int64
}

func selectReports(ctx context.Context, q store.Querier, rest string, args ...any) ([]Report, error) {
	reports, err := store.Collect(ctx, q, func(rows *sql.Rows, r *Report) error {
		var received int64
		var pictureType string
		err := rows.Scan(&r.ID, &r.Recording.Seq, &received, &r.Line, &r.Tick, &r.Turn, &r.Text, &r.State, &r.Problem, &pictureType)
		r.Received, r.HasPicture = store.Moment(received), pictureType != ""
		return err
	}, `SELECT id, recording, received, line, tick, turn, body, state, problem, picture_type FROM reports WHERE `+rest, args...)
	if err != nil {
		return nil, err
	}
	return reports, summarise(ctx, q, reports, func(r *Report) *store.Summary { return &r.Recording })
}

// Report returns one report.
func (in *Inbox) Report(ctx context.Context, id int64) (Report, error) {
	return store.Only(selectReports(ctx, in.store.Reader(), `id = $1`, id))
}

// ReportsOf returns a recording's reports in order.
func (in *Inbox) ReportsOf(ctx context.Context, seq int64) ([]Report, error) {
	return selectReports(ctx, in.store.Reader(), `recording = $1 ORDER BY ordinal`, seq)
}

// ReportsOfAll returns the reports of several recordings, in order.
func (in *Inbox) ReportsOfAll(ctx context.Context, seqs []int64) ([]Report, error) {
	return selectReports(ctx, in.store.Reader(), `recording IN `+store.InList(seqs)+` ORDER BY recording, ordinal`)
}

// Reports returns up to most of the reports in a state, newest first, and the cursor
// of the older ones if there are any. An empty environment chooses all.
func (in *Inbox) Reports(ctx context.Context, environment string, state State, from Cursor, most int) ([]Report, Cursor, error) {
	if err := state.check(); err != nil && state != Excess {
		return nil, "", err
	}
	return in.pageOfReports(ctx, environment, "state", string(state), from, most)
}

// Joined is [Inbox.Reports] for the reports that have been joined to a problem.
func (in *Inbox) Joined(ctx context.Context, problem int64, from Cursor, most int) ([]Report, Cursor, error) {
	return in.pageOfReports(ctx, "", "problem", problem, from, most)
}

func (in *Inbox) pageOfReports(ctx context.Context, environment, column string, value any, from Cursor, most int) ([]Report, Cursor, error) {
	received, id, err := from.parse()
	if err != nil {
		return nil, "", err
	}
	reports, err := selectReports(ctx, in.store.Reader(),
		column+` = $1 AND (received, id) < ($2, $3) AND $5 IN ('', environment) ORDER BY received DESC, id DESC LIMIT $4`,
		value, received, id, most+1, environment)
	if len(reports) <= most {
		return reports, "", err
	}
	return reports[:most], cursorAt(reports[most-1].Received.UnixMilli(), reports[most-1].ID), err
}

// CountReports returns how many reports [Inbox.Reports] would list, up to [MaxCounted].
func (in *Inbox) CountReports(ctx context.Context, environment string, state State) (int64, error) {
	return store.Only(store.Collect(ctx, in.store.Reader(), store.ScanOne[int64],
		`SELECT COUNT(*) FROM (SELECT 1 FROM reports WHERE state = $1 AND $3 IN ('', environment) LIMIT $2) AS few`, string(state), MaxCounted, environment))
}

// Picture returns a report's picture.
func (in *Inbox) Picture(ctx context.Context, id int64) (Picture, error) {
	return store.Only(store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, p *Picture) error { return rows.Scan(&p.Type, &p.Data) },
		`SELECT picture_type, picture FROM reports WHERE id = $1 AND picture_type <> ''`, id))
}

// SetState gives reports a state.
func (in *Inbox) SetState(ctx context.Context, state State, ids ...int64) error {
	if err := state.check(); err != nil {
		return err
	}
	return in.store.Write(ctx, func(tx *store.Tx) (err error) {
		for i := 0; i < len(ids) && err == nil; i++ {
			err = mustChange(tx, `UPDATE reports SET state = $2 WHERE id = $1`, ids[i], string(state))
		}
		return err
	})
}

func (s State) check() error {
	if !slices.Contains(States, s) {
		return Refusal(fmt.Sprintf("a report is unread, read or handled, not %.40q", s))
	}
	return nil
}
