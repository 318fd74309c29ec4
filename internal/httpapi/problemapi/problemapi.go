// Package problemapi owns the JSON routes that list problems and change their status.
package problemapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Routes adds the API to a router that has checked the role.
func Routes(r chi.Router, db *store.Store) {
	a := &api{problem.NewInbox(db), team.Team{Store: db}}
	handle := func(method, path string, answer func(*http.Request) (any, error)) {
		r.MethodFunc(method, path, func(w http.ResponseWriter, r *http.Request) {
			const maxBodyBytes = 16 << 10
			r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
			value, err := answer(r)
			_, wrong := errors.AsType[*params.Error](err)
			switch _, refused := errors.AsType[problem.Refusal](err); {
			case wrong || refused:
				reply.Refuse(w, http.StatusBadRequest, err.Error())
			case errors.Is(err, store.ErrNotFound):
				reply.Refuse(w, http.StatusNotFound, "there is no problem with that id")
			case err != nil:
				reply.Fail(w, r, err)
			default:
				reply.JSON(w, http.StatusOK, value)
			}
		})
	}
	handle(http.MethodGet, "/api/v1/problems", a.list)
	handle(http.MethodGet, "/api/v1/problems/{id}", a.get)
	handle(http.MethodPatch, "/api/v1/problems/{id}", a.change)
}

type api struct {
	inbox *problem.Inbox
	team  team.Team
}

type listed struct {
	ID          int64          `json:"id"`
	Title       string         `json:"title"`
	Kind        problem.Kind   `json:"kind"`
	Game        string         `json:"game"`
	Location    string         `json:"place"`
	Environment string         `json:"environment"`
	Status      problem.Status `json:"status"`
	Reopened    bool           `json:"reopened"`
	Assignee    *person        `json:"assignee"`
	Recordings  int64          `json:"recordings"`
	Players     int64          `json:"players"`
	FirstSeen   time.Time      `json:"first_seen,omitzero"`
	LastSeen    time.Time      `json:"last_seen,omitzero"`
	// Examples has the ids of its newest recordings. A list leaves it out.
	Examples []string `json:"examples,omitzero"`
}

type person struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

func listedOf(p *problem.Problem, people []team.Person) listed {
	l := listed{p.ID, p.Title, p.Kind, p.Game, p.Location, p.EnvironmentName(), p.Status, p.Reopened, nil, p.Recordings, p.Players, p.FirstSeen, p.LastSeen, nil}
	if i := slices.IndexFunc(people, func(one team.Person) bool { return one.ID == p.Assignee }); i >= 0 {
		l.Assignee = &person{people[i].ID, people[i].Name}
	}
	return l
}

func (a *api) list(r *http.Request) (any, error) {
	ctx, query := r.Context(), r.URL.Query()
	asked, wrong := params.ReadProblems(ctx, query)
	limit, wrongLimit := params.Limit(query)
	if wrong = cmp.Or(wrong, wrongLimit); wrong != nil {
		return nil, wrong
	}
	found, err := a.inbox.List(ctx, asked.Filter, asked.Order, (asked.Page-1)*limit, limit+1)
	if err != nil {
		return nil, err
	}
	var nextPage string
	if len(found) > limit {
		found, nextPage = found[:limit], strconv.Itoa(asked.Page+1)
	}
	people, err := a.team.People(ctx)
	problems := make([]listed, len(found))
	for i := range found {
		problems[i] = listedOf(&found[i], people)
	}
	return map[string]any{"problems": problems, "next": params.Next(query, "page", nextPage)}, err
}

// idOf returns 0, which no problem has, for a path with no number.
func idOf(r *http.Request) int64 {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64)
	return id
}

func (a *api) get(r *http.Request) (any, error) {
	const examplesListed = 10
	p, err := a.inbox.Problem(r.Context(), idOf(r))
	if err != nil {
		return nil, err
	}
	people, peopleErr := a.team.People(r.Context())
	examples, _, err := a.inbox.Examples(r.Context(), p.ID, "", examplesListed)
	l := listedOf(&p, people)
	l.Examples = make([]string, len(examples))
	for i := range examples {
		l.Examples[i] = examples[i].Recording.ID
	}
	return l, errors.Join(peopleErr, err)
}

func (a *api) change(r *http.Request) (_ any, err error) {
	var body struct{ Status, Release string }
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&body); err != nil {
		return nil, problem.Refusal(`the body must be JSON such as {"status": "resolved"}: ` + err.Error())
	}
	switch status := problem.Status(strings.ToLower(strings.TrimSpace(body.Status))); {
	case body.Release == "":
		err = a.inbox.SetStatus(r.Context(), status, idOf(r))
	case status == problem.Resolved:
		err = a.inbox.ResolveIn(r.Context(), idOf(r), body.Release)
	default:
		err = problem.Refusal(`"release" names the one that has the fix, so it goes only with the status "resolved"`)
	}
	if err != nil {
		return nil, err
	}
	return a.get(r)
}
