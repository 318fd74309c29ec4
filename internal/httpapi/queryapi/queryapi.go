// Package queryapi owns the route that answers a question as JSON.
package queryapi

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
)

// Routes adds GET /api/v1/query. It checks no token.
func Routes(r chi.Router, explorer *explore.Explorer) {
	r.Get("/api/v1/query", func(w http.ResponseWriter, r *http.Request) {
		found, err := ask(r, explorer)
		if err == nil {
			reply.JSON(w, http.StatusOK, found)
		} else {
			refuse(w, r, err)
		}
	})
}

// answer adds the rows behind one mark.
type answer struct {
	*explore.Answer
	List *explore.List `json:"list,omitempty"`
}

// The default wait is within the minute for which a proxy commonly waits.
const defaultWait, maxWaitSeconds = "50", 3600

func ask(r *http.Request, explorer *explore.Explorer) (*answer, error) {
	query := r.URL.Query()
	q, err := explore.ParseQuestion(query)
	if err != nil {
		return nil, err
	}
	seconds, err := strconv.ParseFloat(cmp.Or(query.Get("wait"), defaultWait), 64)
	if valid := err == nil && 0 < seconds && seconds <= maxWaitSeconds; !valid {
		return nil, &analytics.ParamError{Name: "wait", Value: query.Get("wait"), Want: "a number of seconds, up to " + strconv.Itoa(maxWaitSeconds)}
	}
	view, err := analytics.New(explorer.Store, explorer.Catalog).View(r.Context(), q.Selection, time.Now())
	if err != nil {
		return nil, err
	}
	q.Selection = view.Selection
	run, err := explorer.Prepare(r.Context(), q)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(seconds*float64(time.Second)))
	defer cancel()
	if err := run.Do(ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return nil, err
	}
	found, mark := &answer{Answer: run.Answer()}, query.Get("mark")
	if list, ok := found.Answer.List(cmp.Or(mark, explore.AllMark)); ok {
		found.List = &list
	} else if mark != "" && found.Progress.Complete {
		return nil, &analytics.ParamError{Name: "mark", Value: mark, Want: "the mark of one of the answer's figures"}
	}
	return found, nil
}

// wrongExpression is a refusal that says where the fault is.
type wrongExpression struct {
	Error      string `json:"error"`
	Parameter  string `json:"parameter"`
	Step       int    `json:"step,omitempty"`
	From       int    `json:"from"`
	To         int    `json:"to"`
	Suggestion string `json:"suggestion,omitempty"`
}

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	if e, ok := errors.AsType[*explore.ExpressionError](err); ok {
		reply.JSON(w, http.StatusBadRequest, wrongExpression{e.Error(), e.Param, e.Step, e.Cause.From, e.Cause.To, e.Cause.Suggestion})
	} else if explore.IsFaulty(err) {
		reply.Refuse(w, http.StatusBadRequest, err.Error())
	} else {
		reply.Fail(w, r, err)
	}
}
