package viewer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/debug/until"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/observe"
	"github.com/tidemark-replay/tidemark/replay"
)

// runUntil answers with the frame at which a condition next or last holds, or with null.
func (s *Section) runUntil(w http.ResponseWriter, r *http.Request, found *subject) error {
	if err := r.ParseForm(); err != nil {
		return ui.Refuse(http.StatusBadRequest, "The address is malformed.")
	} else if found.isPageGame() {
		return ui.Refuse(http.StatusBadRequest, "A page game’s state is only in the browser.")
	}
	numbers, err := readNumbers(r.Form, "tick", "turn")
	if err != nil {
		return err
	}
	condition, err := observe.CompileCondition(r.FormValue("where"))
	if wrong, ok := errors.AsType[*expression.Error](err); ok {
		return ui.Invalid("where", "At character %d: %s", wrong.From+1, wrong.Error())
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	build := cmp.Or(r.FormValue("on"), found.Start.Build)
	if build != "" && !buildName.MatchString(build) {
		return errNoBuild
	}
	e, err := s.builds.Engine(ctx, build)
	if errors.Is(err, replay.ErrNoBuild) || errors.Is(err, replay.ErrBadModule) {
		return errNoBuild
	} else if err != nil {
		return err
	}
	search := until.Search{Engine: e, Recording: found.Recording, End: found.lastTick(), Condition: condition,
		From: until.Stop{Tick: max(numbers["tick"], 0), Turn: int(max(numbers["turn"], 0))}, Back: r.FormValue("back") != ""}
	stop, err := search.Find(ctx)
	switch {
	case expression.AsUnknown(err) != nil:
		return ui.Invalid("where", "It is unknown all the way, since %s.", ui.Clip(err.Error(), 200))
	case ctx.Err() != nil:
		return ui.Refuse(http.StatusUnprocessableEntity, "That takes too long. Start nearer, or ask about turns.")
	case err != nil:
		return ui.Refuse(http.StatusUnprocessableEntity, "%s", ui.Sentence(err.Error()))
	}
	w.Header().Set("Content-Type", "application/json")
	return json.NewEncoder(w).Encode(stop)
}
