package inbox

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

const reportsPerPage = 24

var listedStates = append(slices.Clone(problem.States), problem.Excess)

type reportsView struct {
	query url.Values
	state problem.State
	totals
	counts map[problem.State]int64
	list   []problem.Report
	older  problem.Cursor
}

func (p *Pages) reports(r *http.Request, query url.Values) (_ templ.Component, err error) {
	ctx, v := r.Context(), &reportsView{query: query, counts: map[problem.State]int64{}}
	environment := params.Environment(query)
	v.state = cmp.Or(problem.State(v.query.Get("state")), problem.Unread)
	if !slices.Contains(listedStates, v.state) {
		return nil, ui.Invalid("state", "A report is unread, read or handled.")
	}
	if v.list, v.older, err = p.inbox.Reports(ctx, environment, v.state, problem.Cursor(v.query.Get("from")), reportsPerPage); err != nil {
		return nil, at("from", err)
	}
	if v.totals, err = p.totals(ctx, problem.Filter{Environment: environment}); err != nil {
		return nil, err
	}
	for _, state := range listedStates {
		if v.counts[state], err = p.inbox.CountReports(ctx, environment, state); err != nil {
			return nil, err
		}
	}
	return reportsPage(v), nil
}

type reportView struct {
	problem.Report
	still *still
	// info describes the game, and may be nil.
	info *engine.Info
	need testNeed
	// own lists the problems of its recording, the one that it is joined to among
	// them, and others the rest that it could be joined to.
	own, others []problem.Problem
}

func (p *Pages) report(r *http.Request, _ url.Values) (_ templ.Component, err error) {
	ctx, v := r.Context(), &reportView{}
	if v.Report, err = p.inbox.Report(ctx, pathID(r)); err != nil {
		return nil, err
	}
	if v.own, err = p.inbox.OfRecording(ctx, v.Recording.Seq); err != nil {
		return nil, err
	}
	if v.others, err = p.inbox.List(ctx, problem.Filter{Environment: v.Recording.Environment}, problem.LastSeen, 0, 3*problem.MaxOpen); err != nil {
		return nil, err
	}
	v.others = slices.DeleteFunc(v.others, func(other problem.Problem) bool {
		return slices.ContainsFunc(v.own, func(own problem.Problem) bool { return own.ID == other.ID })
	})
	v.info, v.still = p.describe(ctx, &v.Recording), p.stillOf(ctx, exampleOf(&v.Report))
	v.need = p.testNeedOf(ctx, exampleOf(&v.Report), v.info)
	return reportPage(v), nil
}

// picture serves a player's bytes, so it lets no browser take them for anything but
// an image. It is not cached, so that a deleted player's picture is gone.
func (p *Pages) picture(w http.ResponseWriter, r *http.Request) error {
	picture, err := p.inbox.Picture(r.Context(), pathID(r))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", picture.Type)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; sandbox")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(picture.Data) // fails only if the visitor has gone
	return nil
}
