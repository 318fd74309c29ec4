package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == childArg {
		os.Exit(child(os.Args[2:]))
	}
	m.Run()
}

func TestFiguresAreMediansAndAMissingOneIsAnError(t *testing.T) {
	name := "BenchmarkTurn/50"
	if cores := runtime.GOMAXPROCS(0); cores > 1 {
		name += fmt.Sprint("-", cores)
	}
	f := readFigures("goos: linux\n" + name + " 9 30 ns/op 1.5 p95-ms\n" + name + " 9 10 ns/op\n" + name + " 9 20 ns/op\nPASS\n")
	if ns, ms := f.get("Turn/50 ns/op"), f.get("Turn/50 p95-ms"); ns != 20 || ms != 1.5 || f.err != nil {
		t.Errorf("got %v ns and %v ms, %v", ns, ms, f.err)
	}
	if f.get("Turn/50 B/op"); f.err == nil {
		t.Error("a figure that was never reported passed for 0")
	}
}

func TestTheTableSaysWhichRowsHold(t *testing.T) {
	for _, c := range []struct {
		target string
		got    result
		err    error
		ending string
		held   bool
	}{
		{"2x", result{"3x", true}, nil, "| 2x | 3x | yes |\n", true},
		{"2x", result{"1x", false}, nil, "| 2x | 1x | **no** |\n", false},
		{"2x", result{"3x", true}, errors.New("it broke"), "| 2x | not measured | **no** |\n", false},
		{noTarget, result{figures: "7"}, nil, "| none | 7 |  |\n", true},
	} {
		var out strings.Builder
		held := new(bench).report(t.Context(), &out, []row{{target: c.target,
			measure: func(*bench, context.Context) (result, error) { return c.got, c.err }}})
		if held != c.held || !strings.HasSuffix(out.String(), c.ending) {
			t.Errorf("got %v and\n%s\nwant %v and the ending %s", held, &out, c.held, c.ending)
		}
	}
}

// At these sizes the figures mean nothing, but each row checks its own work: that
// every game was verified, every page answered, and both heatmaps agree.
func TestTheRowsCanBeMeasured(t *testing.T) {
	testenv.Slow(t)
	if runtime.GOOS != "linux" {
		t.Skip("memory is read from /proc")
	}
	names := []string{"ingest", "pages", "heatmap", "size"}
	if testenv.Long() {
		names = append(names, "hex", "track", "cores", "memory", "stored", "released", "builds", "stored-ingest", "older", "report", "retention")
	}
	chosen, err := choose(names)
	if err != nil {
		t.Fatal(err)
	}
	b := bench{dir: t.TempDir(), scale: 0.001, histories: map[int]*history{}}
	for _, r := range chosen {
		if got, err := r.measure(&b, t.Context()); err != nil || got.figures == "" {
			t.Errorf("%s: %q, %v", r.name, got.figures, err)
		}
	}
}
