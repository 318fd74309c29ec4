package problem

import (
	"errors"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/store"
)

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[Refusal](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("want a refusal that says %q, got %v", want, err)
	}
}

func TestOnlyAReleaseWithTheFixReopens(t *testing.T) {
	w := newWorld(t)
	w.add(w.play("leaky", 7))
	w.release("r2")
	check(w.SetStatus(t.Context(), Resolved, 1))
	w.release("r3")
	w.add(on("r1", w.play("leaky", 7)), on("r2", w.play("leaky", 7)), on("invented", w.play("leaky", 7)), on("", w.play("leaky", 7)), on("r3", w.play("leaky", 1)))
	w.reindex()
	equal(t, "after old tabs", w.onlyProblem().Status, Resolved)
	equal(t, "which are counted", w.onlyProblem().Recordings, 5)

	w.add(on("r3", w.play("leaky", 7)), on("r3", w.play("leaky", 7)))
	if p := w.onlyProblem(); p.Status != Open || !p.Reopened {
		t.Errorf("want it reopened, got %+v", p)
	}
	equal(t, "outbox", w.outbox(), []string{"1 problem.new", "1 problem.reopened"})
	equal(t, "history", w.column(`SELECT status || ': ' || body FROM problem_notes ORDER BY id`),
		[]string{"resolved: The next release has the fix.", "open: It came back in release r3."})

	check(w.SetStatus(t.Context(), Resolved, 1))
	w.reindex()
	equal(t, "resolved again, then reindexed", w.onlyProblem().Status, Resolved)

	check(w.SetStatus(t.Context(), Ignored, 1))
	w.release("r4")
	w.add(on("r4", w.play("leaky", 7)))
	equal(t, "ignored", w.onlyProblem().Status, Ignored)
}

func TestResolvingInAReleaseThatIsOut(t *testing.T) {
	w := newWorld(t)
	w.add(w.play("leaky", 7))
	w.release("r2")
	refused(t, w.ResolveIn(t.Context(), 1, "r1"), "has been seen in it")
	refused(t, w.ResolveIn(t.Context(), 1, "r9"), "no release is named")
	check(w.ResolveIn(t.Context(), 1, "r2"))
	w.add(w.play("leaky", 7))
	equal(t, "on the release before", w.onlyProblem().Status, Resolved)
	w.add(on("r2", w.play("leaky", 7)))
	equal(t, "on that release", w.onlyProblem().Status, Open)
}

func TestWithoutAKnownReleaseTheBuildDecides(t *testing.T) {
	for _, released := range []bool{false, true} {
		w := newWorld(t)
		w.add(withError(w.play(sound), "script", "oops"))
		check(w.SetStatus(t.Context(), Resolved, 1))
		w.exec(`UPDATE problems SET resolved = resolved - 1`) // so that what follows is later

		w.builds = w.otherBuild()
		if released {
			w.release("r2")
		}
		w.add(on("hosted elsewhere", withError(w.play(sound), "script", "oops")))
		equal(t, "status", w.onlyProblem().Status, Open)
	}
}

func TestAReindexKeepsWhatPeopleDid(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add(w.play("leaky", 7), withReport(w.play(sound, 1), "it leaks"), withReport(w.play(sound, 1), "too dark"), w.play("panicky", 7))
	leak, reports := must(w.List(ctx, Filter{Kind: Invariant}, LastSeen, 0, 1))[0].ID, w.reports(Unread)
	check(w.Join(ctx, reports[1].ID, leak))
	must(w.Start(ctx, reports[0].ID, "The board is too dark"))
	check(w.AddNote(ctx, leak, "see the seal"))
	check(w.SetStatus(ctx, Resolved, leak))
	w.exec(`DELETE FROM webhook_outbox`)

	problems, notes, handled := w.problems(), must(w.Notes(ctx, leak)), w.reports(Handled)
	equal(t, "problems, notes and reports", []int{len(problems), len(notes), len(handled)}, []int{3, 2, 2})
	w.reindex()
	equal(t, "problems", w.problems(), problems)
	equal(t, "notes", must(w.Notes(ctx, leak)), notes)
	equal(t, "reports", w.reports(Handled), handled)
	equal(t, "outbox", w.outbox(), nil)
}

func TestJoinedReportsCountOnce(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add(withReport(w.play("leaky", 7), "own"), withReport(withReport(w.play(sound, 1), "first"), "second"))
	reports := w.reports(Unread)
	second, first, own := reports[0].ID, reports[1].ID, reports[2].ID
	for i, step := range []struct{ report, problem, recordings int64 }{
		{own, 1, 1}, {first, 1, 2}, {first, 1, 2}, {second, 1, 2}, {first, 0, 2}, {second, 0, 1}, {own, 0, 1},
	} {
		check(w.Join(ctx, step.report, step.problem))
		if p := w.onlyProblem(); p.Recordings != step.recordings || p.Players != step.recordings {
			t.Errorf("step %d: want %d recordings and players, got %+v", i, step.recordings, p)
		}
	}
	equal(t, "the rerun's word stands", w.examples(1)[0].Source, FromRerun)

	started := must(w.Start(ctx, first, "Started"))
	equal(t, "starting twice", must(w.Start(ctx, first, "Started")), started)
	equal(t, "joining no problem", errors.Is(w.Join(ctx, first, 99), store.ErrNotFound), true)
	equal(t, "which changes nothing", must(w.Report(ctx, first)).Problem, started)
}

func TestBadChangesAreRefused(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	w.add(withReport(w.play("leaky", 7), "text"))
	refused(t, w.SetStatus(ctx, "closed", 1), "open, resolved or ignored")
	refused(t, w.SetState(ctx, "done", 1), "unread, read or handled")
	refused(t, w.AddNote(ctx, 1, " \n"), "empty")
	refused(t, w.AddNote(ctx, 1, strings.Repeat("é", MaxNoteRunes+1)), "4001 characters")
	_, err := w.Start(ctx, 1, "")
	refused(t, err, "empty")
	_, _, err = w.Examples(ctx, 1, "sideways", 1)
	refused(t, err, "not a place")

	equal(t, "one unknown id", errors.Is(w.SetStatus(ctx, Resolved, 1, 99), store.ErrNotFound), true)
	equal(t, "undoes the rest", w.onlyProblem().Status, Open)
	check(w.SetStatus(ctx, Ignored, 1))
	equal(t, "deleting history", errors.Is(w.DeleteNote(ctx, 1, must(w.Notes(ctx, 1))[0].ID), store.ErrNotFound), true)
}

func TestFiltersTakeTextLiterally(t *testing.T) {
	w := newWorld(t)
	w.add(withError(w.play(sound), "script", "Half is x% off!"), withError(w.play(sound), "script", "'; DROP TABLE problems; --"), on("r7", w.play("leaky", 7)))
	for _, c := range []struct {
		filter Filter
		want   int
	}{
		{Filter{Text: "%"}, 1}, {Filter{Text: "_"}, 0}, {Filter{Text: "OFF!"}, 1}, {Filter{Text: "'; drop"}, 1}, {Filter{Text: "\x00\xff"}, 0},
		{Filter{Kind: Script}, 2}, {Filter{Status: Ignored}, 0},
		{Filter{Having: map[Facet]string{ByRelease: "r7"}}, 1}, {Filter{Having: map[Facet]string{ByRelease: "r7", ByGame: sound}}, 0},
	} {
		if got := must(w.List(t.Context(), c.filter, "no such order", 0, 9)); len(got) != c.want {
			t.Errorf("%+v: want %d problems, got %+v", c.filter, c.want, got)
		}
	}
}
