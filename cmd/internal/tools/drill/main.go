// Command drill shows that Tidemark takes a real fault from players' games to a
// failing test. It plants each fault of testdata/faults in a build of its own, has
// bots play that build and upload, and then does what a developer would, with the
// sound program. Each fault of testdata/hidden is one that bots do not meet, and
// "tidemark hunt" must find. It prints tables, and fails if any step falls short.
//
// Run it from the repository's root. Arguments choose faults by number:
//
//	go run ./cmd/internal/tools/drill
//	go run ./cmd/internal/tools/drill 5 9
//	go run ./cmd/internal/tools/drill -bot-games 10000 21
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"text/tabwriter"
)

const (
	// mostInputs is what the median shrunk script of each fault may have.
	mostInputs = 5
	// mostPercentKept is how many of its pieces the median shrunk board of all faults may keep.
	mostPercentKept = 25
)

func main() {
	botGames := flag.Int("bot-games", 150, "how many games the bots play with each hidden fault")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, flag.Args(), *botGames)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "drill:", err)
		os.Exit(1)
	}
}

// chosenFaults reads those of a folder that have some numbers, or all if none is given.
func chosenFaults(folder string, chosen []string) ([]fault, error) {
	faults, err := readFaults(filepath.Join("cmd", "internal", "tools", "drill", "testdata", folder))
	return slices.DeleteFunc(faults, func(f fault) bool { return len(chosen) > 0 && !slices.Contains(chosen, strconv.Itoa(f.number)) }), err
}

func run(ctx context.Context, chosen []string, botGames int) error {
	faults, err := chosenFaults("faults", chosen)
	hidden, hiddenErr := chosenFaults("hidden", chosen)
	if err := errors.Join(err, hiddenErr); err != nil {
		return err
	} else if len(faults)+len(hidden) == 0 {
		return errors.New("there is no such fault; run the drill from the repository's root")
	}
	dir, err := os.MkdirTemp("", "tidemark-drill")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	sound, err := buildProgram(ctx, dir, nil)
	if err != nil {
		return err
	}

	var failures error
	attempt := func(f fault, run func(context.Context) error) {
		fmt.Fprintf(os.Stderr, "fault %d: %s\n", f.number, f.about)
		if err := run(ctx); err != nil {
			failures = errors.Join(failures, fmt.Errorf("fault %d: %w", f.number, err))
		}
	}
	runs, hiddenRuns := make([]*faultRun, len(faults)), make([]*hiddenRun, len(hidden))
	for i, f := range faults {
		runs[i] = &faultRun{fault: f, dir: filepath.Join(dir, f.name), sound: sound}
		attempt(f, runs[i].run)
	}
	for i, f := range hidden {
		hiddenRuns[i] = &hiddenRun{fault: f, dir: filepath.Join(dir, f.name), sound: sound, botGames: botGames}
		attempt(f, hiddenRuns[i].run)
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	failures = errors.Join(failures, printFaultRuns(os.Stdout, runs), printHiddenRuns(os.Stdout, hiddenRuns))
	kept := percentKept(runs)
	fmt.Printf("\nThe median shrunk board keeps %d%% of its pieces.\n", kept)
	if kept > mostPercentKept && len(chosen) == 0 {
		failures = errors.Join(failures, fmt.Errorf("the median shrunk board keeps more than %d%% of its pieces", mostPercentKept))
	}
	return failures
}

// percentKept is the median over all games that were shrunk, rounded up.
func percentKept(runs []*faultRun) int {
	var shrunk []catch
	for _, t := range runs {
		shrunk = append(shrunk, slices.DeleteFunc(slices.Clone(t.caught), func(c catch) bool { return c.playedPieces == 0 })...)
	}
	return median(shrunk, func(c catch) int { return (100*c.shrunkPieces + c.playedPieces - 1) / c.playedPieces })
}

func printFaultRuns(w io.Writer, runs []*faultRun) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nfault\tgames caught\tby\tinputs\tshrunk\tpieces\tshrunk\tfail if faulty\tpass if sound\tdiagnosis of the first")
	for _, t := range runs {
		var first catch
		if len(t.caught) > 0 {
			first = t.caught[0]
		}
		fmt.Fprintf(table, "%2d %s\t%d of %d\t%s\t%6d\t%6d\t%6d\t%6d\t%d of %d\t%d of %d\t%s\n", t.number, t.name, len(t.caught), gamesPlayed, first.by,
			median(t.caught, func(c catch) int { return c.playedInputs }), median(t.caught, shrunkInputs),
			median(t.caught, func(c catch) int { return c.playedPieces }), median(t.caught, func(c catch) int { return c.shrunkPieces }),
			t.failIfFaulty, len(t.tests), t.passIfSound, len(t.tests), first.diagnosis)
	}
	return table.Flush()
}
