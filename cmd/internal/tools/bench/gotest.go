package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine/games"
)

// These rows come from Go benchmarks, which stand beside the tests that they share
// their baselines with.

const (
	module  = "github.com/tidemark-replay/tidemark/"
	frameMS = 1000.0 / 60
)

// figures holds what Go benchmarks reported, by names such as "Turn/plain ns/op".
type figures struct {
	values map[string][]float64
	// err is why they did not run, or else the first figure that was missed.
	err error
}

func goBenchmarks(ctx context.Context, pkg, pattern string, flags ...string) *figures {
	cmd := exec.CommandContext(ctx, "go", append([]string{"test", module + pkg, "-run=^$", "-bench=^Benchmark(" + pattern + ")$"}, flags...)...)
	cmd.Env = append(os.Environ(), "CI=true") // so that a missing browser is a failure
	out, err := cmd.CombinedOutput()
	f := readFigures(string(out))
	if err != nil {
		f.err = fmt.Errorf("%s: %w\n%s", pkg, err, out)
	}
	return f
}

func readFigures(output string) *figures {
	f := &figures{values: map[string][]float64{}}
	for line := range strings.Lines(output) {
		words := strings.Fields(line)
		if len(words) < 4 || !strings.HasPrefix(line, "Benchmark") {
			continue
		}
		// The name ends with the number of cores, unless that is 1.
		name := strings.TrimSuffix(strings.TrimPrefix(words[0], "Benchmark"), fmt.Sprint("-", runtime.GOMAXPROCS(0)))
		for i := 2; i+1 < len(words); i += 2 {
			if value, err := strconv.ParseFloat(words[i], 64); err == nil {
				f.values[name+" "+words[i+1]] = append(f.values[name+" "+words[i+1]], value)
			}
		}
	}
	return f
}

// get returns a figure's median.
func (f *figures) get(name string) float64 {
	if len(f.values[name]) > 0 {
		return median(f.values[name])
	} else if f.err == nil {
		f.err = fmt.Errorf("the benchmarks reported no %q", name)
	}
	return 0
}

func (b *bench) microFlags() []string {
	return []string{"-count=5", fmt.Sprint("-benchtime=", b.scaledTime(200*time.Millisecond))}
}

func (b *bench) hex(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, "engine/internal/hex", "Turn", b.microFlags()...)
	plain, tuned, allocations := f.get("Turn/plain ns/op"), f.get("Turn/tuned ns/op"), f.get("Turn/tuned allocs/op")
	return result{fmt.Sprintf("**%.0fx**: %.0f ns against %.0f ns; %.0f allocations", plain/tuned, tuned, plain, allocations),
		plain >= 50*tuned && allocations == 0}, f.err
}

func (b *bench) track(ctx context.Context) (result, error) {
	const same = 1.25
	r := result{holds: true}
	for _, game := range []string{"chimpchain", "rail"} {
		f := goBenchmarks(ctx, "engine/"+game, "Rerun|IdleTick", b.microFlags()...)
		gain, idle := f.get("Rerun/plain ns/op")/f.get("Rerun/tuned ns/op"), f.get("IdleTick/500 ns/op")/f.get("IdleTick/50 ns/op")
		if f.err != nil {
			return r, f.err
		}
		r.add(gain >= 10 && idle <= same, "%s **%.0fx**, idle tick %.2fx", game, gain, idle)
	}
	return r, nil
}

func (*bench) seek(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, "cmd/internal/e2e/dashboard", "Seek", "-benchtime=1x")
	r := result{holds: true}
	for _, move := range []string{"seek", "back"} {
		ratio, p95 := f.get("Seek "+move+"-ratio"), f.get("Seek "+move+"-30min-p95-ms")
		r.add(ratio <= 2 && p95 <= frameMS, "%s **%.2fx**, p95 %.1f ms", move, ratio, p95)
	}
	return r, f.err
}

func (*bench) firstLoad(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, "cmd/internal/e2e/play", "FirstLoad", "-benchtime=1x")
	gzip, brotli, again := f.get("FirstLoad gzip-KB"), f.get("FirstLoad brotli-KB"), f.get("FirstLoad second-files")
	return result{fmt.Sprintf("**%.0f KB** with gzip, %.0f KB with brotli; %.0f files fetched again", gzip, brotli, again),
		gzip <= 950 && brotli < gzip && again == 0}, f.err
}

func (*bench) frames(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, "cmd/internal/e2e/play", "Frames", "-benchtime=1x")
	r := result{holds: true}
	for _, game := range games.All() {
		p95, recording := f.get("Frames/"+game.Name+" p95-ms"), f.get("Frames/"+game.Name+" recording-%")
		r.add(p95 < frameMS/2 && recording < 2, "%s **%.1f ms**, %.1f%%", game.Name, p95, recording)
	}
	return r, f.err
}

func (b *bench) leaderboard(ctx context.Context) (result, error) {
	f := goBenchmarks(ctx, "internal/leaderboard", "Read", b.microFlags()...)
	r := result{holds: true}
	for _, part := range []string{"top", "place"} {
		few, many := f.get("Read/"+part+"/20000 ns/op"), f.get("Read/"+part+"/200000 ns/op")
		r.add(many <= 1.5*few, "%s **%.2fx**, %.2f ms", part, many/few, many/1e6)
	}
	return r, f.err
}
