package problem

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func (w *world) misscored() *replay.Recording {
	r := w.play(sound, 1, 2)
	r.Lines[3].Claim.Score += int64(w.games)
	return r
}

func TestOneCauseMakesOneProblemAndTwoMakeTwo(t *testing.T) {
	w := newWorld(t)
	var recordings []*replay.Recording
	for i := range 500 {
		// The panic's turn and the numbers in its message vary.
		r := w.play("panicky", append(slices.Repeat([]int64{1}, i%5), 7)...)
		r.Start.Player, r.Start.Client.Browser = fmt.Sprintf("%032x", i%120), []string{"Safari 19", "Chrome 141"}[min(i%5, 1)]
		recordings = append(recordings, r)
	}
	w.add(append(recordings, w.play("panicky", 1, 2))...)
	p := w.onlyProblem()
	equal(t, "the problem", p, Problem{
		ID: 1, Cause: Cause{Kind: Panic, Game: "panicky", Title: "The engine panicked: runtime error: index out of range [N] with length N"},
		Status: Open, Newest: 1, Recordings: 500, Players: 120, FirstSeen: recordings[0].Start.Received, LastSeen: recordings[499].Start.Received,
	})
	equal(t, "browsers", must(w.Tallies(t.Context(), p.ID, ByBrowser)), []Tally{{1, "Chrome 141", 400}, {1, "Safari 19", 100}})
	equal(t, "outbox", w.outbox(), []string{"1 problem.new"})

	w.add(w.misscored(), w.misscored())
	list := w.problems()
	equal(t, "problems", len(list), 2)
	equal(t, "the second", list[1].Cause, Cause{Kind: Divergence, Game: sound, Title: "The score differs from the rerun’s"})
	equal(t, "its evidence", w.examples(list[1].ID)[0].Evidence, Evidence{
		Turn: 2, Tick: 36, Sentence: "turn 2: the player's score was 539; the rerun's is 36",
		Differences: []replay.Difference{{Field: "score", Want: "539", Got: "36"}},
	})

	var ids []string
	for from := Cursor(""); ; {
		page, older, err := w.Examples(t.Context(), p.ID, from, 70)
		check(err)
		for _, e := range page {
			ids = append(ids, e.Recording.ID)
		}
		if from = older; from == "" {
			break
		}
	}
	slices.Reverse(ids)
	equal(t, "the pages hold each recording once, in order", slices.EqualFunc(ids, recordings, func(id string, r *replay.Recording) bool { return id == r.Start.ID }), true)
}

func TestTheClientAndTheRerunTellOfOneProblem(t *testing.T) {
	for _, c := range []struct{ game, kind, message string }{
		{"leaky", "invariant", "watertight: the bucket leaks"},
		{"panicky", "panic", "runtime error: index out of range [10] with length 0"},
	} {
		w := newWorld(t)
		// In the second game the rerun finds nothing, and in the third the client.
		w.add(withError(w.play(c.game, 7), c.kind, c.message), withError(w.play(c.game, 1), c.kind, c.message), w.play(c.game, 7))
		var witnesses []string
		for _, e := range w.examples(w.onlyProblem().ID) {
			witnesses = append(witnesses, fmt.Sprint(e.Source, e.Errors))
		}
		equal(t, c.kind, witnesses, []string{"rerun0", "client1", "rerun1"})
	}
	w := newWorld(t)
	w.add(withError(w.play("panicky", 7), "panic", "RuntimeError: unreachable"))
	equal(t, "a trap in the browser's words", w.onlyProblem().Recordings, 1)
}

func TestARecordingThatCannotBeRunStillTellsOfItsErrors(t *testing.T) {
	w := newWorld(t)
	r := withReport(withError(w.play(sound), "load", "this browser has no WebAssembly"), "blank page")
	r.Start.Game, r.Start.Build = "unheard-of", strings.Repeat("a", 64)
	w.add(r)
	equal(t, "cause", w.onlyProblem().Cause, Cause{Kind: Load, Title: "this browser has no WebAssembly"})
	equal(t, "reports", len(w.reports(Unread)), 1)
}

func TestSandboxesAndDemos(t *testing.T) {
	w := newWorld(t)
	w.add(on(DemoRelease, w.play("leaky", 7)))
	equal(t, "demo", w.onlyProblem().Demo, true)
	equal(t, "outbox", w.outbox(), nil)

	r := w.play("leaky", 7)
	r.Start.Sandbox = "lab"
	w.add(r)
	p := w.onlyProblem()
	equal(t, "recordings, players and demo", fmt.Sprint(p.Recordings, p.Players, p.Demo), "2 1 false")
	equal(t, "outbox", w.outbox(), []string{"1 problem.new"})
}

func TestTrendsCountEachPeriod(t *testing.T) {
	w := newWorld(t)
	now := time.Date(2026, 3, 29, 1, 30, 0, 0, time.UTC)
	for _, hours := range []time.Duration{0, 1, 1, 2, 49, 50, -30} {
		r := w.play("leaky", 7)
		r.Start.Received = now.Add(-hours * time.Hour)
		w.add(r)
	}
	for period, want := range map[Period][]int64{Hours: {1, 2, 1}, Days: {1, 1, 3}} {
		var got []int64
		for _, bar := range must(w.Trends(t.Context(), []int64{1}, period, 3, now))[1] {
			got = append(got, bar.Recordings)
		}
		equal(t, string(period.facet), got, want)
	}
}

// figures lists all that is counted, by title rather than by id.
func (w *world) figures() []string {
	return w.column(`
		SELECT title || ' ' || recordings || ' ' || demos || ' ' || players || ' ' || first_seen || ' ' || last_seen FROM problems
		UNION ALL SELECT COALESCE(title, 'orphan') || ' ' || facet || ' ' || label || ' ' || t.recordings FROM problem_tallies t LEFT JOIN problems ON id = problem
		UNION ALL SELECT COALESCE(title, 'orphan') || ' ' || player || ' ' || t.recordings FROM problem_players t LEFT JOIN problems ON id = problem
		UNION ALL SELECT COALESCE(title, 'orphan') || ' ' || seen || ' ' || evidence FROM occurrences LEFT JOIN problems ON id = problem
		UNION ALL SELECT body FROM reports ORDER BY 1`)
}

func TestCountsDependOnlyOnTheRecordingsThatAreLeft(t *testing.T) {
	for seed := range uint64(3) {
		w, dice := newWorld(t), rand.New(rand.NewPCG(seed, 0))
		var all []*replay.Recording
		for range 30 {
			r := w.play([]string{sound, "leaky", "panicky"}[dice.IntN(3)], 1, 6+dice.Int64N(2))
			// A divergence that comes first gives way to a break as the recording grows.
			r.Lines[1].Claim.Score += dice.Int64N(2)
			r.Start.Player, r.Start.Release = fmt.Sprintf("%032x", dice.IntN(6)), []string{"r1", DemoRelease}[dice.IntN(2)]
			for range dice.IntN(3) {
				withReport(withError(r, "script", word(dice.IntN(4))), word(dice.IntN(100)))
			}
			all = append(all, r)
		}
		for lines := 1; lines < 10; lines++ {
			var grown []*replay.Recording
			for _, r := range all {
				grown = append(grown, &replay.Recording{Start: r.Start, Lines: r.Lines[:min(lines, len(r.Lines))]})
			}
			w.add(grown...)
		}
		gone := all[0].Start.Player
		must(w.maintenance.Delete(t.Context(), store.Filter{Player: gone}, nil))

		fresh := newWorld(t)
		fresh.add(slices.DeleteFunc(all, func(r *replay.Recording) bool { return r.Start.Player == gone })...)
		want := fresh.figures()
		if len(fresh.problems()) < 5 {
			t.Fatalf("seed %d makes too few problems to test anything", seed)
		}
		equal(t, fmt.Sprint("seed ", seed), w.figures(), want)
		w.reindex()
		equal(t, fmt.Sprint("after a reindex, seed ", seed), w.figures(), want)

		must(w.maintenance.Delete(t.Context(), store.Filter{}, nil))
		equal(t, "with no recording left", append(w.figures(), w.outbox()...), nil)
	}
}

func TestInventedTextIsBounded(t *testing.T) {
	w := newWorld(t)
	var flood []*replay.Recording
	for i := range maxLabels + 20 {
		r := w.play(sound)
		r.Start.Client.Browser, r.Start.Release = word(i), word(i)
		for j := range maxCauses + 2 {
			withError(r, "script", word(i*20+j))
		}
		flood = append(flood, r)
	}
	for range maxReports + 5 {
		withReport(flood[0], "again")
	}
	w.add(flood...)
	full := MaxOpen / maxCauses
	list := w.problems()
	equal(t, "problems", len(list), MaxOpen+1)
	equal(t, "notices", len(w.outbox()), MaxOpen+1)
	equal(t, "reports", len(w.reports(Unread)), maxReports)
	equal(t, "the largest", list[0].Cause, Cause{Kind: Overflow, Title: overflow.Title})
	equal(t, "its recordings", list[0].Recordings, int64(len(flood)-full))

	more := withError(w.play(sound), "script", "one more")
	more.Start.Client.Browser = "one more"
	w.add(more, w.play("leaky", 7))
	equal(t, "a rerun's finding still has room", len(must(w.List(t.Context(), Filter{Kind: Invariant}, LastSeen, 0, 9))), 1)
	for facet, want := range map[Facet]string{ByBrowser: OtherLabel, ByRelease: "r1"} {
		tallies := must(w.Tallies(t.Context(), list[0].ID, facet))
		if len(tallies) != maxLabels+1 || !slices.Contains(tallies, Tally{list[0].ID, want, 1}) {
			t.Errorf("want %d labels and %q, got %v", maxLabels, want, tallies)
		}
	}

	check(w.SetStatus(t.Context(), Ignored, list[1].ID))
	w.add(withError(w.play(sound), "script", "room again"))
	equal(t, "ignoring one makes room", len(must(w.List(t.Context(), Filter{Text: "room again"}, LastSeen, 0, 9))), 1)
}

func TestAClientsPanicIsAnnouncedOnlyOnceARerunHasLeftItStanding(t *testing.T) {
	for game, want := range map[string]Source{"panicky": FromRerun, sound: FromClient} {
		w := newWorld(t)
		recording := withError(w.play(game, 1, 7), "panic", "unreachable")
		check(must(w.store.Append(t.Context(), store.Upload{Recording: recording}))[0].Refusal)
		check((&Filer{Store: w.store}).Drain(t.Context()))
		equal(t, "the kind before the rerun", w.onlyProblem().Kind, Panic)
		equal(t, "the notices before the rerun", w.outbox(), nil)

		w.drain()
		p := w.onlyProblem()
		equal(t, "the source", w.examples(p.ID)[0].Source, want)
		equal(t, "the notices", w.outbox(), []string{fmt.Sprint(p.ID, " ", "problem.new")})
	}
}
