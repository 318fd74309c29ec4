package inbox

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

const (
	problemsPerPage = 50
	sparklineDays   = 14
	reportsInInbox  = 6
)

// totals are the figures on the tabs.
type totals struct {
	problems map[problem.Status]int64
	unread   int64
	// environments lists those other than production that have recordings.
	environments []string
}

func (p *Pages) totals(ctx context.Context, filter problem.Filter) (t totals, err error) {
	if t.environments, err = p.store.Environments(ctx); err != nil {
		return t, err
	}
	if t.problems, err = p.inbox.Count(ctx, filter); err == nil {
		t.unread, err = p.inbox.CountReports(ctx, filter.Environment, problem.Unread)
	}
	return t, err
}

type listView struct {
	query    url.Values
	filter   problem.Filter
	filtered bool
	page     int
	totals
	list    []problem.Problem
	trends  map[int64][]problem.Bar
	reports []problem.Report
	// games names those that have recordings.
	games  []string
	people people
}

func readListQuery(ctx context.Context, query url.Values) (v listView, err error) {
	asked, wrong := params.ReadProblems(ctx, query)
	if wrong != nil {
		return v, ui.Invalid(wrong.Name, "%s", wrong.Message)
	}
	v.query, v.filter, v.page = query, asked.Filter, asked.Page
	v.filtered = v.filter.Kind != "" || v.filter.Text != "" || len(v.filter.Having) > 0 || v.filter.Assignee != 0
	return v, nil
}

func (p *Pages) list(r *http.Request, query url.Values) (templ.Component, error) {
	ctx := r.Context()
	v, err := readListQuery(ctx, query)
	if err != nil {
		return nil, err
	}
	if v.totals, err = p.totals(ctx, v.filter); err != nil {
		return nil, err
	}
	if v.list, err = p.inbox.List(ctx, v.filter, problem.Order(v.query.Get("sort")), (v.page-1)*problemsPerPage, problemsPerPage); err != nil {
		return nil, err
	}
	var ids []int64
	for _, listed := range v.list {
		ids = append(ids, listed.ID)
	}
	if v.trends, err = p.inbox.Trends(ctx, ids, problem.Days, sparklineDays, time.Now()); err != nil {
		return nil, err
	}
	if v.filter.Status == problem.Open && !v.filtered && v.page == 1 {
		if v.reports, _, err = p.inbox.Reports(ctx, v.filter.Environment, problem.Unread, "", reportsInInbox); err != nil {
			return nil, err
		}
	}
	if v.people, err = p.people(ctx); err != nil {
		return nil, err
	}
	v.games, err = p.store.Games(ctx)
	return listPage(&v), err
}

// pageURL returns the address of another page of the list, or "" if there is none.
func (v *listView) pageURL(ctx context.Context, page int) string {
	if page < 1 || page > v.page && int64(v.page*problemsPerPage) >= v.problems[v.filter.Status] {
		return ""
	}
	return ui.Amend(ctx, string(ui.Problems), v.query, "page", digits(page))
}

func (v *listView) assigneeOptions(ctx context.Context) []ui.Option {
	options := []ui.Option{{Label: "Anyone"}}
	if ui.SiteOf(ctx).Visitor.Person != 0 {
		options = append(options, ui.Option{Value: params.Mine, Label: "Mine"})
	}
	return v.people.options(append(options, ui.Option{Value: params.Unassigned, Label: "Nobody"})...)
}
