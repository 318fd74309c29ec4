package viewer

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/debug/shrink"
	"github.com/tidemark-replay/tidemark/internal/debug/testgen"
	"github.com/tidemark-replay/tidemark/replay"
)

// goTest sends a recording as a test.
func (s *Section) goTest(w http.ResponseWriter, r *http.Request, found *subject) error {
	if err := r.ParseForm(); err != nil {
		return ui.Refuse(http.StatusBadRequest, "The address is malformed.")
	} else if found.isPageGame() {
		return pageGameTest(w, r, found)
	}
	right, err := readStated(r.Form)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	engines, added, err := s.enginesFor(ctx, &found.Start, r.FormValue("build"))
	if err != nil {
		return err
	}
	engines.OtherIsRight = r.FormValue("right") == "engine"

	c, err := shrink.Make(ctx, found.Recording, engines, right, r.FormValue("shrink") != "")
	if err == nil && added {
		err = c.Try(ctx, cmp.Or(engines.Own, engines.Other), "the recording’s own build")
	} else if err == nil {
		err = s.tryOnCurrent(ctx, c)
	}
	switch impossible, ok := errors.AsType[*shrink.ImpossibleError](err); {
	case ok:
		return &ui.FieldError{Field: impossible.Field, Message: ui.Sentence(impossible.Error()), Status: http.StatusUnprocessableEntity}
	case errors.Is(err, shrink.ErrNoFailure):
		return ui.Refuse(http.StatusUnprocessableEntity, "%s If a turn is wrong all the same, say what it should have done.", ui.Sentence(err.Error()))
	case ctx.Err() != nil:
		return ui.Refuse(http.StatusUnprocessableEntity, "That takes too long here. Download the recording and run “tidemark test” on it.")
	case err != nil:
		return ui.Refuse(http.StatusUnprocessableEntity, "%s", ui.Sentence(err.Error()))
	}
	test, err := testgen.Write(c, testgen.Options{Added: added})
	if err != nil {
		return err
	}
	sendTest(w, test, ui.Sentence(ui.Clip(c.Result, 300)))
	return nil
}

// sendTest sends a test as a download, with a sentence about it for the dialog to show.
func sendTest(w http.ResponseWriter, test testgen.File, about string) {
	ui.Attach(w, test.Name, "text/plain; charset=utf-8")
	w.Header().Set("X-Test-Result", url.PathEscape(about))
	_, _ = w.Write(test.Source) // fails only if the visitor has gone
}

func (s *Section) tryOnCurrent(ctx context.Context, c *shrink.Case) error {
	current, err := s.builds.Current(ctx)
	if err != nil {
		return err
	}
	return c.Try(ctx, current, "the current build")
}

// enginesFor returns a recording's own build and the one to compare it with, and
// whether its game is an added one.
func (s *Section) enginesFor(ctx context.Context, start *replay.Start, choice string) (engines shrink.Engines, added bool, err error) {
	if engines.Own, err = s.builds.Engine(ctx, start.Build); err != nil && !errors.Is(err, replay.ErrNoBuild) {
		return engines, false, err
	}
	if engines.Other, err = s.builds.Current(ctx); err != nil {
		return engines, false, err
	}
	added = replay.Describe(engines.Other, start.Game) == nil
	if choice, err = s.wholeName(ctx, choice); err != nil {
		return engines, false, err
	}
	if buildName.MatchString(choice) {
		if engines.Other, err = s.builds.Engine(ctx, choice); errors.Is(err, replay.ErrNoBuild) {
			err = errNoBuild
		}
	} else if added && engines.Own != nil {
		engines.Other = engines.Own
	}
	return engines, added, err
}

// readStated returns what the form says that a turn should have done. Its Turn is
// 0 if the form says nothing.
func readStated(form url.Values) (right replay.Claim, err error) {
	if landed := strings.TrimSpace(form.Get("landed")); landed != "" {
		if right.Landed, err = shrink.ParseLanding(landed); err != nil {
			return right, ui.Invalid("landed", "The place %v.", err)
		}
		right.Has |= replay.FieldLanded
	}
	numbers, err := readNumbers(form, "popped", "fallen", "turn")
	if err != nil {
		return right, err
	}
	if n := numbers["popped"]; n != unset {
		right.Popped, right.Has = int(n), right.Has|replay.FieldPopped
	}
	if n := numbers["fallen"]; n != unset {
		right.Fallen, right.Has = int(n), right.Has|replay.FieldFallen
	}
	if right.Has == 0 {
		return right, nil
	}
	right.Turn = int(numbers["turn"])
	if right.Turn < 1 {
		return right, ui.Invalid("turn", "Say which turn that is about, counting from 1.")
	}
	return right, nil
}

// testExpects says what the recording's test asks for. Whether it fails is known only once it
// has been made and run, since the current build may have a fix or a new fault.
func (v *view) testExpects() string {
	const stateIt = " To get one that fails, say what a turn should have done."
	switch result := v.own.result; {
	case result.Broken != nil:
		return "The test asks that the game does not break as it does here. Shrinking keeps only the inputs that matter."
	case result.Visible != nil:
		return "The test expects what the player saw, which the rerun does not give. Shrinking ends it at the first turn that differs."
	case result.Verdict == replay.Diverged:
		return "Only the state’s hash differs, and a test compares no hashes, so it does not catch that." + stateIt
	case len(v.errors) > 0:
		return "The page failed but the rules did not, and a test runs only the rules, so it does not catch that." + stateIt
	default:
		return "No check fails in this game, so the test expects every turn as it was recorded." + stateIt
	}
}
