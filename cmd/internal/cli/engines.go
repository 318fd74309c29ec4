package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/statediff"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// buildCacheVariable is the variable of serve's --build-cache, which other commands follow too.
const buildCacheVariable = "TIDEMARK_BUILD_CACHE"

// engines is the --db and --engine flags, which say what runs a recording.
type engines struct {
	dbPath, enginePath string
	pages

	// db is nil without --db. stored lists its builds, newest first.
	db     *store.Store
	stored []store.Build
	// server is where the recording came from, if that was a URL.
	server *remote
	builds *replay.Builds
	// chosen is the engine that --engine names, if any, and chosenBuild its
	// build. Rules that are in no module have no build.
	chosen      replay.Engine
	chosenBuild string
}

func (e *engines) flags(cmd *cobra.Command, engineUse string) {
	cmd.Flags().StringVar(&e.dbPath, "db", "", "a database in which to look up recordings and stored builds")
	cmd.Flags().StringVar(&e.enginePath, "engine", "", engineUse+`: a .wasm file, a page game's folder, a stored build, or "native" for the rules in this program`)
	e.chromium = chromiumFlags(cmd)
}

// moduleFlags is [engines.flags] for a command that plays new games, and so takes no page game.
func (e *engines) moduleFlags(cmd *cobra.Command, engineUse string) {
	cmd.Flags().StringVar(&e.dbPath, "db", "", "a database in which to look up stored builds")
	cmd.Flags().StringVar(&e.enginePath, "engine", "", engineUse+
		`: a .wasm file, a stored build, or "native" (default: the rules in this program, or an added game's newest build)`)
}

// open must be called before the other methods, and close after them unless it
// fails.
func (e *engines) open(cmd *cobra.Command) (err error) {
	ctx := cmd.Context()
	e.pages.open()
	e.builds = builtin.Builds()
	e.builds.Load, e.builds.CacheDir = e.loadModule, os.Getenv(buildCacheVariable)
	if e.dbPath != "" {
		if e.db, err = store.OpenReadOnly(ctx, e.dbPath); err != nil {
			return err
		}
		e.builds.Newest = catalog.New(e.db, e.builds.CurrentID()).Newest
		e.stored, err = e.db.Builds(ctx)
	}
	if err == nil && e.enginePath != "" {
		err = e.choose(ctx)
	}
	if err != nil {
		e.close()
	}
	return err
}

func (e *engines) close() {
	for _, free := range e.closers {
		free()
	}
	if e.db != nil {
		e.db.Close()
	}
}

func (e *engines) loadModule(ctx context.Context, build string) (module []byte, err error) {
	if e.db != nil {
		module, err = e.db.Module(ctx, build)
	}
	if module == nil && err == nil && e.server != nil {
		return e.server.module(ctx, build)
	}
	return module, err
}

func (e *engines) native() (_ replay.Engine, build string) {
	if !builtin.Stale() {
		build = e.builds.CurrentID()
	}
	return builtin.Native(), build
}

// choose finds the engine that --engine names. A file comes before a stored build.
func (e *engines) choose(ctx context.Context) error {
	if e.enginePath == "native" {
		e.chosen, e.chosenBuild = e.native()
		return nil
	} else if isFolder(e.enginePath) {
		return e.chooseFolder(ctx)
	}
	module, err := readModule(e.enginePath)
	if prefix, ok := hexPrefix(e.enginePath); ok && errors.Is(err, fs.ErrNotExist) {
		module, err = e.storedModule(ctx, prefix)
	} else if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is no file or folder %s; give %s", e.enginePath, e.choices())
	}
	if err != nil {
		return fmt.Errorf("--engine: %w", err)
	} else if page.IsManifest(module) {
		e.chosenPage, err = page.Stored(ctx, e.db, replay.BuildID(module))
		return err
	}
	// Unlike Compile, Builds keeps the machine code on disk for the next command.
	chosen := &replay.Builds{Module: module, CacheDir: e.builds.CacheDir, Newest: e.builds.Newest}
	e.chosenBuild = chosen.CurrentID()
	if e.chosen, err = chosen.Current(ctx); err != nil {
		return fmt.Errorf("--engine %s: %w", e.enginePath, err)
	}
	return nil
}

// choices says what --engine takes in this command.
func (e *engines) choices() string {
	folder := ""
	if e.chromium != nil {
		folder = "a page game's folder, "
	}
	return "a .wasm file, " + folder + `the first digits of a stored build with --db, or "native" for the rules in this program`
}

func (e *engines) storedModule(ctx context.Context, prefix string) ([]byte, error) {
	if e.db == nil {
		return nil, fmt.Errorf("there is no file %s; to run a stored build, name its database with --db", e.enginePath)
	}
	matches := slices.DeleteFunc(slices.Clone(e.stored), func(b store.Build) bool { return !strings.HasPrefix(b.ID, prefix) })
	if len(matches) != 1 {
		return nil, fmt.Errorf(`there is no file %s, and the names of %s begin so; see "tidemark engine list"`, e.enginePath, count(len(matches), "stored build"))
	}
	return e.db.Module(ctx, matches[0].ID)
}

var errNotPageGame = errors.New("--engine names a page build, and this is no page game")

// forRecording returns the chosen engine, or else the recording's own build, or
// else a stand-in.
func (e *engines) forRecording(ctx context.Context, start *replay.Start) (_ replay.Engine, standIn bool, err error) {
	if e.chosen != nil {
		return e.chosen, false, nil
	} else if e.chosenPage != nil {
		return nil, false, errNotPageGame
	}
	own, standIn, err := e.builds.For(ctx, start)
	if err == nil && standIn && replay.Describe(own, start.Game) == nil {
		if own, _, err = e.forGame(ctx, start.Game); err == nil && replay.Describe(own, start.Game) == nil {
			err = &replay.LineError{Source: start.Source, Cause: e.unknownGame(start.Game, own)}
		}
	}
	return own, standIn, err
}

// explain names the fields behind a divergence that a rerun on some engine has found, if the
// recording's own build is at hand.
func (e *engines) explain(ctx context.Context, ranOn replay.Engine, recording *replay.Recording, result *replay.Result) {
	if result.Divergence == nil || recording.IsScript() {
		return
	}
	if own, err := e.builds.Engine(ctx, recording.Start.Build); err == nil {
		statediff.Explain(ctx, own, ranOn, recording, result)
	}
}

// unknownGame is the error for a game that an engine lacks, with the way to run an added one.
func (e *engines) unknownGame(game string, in replay.Engine) error {
	err := engine.UnknownGame(game, in.Games())
	if e.chosen != nil {
		return err
	}
	return fmt.Errorf("%w; for a game of your own, give its module with --engine, or with --db a database that it was added to", err)
}

// forGame returns the engine that stands for a game today: the chosen one, the
// rules in this program, or for an added game its newest stored build.
func (e *engines) forGame(ctx context.Context, game string) (_ replay.Engine, build string, err error) {
	if e.chosen != nil {
		return e.chosen, e.chosenBuild, nil
	} else if e.chosenPage != nil {
		return nil, "", errNotPageGame
	}
	native, build := e.native()
	if replay.Describe(native, game) == nil {
		for _, b := range e.stored {
			if slices.Contains(b.Games, game) && b.Page {
				return nil, "", fmt.Errorf("%s is a page game, which only a browser can play", game)
			} else if slices.Contains(b.Games, game) {
				added, err := e.builds.Engine(ctx, b.ID)
				return added, b.ID, err
			}
		}
	}
	return native, build, nil
}

// forGameFlag is [engines.forGame] for the game that --game names, which the engine must have.
func (e *engines) forGameFlag(ctx context.Context, game string) (_ replay.Engine, _ *engine.Info, build string, _ error) {
	rules, build, err := e.forGame(ctx, game)
	if err != nil {
		return nil, nil, "", err
	}
	info := replay.Describe(rules, game)
	if info == nil {
		return nil, nil, "", fmt.Errorf("--game: %w", e.unknownGame(game, rules))
	}
	return rules, info, build, nil
}

// warnIfStale is for commands that run the module where a developer might
// expect the rules just edited.
func (e *engines) warnIfStale(cmd *cobra.Command) {
	if e.enginePath == "" && builtin.Stale() {
		warn(cmd, "%s; to run the edited rules, add --engine native", builtin.StaleWarning)
	}
}
