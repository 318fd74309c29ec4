package problem

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// hosted returns a game of a release that is hosted elsewhere, received so long from now.
func (w *world) hosted(release string, fromNow time.Duration) *replay.Recording {
	r := on(release, w.play(sound))
	r.Start.Received = time.Now().Add(fromNow)
	return r
}

func (w *world) hostedNames() (names []string) {
	for _, release := range must(store.HostedReleases(w.tb.Context(), w.store.Reader(), store.Production, "")) {
		names = append(names, release.Name)
	}
	return names
}

func oops(r *replay.Recording) *replay.Recording { return withError(r, "script", "oops") }

func TestALaterHostedReleaseReopens(t *testing.T) {
	w := newWorld(t)
	w.add(w.hosted("beta", -2*time.Hour), oops(w.hosted("1.0.0", -time.Hour)), w.play(sound), w.hosted(DemoRelease, 0))
	check(w.SetStatus(t.Context(), Resolved, 1))
	w.add(oops(w.hosted("1.0.0", time.Minute)), oops(w.hosted("beta", time.Minute)), oops(w.hosted("0.9.12", time.Minute)))
	w.reindex()
	equal(t, "after old tabs", w.onlyProblem().Status, Resolved)

	w.add(oops(w.hosted("1.0.1", time.Hour)))
	equal(t, "history", w.column(`SELECT status || ': ' || body FROM problem_notes ORDER BY id`),
		[]string{"resolved: The next release has the fix.", "open: It came back in release 1.0.1."})
	equal(t, "outbox", w.outbox(), []string{"1 problem.new", "1 problem.reopened"})
	equal(t, "releases", w.hostedNames(), []string{"1.0.1", "0.9.12", "1.0.0", "beta"})

	check(w.SetStatus(t.Context(), Resolved, 1))
	w.reindex()
	equal(t, "resolved again, then reindexed", w.onlyProblem().Status, Resolved)
}

func TestResolvingInAHostedReleaseThatIsOut(t *testing.T) {
	w := newWorld(t)
	w.add(oops(w.hosted("1.0.0", -2*time.Hour)), w.hosted("1.0.1", -time.Hour))
	w.release("r2")
	equal(t, "on offer", must(w.Fix(t.Context(), 1)), Fix{Candidate: "1.0.1"})
	refused(t, w.ResolveIn(t.Context(), 1, "1.0.0"), "has been seen in it")
	check(w.ResolveIn(t.Context(), 1, "1.0.1"))
	equal(t, "the fix", must(w.Fix(t.Context(), 1)).Release, "1.0.1")
	w.add(oops(w.hosted("1.0.0", 0)))
	equal(t, "on the release before", w.onlyProblem().Status, Resolved)
	w.add(oops(w.hosted("1.0.1", 0)))
	equal(t, "on that release", w.onlyProblem().Status, Open)
}

// addFrom is [world.add] for a client at an address.
func (w *world) addFrom(address string, recordings ...*replay.Recording) {
	for _, r := range recordings {
		must(w.store.Append(w.tb.Context(), store.Upload{Recording: r, Client: address, Charge: func(int) error { return nil }}))
	}
	w.drain()
}

func TestInventedReleasesAreBoundedAndDisplaceNoneInUse(t *testing.T) {
	w := newWorld(t)
	w.addFrom("192.0.2.1", oops(w.hosted("1.0.0", -time.Hour)), w.hosted("beta", -time.Hour))
	w.addFrom("192.0.2.2", w.hosted("1.0.0", -time.Hour))
	check(w.SetStatus(t.Context(), Resolved, 1))
	flood := func(client, names int) {
		var games []*replay.Recording
		for i := range 2 * names {
			games = append(games, w.hosted(word(client)+word(i/2), time.Second))
		}
		w.addFrom(fmt.Sprint("198.51.100.", client), games...)
	}
	flood(0, store.MaxHostedReleases+1)
	equal(t, "after one client's flood", w.hostedNames()[store.MaxOwnReleases:], []string{"beta", "1.0.0"})
	for client := range store.MaxHostedReleases / store.MaxOwnReleases {
		flood(client+1, store.MaxOwnReleases)
	}
	equal(t, "after those of several", w.hostedNames()[store.MaxHostedReleases:], []string{"1.0.0"})

	w.addFrom("192.0.2.1", oops(w.hosted("1.0.0", time.Minute)))
	equal(t, "on the old release", w.onlyProblem().Status, Resolved)
	w.addFrom("192.0.2.1", oops(w.hosted("1.0.1", time.Hour)))
	equal(t, "on a new one", w.onlyProblem().Status, Open)
}

func TestAHostedReleasesNameGoesWithItsRecordings(t *testing.T) {
	w := newWorld(t)
	w.add(oops(w.play(sound)))
	check(w.SetStatus(t.Context(), Resolved, 1))
	first, second := oops(w.hosted("ana's own", time.Hour)), w.hosted("ana's own", time.Hour)
	w.add(first, second)
	must(w.maintenance.Delete(t.Context(), store.Filter{Player: second.Start.Player}, nil))
	equal(t, "with one left", w.hostedNames(), []string{"ana's own"})
	must(w.maintenance.Delete(t.Context(), store.Filter{Player: first.Start.Player}, nil))
	equal(t, "with none", w.hostedNames(), nil)
	equal(t, "history", w.column(`SELECT body FROM problem_notes WHERE status = 'open'`), []string{"It came back in a release hosted elsewhere."})
	equal(t, "tallies", w.column(`SELECT label FROM problem_tallies WHERE facet = 'release'`), []string{"r1"})
}
