package main

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func (b *bench) storedBuild(ctx context.Context) (result, error) {
	return b.againstNative(ctx, web.Module(), 20)
}

func (b *bench) releasedBuild(ctx context.Context) (result, error) {
	module, err := b.releasedModule(ctx)
	if err != nil {
		return result{}, err
	}
	return b.againstNative(ctx, module, 80)
}

func (b *bench) againstNative(ctx context.Context, module []byte, target float64) (result, error) {
	builds, began := b.buildsWith(module), time.Now()
	if _, err := builds.Engine(ctx, replay.BuildID(module)); err != nil {
		return result{}, err
	}
	compiling := time.Since(began)
	c, err := b.compareReruns(ctx, builds, []string{builds.CurrentID()}, []string{replay.BuildID(module)})
	return result{holds: c.ratio <= target, figures: fmt.Sprintf("%v, after %.1f s to compile", c, compiling.Seconds())}, err
}

func (b *bench) twelveBuilds(ctx context.Context) (result, error) {
	var modules [][]byte
	var ids []string
	for i := range 12 {
		module := modulefile.Stamp(slices.Clone(web.Module()), fmt.Sprintf("%064d", i))
		modules, ids = append(modules, module), append(ids, replay.BuildID(module))
	}
	c, err := b.compareReruns(ctx, b.buildsWith(modules...), ids[:1], ids)
	return result{holds: c.ratio <= 1.5, figures: c.String()}, err
}

// buildsWith returns builds in which the modules are stored, and whose current build
// is the compiled-in rules under a name of its own.
func (b *bench) buildsWith(modules ...[]byte) *replay.Builds {
	return &replay.Builds{
		Module: []byte("native"), Native: builtin.Native(), CacheDir: filepath.Join(b.dir, "compiled"),
		Load: func(_ context.Context, build string) ([]byte, error) {
			if i := slices.IndexFunc(modules, func(m []byte) bool { return replay.BuildID(m) == build }); i >= 0 {
				return modules[i], nil
			}
			return nil, nil
		},
	}
}

// comparison is the median time of a game on each side, and the median of their ratio.
type comparison struct{ baseMS, otherMS, ratio float64 }

func (c comparison) String() string {
	return fmt.Sprintf("**%.3gx** the time: %.2f ms a game against %.2f ms", c.ratio, c.otherMS, c.baseMS)
}

// compareReruns reruns the same games on two lists of builds. A shared machine's
// speed drifts, so only neighbouring runs are compared.
func (b *bench) compareReruns(ctx context.Context, builds *replay.Builds, base, other []string) (comparison, error) {
	games, err := b.played(ctx)
	if err != nil {
		return comparison{}, err
	}
	games = games[:min(len(games), 48)]
	var sides [2]func() error
	for side, ids := range [][]string{base, other} {
		var recordings []*replay.Recording
		for i, g := range games {
			recording, err := recordOn(ctx, builds, ids[i%len(ids)], g.Recording)
			if err != nil {
				return comparison{}, err
			}
			recordings = append(recordings, recording)
		}
		sides[side] = func() error { return verifyAll(ctx, builds, recordings) }
	}
	var baseMS, otherMS, ratios []float64
	for range 15 {
		took, err := interleave(1, sides[:]...)
		if err != nil {
			return comparison{}, err
		}
		each := float64(len(games))
		baseMS, otherMS = append(baseMS, ms(took[0])/each), append(otherMS, ms(took[1])/each)
		ratios = append(ratios, ms(took[1])/ms(took[0]))
	}
	return comparison{median(baseMS), median(otherMS), median(ratios)}, nil
}

// recordOn plays a game's inputs again, as a player of another build would have.
func recordOn(ctx context.Context, builds *replay.Builds, build string, game *replay.Recording) (*replay.Recording, error) {
	e, err := builds.Engine(ctx, build)
	if err != nil {
		return nil, err
	}
	start := game.Start
	start.Build = build
	recorder, err := replay.NewRecorder(ctx, e, start, replay.Options{})
	if err != nil {
		return nil, err
	}
	err = errors.Join(recorder.Play(game.Lines), recorder.Advance(game.Lines[len(game.Lines)-1].Tick))
	recording, _, finishErr := recorder.Finish()
	return recording, errors.Join(err, finishErr)
}

func verifyAll(ctx context.Context, builds *replay.Builds, recordings []*replay.Recording) error {
	for _, recording := range recordings {
		e, standIn, err := builds.For(ctx, &recording.Start)
		if err != nil {
			return err
		}
		got, err := replay.Rerun(ctx, e, recording, replay.Options{StandIn: standIn})
		if err != nil {
			return err
		} else if got.Verdict != replay.Verified || got.Turns != turnsInGame {
			return fmt.Errorf("the game of seed %d is %s after %d turns", recording.Start.Seed, got.Verdict, got.Turns)
		}
	}
	return nil
}

// releasedModule returns the module in a released database.
func (b *bench) releasedModule(ctx context.Context) ([]byte, error) {
	folder, err := exec.CommandContext(ctx, "go", "list", "-f", "{{.Dir}}", "github.com/tidemark-replay/tidemark/cmd/internal/compat").Output()
	if err != nil {
		return nil, fmt.Errorf("find the fixtures: %w", err)
	}
	path := filepath.Join(b.dir, "released.db")
	if err := gunzip(filepath.Join(strings.TrimSpace(string(folder)), "testdata/releases/v2/tidemark.db.gz"), path); err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	builds, err := db.Builds(ctx)
	if err != nil {
		return nil, err
	} else if len(builds) == 0 {
		return nil, errors.New("the released database holds no build")
	}
	return db.Module(ctx, builds[0].ID)
}

func gunzip(from, to string) error {
	file, err := os.Open(from)
	if err != nil {
		return err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(unzipped)
	if err != nil {
		return err
	}
	return os.WriteFile(to, data, 0o600)
}
