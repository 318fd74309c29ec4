package problem

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

const problemColumns = `id, kind, game, title, place, status, reopened, fixed_after, newest, recordings, demos, players, first_seen, last_seen,
	assignee, environment`

func scanProblem(rows *sql.Rows, p *Problem) error {
	var demos, first, last int64
	var environment string
	err := rows.Scan(&p.ID, &p.Kind, &p.Game, &p.Title, &p.Location, &p.Status, &p.Reopened, &p.FixedAfter, &p.Newest,
		&p.Recordings, &demos, &p.Players, &first, &last, &p.Assignee, &environment)
	p.Cause = p.in(environment)
	p.Demo, p.FirstSeen, p.LastSeen = demos > 0 && demos == p.Recordings, store.Moment(first), store.Moment(last)
	return err
}

func getProblem(ctx context.Context, q store.Querier, id int64) (Problem, error) {
	return store.Only(store.Collect(ctx, q, scanProblem, `SELECT `+problemColumns+` FROM problems WHERE id = $1`, id))
}

// Problem returns one problem.
func (in *Inbox) Problem(ctx context.Context, id int64) (Problem, error) {
	return getProblem(ctx, in.store.Reader(), id)
}

// OfRecording returns the problems that a recording has.
func (in *Inbox) OfRecording(ctx context.Context, seq int64) ([]Problem, error) {
	return store.Collect(ctx, in.store.Reader(), scanProblem, `SELECT `+problemColumns+` FROM problems
		WHERE id IN (SELECT problem FROM occurrences WHERE recording = $1) ORDER BY id`, seq)
}

// OfRecordings is [Inbox.OfRecording] for several, by [store.Summary.Seq].
func (in *Inbox) OfRecordings(ctx context.Context, seqs []int64) (map[int64][]Problem, error) {
	pairs, err := store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, pair *[2]int64) error { return rows.Scan(&pair[0], &pair[1]) },
		`SELECT recording, problem FROM occurrences WHERE recording IN `+store.InList(seqs)+` ORDER BY recording, problem`)
	if err != nil {
		return nil, err
	}
	ids := make([]int64, len(pairs))
	for i, pair := range pairs {
		ids[i] = pair[1]
	}
	problems, err := store.Collect(ctx, in.store.Reader(), scanProblem, `SELECT `+problemColumns+` FROM problems WHERE id IN `+store.InList(ids))
	found := map[int64][]Problem{}
	for _, pair := range pairs {
		if i := slices.IndexFunc(problems, func(p Problem) bool { return p.ID == pair[1] }); i >= 0 {
			found[pair[0]] = append(found[pair[0]], problems[i])
		}
	}
	return found, err
}

// Order is an order of problems, greatest or latest first.
type Order string

// The orders.
const (
	LastSeen       Order = ""
	FirstSeen      Order = "new"
	MostPlayers    Order = "players"
	MostRecordings Order = "recordings"
)

var orderColumns = map[Order]string{FirstSeen: "first_seen", MostPlayers: "players", MostRecordings: "recordings"}

// Unassigned is the assignee by which a [Filter] asks for the problems that have none.
const Unassigned = -1

// Filter chooses problems. A field with its zero value chooses all.
type Filter struct {
	Status Status
	Kind   Kind
	// Environment is a name as a [store.Summary] has it.
	Environment string
	// Assignee is a person's id, or [Unassigned].
	Assignee int64
	// Text is a problem's number, or words of its title, its location or an example's
	// sentence, or a longer text that holds one of its messages.
	Text string
	// Having chooses those with a recording of that label, for each facet.
	Having map[Facet]string
}

func (in *Inbox) where(ctx context.Context, f Filter) (clause string, args []any, _ error) {
	clause = " WHERE id > 0"
	for _, equality := range [][2]string{{"status", string(f.Status)}, {"kind", string(f.Kind)}, {"environment", f.Environment}} {
		if column, value := equality[0], equality[1]; value != "" {
			args = append(args, oneLine(value, MaxTitleRunes))
			clause += fmt.Sprintf(" AND %s = $%d", column, len(args))
		}
	}
	if f.Assignee != 0 {
		ids, err := in.assignees(ctx, f.Assignee)
		if err != nil {
			return "", nil, err
		}
		clause += " AND assignee " + ids
	}
	if f.Text != "" {
		ids, err := in.search(ctx, f.Text)
		if err != nil {
			return "", nil, err
		}
		clause += " AND id IN " + store.InList(ids)
	}
	for facet, label := range f.Having {
		ids, err := in.having(ctx, facet, label)
		if err != nil {
			return "", nil, err
		}
		clause += " AND id IN " + store.InList(ids)
	}
	return clause, args, nil
}

// assignees returns the rest of the condition for a [Filter.Assignee]. The problems of
// someone who has been removed are unassigned.
func (in *Inbox) assignees(ctx context.Context, assignee int64) (string, error) {
	if assignee != Unassigned {
		return "IN " + store.InList([]int64{assignee}), nil
	}
	people, err := team.Team{Store: in.store}.People(ctx)
	ids := []int64{Unassigned}
	for _, p := range people {
		ids = append(ids, p.ID)
	}
	return "NOT IN " + store.InList(ids), err
}

// List returns up to most problems, after skipping some.
func (in *Inbox) List(ctx context.Context, filter Filter, order Order, skip, most int) ([]Problem, error) {
	where, args, err := in.where(ctx, filter)
	if err != nil {
		return nil, err
	}
	return store.Collect(ctx, in.store.Reader(), scanProblem, fmt.Sprintf(`SELECT %s FROM problems%s ORDER BY %s DESC, id DESC LIMIT %d OFFSET %d`,
		problemColumns, where, cmp.Or(orderColumns[order], "last_seen"), most, skip), args...)
}

// Count returns how many problems of each status a filter chooses, whatever status
// it asks for.
func (in *Inbox) Count(ctx context.Context, filter Filter) (map[Status]int64, error) {
	filter.Status = ""
	where, args, err := in.where(ctx, filter)
	if err != nil {
		return nil, err
	}
	byStatus := map[Status]int64{}
	_, err = store.Collect(ctx, in.store.Reader(), func(rows *sql.Rows, status *Status) error {
		var n int64
		err := rows.Scan(status, &n)
		byStatus[*status] = n
		return err
	}, `SELECT status, COUNT(*) FROM problems`+where+` GROUP BY status`, args...)
	return byStatus, err
}
