package params

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// The values of the parameter "assignee" that are not a person's id.
const (
	Mine       = "me"
	Unassigned = "none"
)

// Problems is what an address asks of the list of problems.
type Problems struct {
	Filter problem.Filter
	Order  problem.Order
	// Page counts from 1.
	Page int
}

// ReadProblems reads a query. By default it chooses the open problems of production.
func ReadProblems(ctx context.Context, query url.Values) (p Problems, _ *Error) {
	p.Order, p.Filter = problem.Order(query.Get("sort")), problem.Filter{
		Status: cmp.Or(problem.Status(query.Get("status")), problem.Open), Kind: problem.Kind(query.Get("kind")),
		Environment: Environment(query), Text: strings.TrimSpace(query.Get("q")), Having: map[problem.Facet]string{},
	}
	for _, facet := range problem.Facets {
		if label := strings.TrimSpace(query.Get(string(facet))); label != "" {
			p.Filter.Having[facet] = label
		}
	}
	if !slices.Contains(problem.Statuses, p.Filter.Status) {
		return p, &Error{"status", "A status is open, resolved or ignored."}
	}
	page, err := strconv.ParseUint(cmp.Or(query.Get("page"), "1"), 10, 24)
	if p.Page = int(page); err != nil || page == 0 {
		return p, &Error{"page", "A page is a whole number from 1."}
	}
	var wrong *Error
	p.Filter.Assignee, wrong = assignee(ctx, query.Get("assignee"))
	return p, cmp.Or(wrong, oneOf(query, "kind", problem.Kinds), oneOf(query, "sort", []problem.Order{problem.FirstSeen, problem.MostPlayers, problem.MostRecordings}))
}

func assignee(ctx context.Context, value string) (int64, *Error) {
	id, _ := strconv.ParseInt(value, 10, 64)
	switch me := team.VisitorOf(ctx).Person; {
	case value == "" || id > 0:
		return id, nil
	case value == Unassigned:
		return problem.Unassigned, nil
	case value == Mine && me != 0:
		return me, nil
	case value == Mine:
		return 0, &Error{"assignee", "A token has no problems of its own. Sign in as a person to see yours."}
	}
	return 0, &Error{"assignee", "An assignee is me, none or a person’s id."}
}
