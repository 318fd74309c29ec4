package problem

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/maintenance"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/internal/verifier"
	"github.com/tidemark-replay/tidemark/replay"
)

// A world is a real database and verifier. Its games are the toy, named for its faults.
type world struct {
	*Inbox
	tb          testing.TB
	path        string
	builds      *replay.Builds
	verifier    *verifier.Verifier
	maintenance *maintenance.Maintenance
	games       int
}

const sound = "sound"

func newWorld(tb testing.TB) *world {
	tb.Helper()
	var games []*engine.Definition
	for name, fault := range map[string]toygame.Fault{sound: toygame.Sound, "leaky": toygame.BreaksInvariant, "panicky": toygame.Panics} {
		game := toygame.Definition(fault)
		game.Name = name
		games = append(games, game)
	}
	w := &world{tb: tb, path: dbtest.New(tb), builds: &replay.Builds{Module: []byte("toy"), Native: replay.Native(games...)}}
	w.Inbox = NewInbox(w.open())
	w.verifier = verifier.New(verifier.Config{Store: w.store, Builds: w.builds, Derivers: []verifier.Deriver{Deriver{}}})
	w.maintenance = maintenance.New(w.store, w.verifier, Deriver{})
	must(w.store.AddBuild(tb.Context(), w.builds.Module, nil, store.Origin{}))
	w.release("r1")
	return w
}

func (w *world) open() *store.Store {
	s := must(store.Open(w.tb.Context(), w.path))
	w.tb.Cleanup(func() { s.Close() })
	return s
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (w *world) release(name string) {
	check(w.store.AddRelease(w.tb.Context(), name, w.builds.CurrentID(), store.Origin{}))
}

// play returns a new player's game, in which these weights are dropped. A 7 sets off
// the game's fault.
func (w *world) play(game string, weights ...int64) *replay.Recording {
	w.games++
	recorder := must(replay.NewRecorder(w.tb.Context(), w.builds.Native, replay.Start{
		ID: fmt.Sprintf("%032x", w.games), Player: fmt.Sprintf("%032x", w.games), Game: game, Seed: uint64(w.games),
		Build: w.builds.CurrentID(), Release: "r1", Client: replay.Client{Browser: "Firefox 140", Device: "phone"},
		Received: time.Date(2026, 3, 1, 12, 0, w.games, 0, time.UTC),
	}, replay.Options{}))
	for _, weight := range weights {
		check(recorder.Input(engine.Input{Action: "drop", Args: []int64{weight}}))
		check(recorder.Advance(recorder.Status().Tick + 20 + int64(w.games%7)))
	}
	recording, _, err := recorder.Finish()
	check(err)
	return recording
}

// withLine adds a line with some fields, just before the end.
func withLine(r *replay.Recording, kind replay.LineType, fields map[string]any) *replay.Recording {
	end := r.Lines[len(r.Lines)-1]
	fields["type"], fields["n"], fields["tick"] = kind, end.N, end.Tick
	r.Lines[len(r.Lines)-1] = replay.Line{Type: kind, N: end.N, Tick: end.Tick, Raw: string(must(json.Marshal(fields)))}
	end.N++
	r.Lines = append(r.Lines, end)
	return r
}

func withError(r *replay.Recording, kind, message string) *replay.Recording {
	return withLine(r, replay.ErrorLine, map[string]any{"kind": kind, "message": message})
}

func withReport(r *replay.Recording, text string) *replay.Recording {
	return withLine(r, replay.ReportLine, map[string]any{"text": text})
}

func on(release string, r *replay.Recording) *replay.Recording {
	r.Start.Release = release
	return r
}

// add stores recordings and reruns them.
func (w *world) add(recordings ...*replay.Recording) {
	var uploads []store.Upload
	for _, r := range recordings {
		uploads = append(uploads, store.Upload{Recording: r})
	}
	for _, receipt := range must(w.store.Append(w.tb.Context(), uploads...)) {
		check(receipt.Refusal)
	}
	w.drain()
}

// drain does the queued work in the order in which a server usually gets to it.
func (w *world) drain() {
	filer := &Filer{Store: w.store}
	check(filer.Drain(w.tb.Context()))
	check(w.verifier.Drain(w.tb.Context(), nil))
	check(filer.Drain(w.tb.Context()))
}

func (w *world) reindex() {
	check(w.maintenance.Reindex(w.tb.Context()))
	w.drain()
}

func (w *world) problems() []Problem {
	return must(w.List(w.tb.Context(), Filter{}, MostRecordings, 0, 1000))
}

func (w *world) onlyProblem() Problem {
	w.tb.Helper()
	list := w.problems()
	if len(list) != 1 {
		w.tb.Fatalf("want one problem, got %+v", list)
	}
	return list[0]
}

func (w *world) examples(id int64) []Example {
	examples, _, err := w.Examples(w.tb.Context(), id, "", 1000)
	check(err)
	return examples
}

func (w *world) reports(state State) []Report {
	reports, _, err := w.Reports(w.tb.Context(), "", state, "", 1000)
	check(err)
	return reports
}

// column returns a query's one column.
func (w *world) column(query string) []string {
	return must(store.Collect(w.tb.Context(), w.store.Reader(), store.ScanOne[string], query))
}

func (w *world) outbox() []string {
	return w.column(`SELECT problem || ' ' || event FROM webhook_outbox ORDER BY problem, event`)
}

func (w *world) exec(statement string, args ...any) {
	check(w.store.Write(w.tb.Context(), func(tx *store.Tx) error { return each(w.tb.Context(), tx, []string{statement}, args...) }))
}

// word returns a different word, with no digit, for each number.
func word(n int) string {
	return string([]rune{'g' + rune(n/400), 'g' + rune(n/20%20), 'g' + rune(n%20)})
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		tb.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// otherBuild stores a second build, for games to name.
func (w *world) otherBuild() *replay.Builds {
	other := &replay.Builds{Module: []byte("another toy"), Native: w.builds.Native}
	must(w.store.AddBuild(w.tb.Context(), other.Module, nil, store.Origin{}))
	return other
}

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, ".")
}
