// Command bench measures Tidemark against its speed and size targets, and prints
// the table that docs/performance.md holds. It runs on Linux, inside the repository.
//
//	go run ./cmd/internal/tools/bench [flags] [ROW...]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

// A row is one line of the table.
type row struct {
	name, what, baseline, target string
	measure                      func(*bench, context.Context) (result, error)
}

// result is what a row measured.
type result struct {
	figures string
	holds   bool
}

// add notes one of several parts, all of which must hold.
func (r *result) add(holds bool, format string, args ...any) {
	if r.figures != "" {
		r.figures += "; "
	}
	r.figures, r.holds = r.figures+fmt.Sprintf(format, args...), r.holds && holds
}

// noTarget is the target of a row that is only reported.
const noTarget = "none"

// bench holds the settings, and what several rows share.
type bench struct {
	// dir is for the files of this run.
	dir string
	// scale multiplies the sizes and lengths of time.
	scale    float64
	postgres string
	profiles string

	games     []game
	histories map[int]*history
}

func main() {
	if len(os.Args) > 1 && os.Args[1] == childArg {
		os.Exit(child(os.Args[2:]))
	}
	log.SetFlags(0)
	b := bench{histories: map[int]*history{}}
	flag.Float64Var(&b.scale, "scale", 1, "multiply sizes and lengths of time by this, for a quick look")
	flag.StringVar(&b.postgres, "postgres", "", "run the rows that take uploads on the PostgreSQL server at this `URL`, in databases made for the run")
	flag.StringVar(&b.profiles, "profiles", "", "write a CPU profile of each process that is measured to this `folder`")
	flag.Usage = func() {
		log.Printf("usage: go run ./cmd/internal/tools/bench [flags] [ROW...]\nrows: %s", rowNames())
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err == nil && b.scale <= 0 {
		err = fmt.Errorf("-scale %v: expected a number above 0", b.scale)
	}
	if err == nil {
		b.dir, err = os.MkdirTemp("", "tidemark-bench-")
	}
	if err != nil {
		log.Print(err)
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	held := b.report(ctx, os.Stdout, chosen)
	stop()
	if err := os.RemoveAll(b.dir); err != nil {
		log.Print(err)
	}
	if !held {
		os.Exit(1)
	}
}

func rowNames() string {
	var names []string
	for _, r := range rows {
		names = append(names, r.name)
	}
	return strings.Join(names, ", ")
}

func choose(names []string) (chosen []row, _ error) {
	if len(names) == 0 {
		return rows, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q; there are %s", name, rowNames())
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

// report prints each row as soon as it is measured, and reports whether all hold.
// A row that fails says why, and the rest are still measured.
func (b *bench) report(ctx context.Context, out io.Writer, chosen []row) (held bool) {
	fmt.Fprintf(out, "%s\n\n| Row | What | Against | Target | Measured | Holds |\n|---|---|---|---|---|---|\n", b.machine())
	held = true
	for i := 0; i < len(chosen) && ctx.Err() == nil; i++ {
		r, began := chosen[i], time.Now()
		got, err := r.measure(b, ctx)
		holds := "yes"
		switch {
		case err != nil:
			log.Printf("%s: %v", r.name, err)
			got.figures, holds, held = "not measured", "**no**", false
		case r.target == noTarget:
			holds = ""
		case !got.holds:
			holds, held = "**no**", false
		}
		log.Printf("%s took %v", r.name, time.Since(began).Round(time.Second))
		fmt.Fprintf(out, "| `%s` | %s | %s | %s | %s | %s |\n", r.name, r.what, r.baseline, r.target, got.figures, holds)
	}
	return held && ctx.Err() == nil
}

// scaled returns a count at this run's scale.
func (b *bench) scaled(count int) int { return max(int(float64(count)*b.scale), 1) }

func (b *bench) scaledTime(length time.Duration) time.Duration {
	return time.Duration(b.scaled(int(length)))
}
