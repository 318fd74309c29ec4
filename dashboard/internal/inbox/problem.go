package inbox

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

const (
	examplesPerPage = 10
	joinedPerPage   = 6
	// labelsShown is how many of a facet's labels show before it is unfolded.
	labelsShown = 4
)

type problemView struct {
	problem.Problem
	query url.Values

	examples      []problem.Example
	olderExamples problem.Cursor
	// shown is the example that is set out in full, or nil if there is none.
	shown *problem.Example
	still *still
	trace problem.Trace
	// info describes the game, and may be nil.
	info *engine.Info
	need testNeed
	// otherReports lists its recording's other reports that have text.
	otherReports []problem.Report

	reports      []problem.Report
	olderReports problem.Cursor
	notes        []problem.Note
	trends       []trend
	tallies      map[problem.Facet][]problem.Tally
	fix          problem.Fix
	people       people
}

func (p *Pages) problem(r *http.Request, query url.Values) (templ.Component, error) {
	v, err := p.loadProblem(r, query)
	return problemPage(v), err
}

func (p *Pages) loadProblem(r *http.Request, query url.Values) (_ *problemView, err error) {
	ctx, v := r.Context(), &problemView{query: query}
	if v.Problem, err = p.inbox.Problem(ctx, pathID(r)); err != nil {
		return nil, err
	}
	for _, load := range []func(context.Context, *problemView) error{p.loadExamples, p.loadFigures, p.loadHistory} {
		if err := load(ctx, v); err != nil {
			return nil, err
		}
	}
	return v, nil
}

func (p *Pages) loadExamples(ctx context.Context, v *problemView) (err error) {
	v.examples, v.olderExamples, err = p.inbox.Examples(ctx, v.ID, problem.Cursor(v.query.Get("examples")), examplesPerPage)
	if err != nil || len(v.examples) == 0 {
		return at("examples", err)
	}
	// By default, show the newest example that a rerun has confirmed.
	i := slices.IndexFunc(v.examples, func(e problem.Example) bool { return e.Recording.ID == v.query.Get("show") })
	if i < 0 {
		i = slices.IndexFunc(v.examples, func(e problem.Example) bool { return e.Source == problem.FromRerun })
	}
	v.shown = &v.examples[max(i, 0)]
	if v.Kind != problem.Load {
		v.info, v.still = p.describe(ctx, &v.shown.Recording), p.stillOf(ctx, v.shown)
		v.need = p.testNeedOf(ctx, v.shown, v.info)
	}
	if v.trace, err = p.inbox.Trace(ctx, v.shown); err != nil {
		return err
	}
	v.otherReports, err = p.inbox.ReportsOf(ctx, v.shown.Recording.Seq)
	v.otherReports = slices.DeleteFunc(v.otherReports, func(r problem.Report) bool {
		return r.Text == "" || v.shown.Source == problem.FromReport && r.Line == v.shown.Line
	})
	return err
}

func (p *Pages) loadFigures(ctx context.Context, v *problemView) (err error) {
	for _, span := range []struct {
		period problem.Period
		bars   int
	}{{problem.Hours, 24}, {problem.Days, 30}} {
		trends, err := p.inbox.Trends(ctx, []int64{v.ID}, span.period, span.bars, time.Now())
		if err != nil {
			return err
		}
		v.trends = append(v.trends, trend{span.period, trends[v.ID]})
	}
	v.tallies = map[problem.Facet][]problem.Tally{}
	for _, facet := range problem.Facets {
		if v.tallies[facet], err = p.inbox.Tallies(ctx, v.ID, facet); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pages) loadHistory(ctx context.Context, v *problemView) (err error) {
	if v.reports, v.olderReports, err = p.inbox.Joined(ctx, v.ID, problem.Cursor(v.query.Get("reports")), joinedPerPage); err != nil {
		return at("reports", err)
	}
	if v.notes, err = p.inbox.Notes(ctx, v.ID); err != nil {
		return err
	}
	if v.people, err = p.people(ctx); err != nil {
		return err
	}
	v.fix, err = p.inbox.Fix(ctx, v.ID)
	return err
}

// with returns this page's address with changes to its query.
func (v *problemView) with(ctx context.Context, changes ...string) string {
	return ui.Amend(ctx, problemPath(v.ID), v.query, changes...)
}

// pages returns the addresses for a [ui.Pager] through the list whose cursor has a name.
func pages(ctx context.Context, path string, query url.Values, name string, older problem.Cursor) (newestURL, olderURL string) {
	if query.Get(name) != "" {
		newestURL = ui.Amend(ctx, path, query, name, "")
	}
	if older != "" {
		olderURL = ui.Amend(ctx, path, query, name, string(older))
	}
	return newestURL, olderURL
}
