package cli

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/internal/page/instrument"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// chromiumFlags adds the flags of a command that may rerun page games.
func chromiumFlags(cmd *cobra.Command) *chromium.Config {
	config := &chromium.Config{}
	cmd.Flags().StringVar(&config.Path, "chromium", "", `the Chromium or Chrome that reruns page games, or "off" (default: one on the PATH)`)
	cmd.Flags().BoolVar(&config.NoSandbox, "chromium-no-sandbox", false, "turn off Chromium's own sandbox, which does not start as root or in some containers")
	cmd.Flags().Uint16Var(&config.MemoryMB, "chromium-memory", chromium.DefaultMemoryMB, "how many MB of memory Chromium may hold")
	return config
}

// pages is the part of [engines] that is for page games.
type pages struct {
	chromium *chromium.Config
	// browser finds Chromium on its first call. closers free the browser and any open folder.
	browser func() (*chromium.Browser, error)
	closers []func()
	// chosenPage is the page build that --engine names, if any.
	chosenPage *page.Build
	// seen holds the page recordings that have been read, by id. readAll adds those of the other files.
	seen     sync.Map
	readAll  func()
	warnOnce sync.Once
}

func (p *pages) open() {
	p.readAll = func() {}
	p.browser = sync.OnceValues(func() (*chromium.Browser, error) {
		browser, err := chromium.Find(*p.chromium)
		if err == nil {
			p.closers = append(p.closers, browser.Close)
		}
		return browser, err
	})
}

// see remembers a page game, since a later game of the same visit needs it for its rerun.
func (p *pages) see(recording *replay.Recording) {
	if page.Is(&recording.Start) {
		p.seen.Store(recording.Start.ID, recording)
	}
}

// lookIn names the files in which earlier games may be.
func (p *pages) lookIn(paths []string) {
	p.readAll = sync.OnceFunc(func() {
		for path, err := range recordingFiles(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" })) {
			if err == nil {
				for range readRecordings(path, p.see) {
					continue // p.see has had it
				}
			}
		}
	})
}

// findGame is a [page.Finder] that looks in the files, the database and the server.
func (e *engines) findGame(ctx context.Context, id string) (recording *replay.Recording, err error) {
	if _, found := e.seen.Load(id); !found {
		e.readAll()
	}
	if seen, found := e.seen.Load(id); found {
		return seen.(*replay.Recording), nil
	}
	if e.db != nil {
		recording, err = page.InStore(e.db)(ctx, id)
	}
	if _, isID := hexPrefix(id); recording == nil && err == nil && e.server != nil && isID {
		if recording, err = e.server.recording(ctx, id); errors.Is(err, errNotOnServer) {
			return nil, nil
		}
	}
	return recording, err
}

// openGameFolder reads a folder as a page build, whether or not it has been instrumented. The caller
// must close the source.
func openGameFolder(ctx context.Context, dir string) (made *instrument.Folder, source *folder, err error) {
	if source, err = readGameFolder(dir, defaultDatabase); err != nil {
		return nil, nil, err
	}
	made, _, err = instrument.Open(ctx, source.files())
	if errors.Is(err, instrument.ErrNotInstrumented) {
		made, err = instrument.Apply(ctx, source.files(), instrument.Options{Game: anyGame, URL: "/"})
	}
	if err != nil {
		source.root.Close()
		return nil, nil, inFile(dir, err)
	}
	return made, source, nil
}

// anyGame names the game of a folder that has not been instrumented.
const anyGame = "any-game"

func (e *engines) chooseFolder(ctx context.Context) error {
	made, source, err := openGameFolder(ctx, e.enginePath)
	if err != nil {
		return fmt.Errorf("--engine: %w", err)
	}
	e.chosenPage, e.closers = made.Build(), append(e.closers, func() { source.root.Close() })
	return nil
}

// isChosenFor reports whether --engine names a page build of a game.
func (p *pages) isChosenFor(game string) bool {
	return p.chosenPage != nil && (p.chosenPage.Game == game || p.chosenPage.Game == anyGame)
}

// ownPageBuild returns the build on which a page game was played, or [replay.ErrNoBuild].
func (e *engines) ownPageBuild(ctx context.Context, id string) (build *page.Build, err error) {
	err = replay.ErrNoBuild
	if e.db != nil {
		build, err = page.Stored(ctx, e.db, id)
	}
	if !errors.Is(err, replay.ErrNoBuild) || e.server == nil {
		return build, err
	}
	encoded, err := e.server.module(ctx, id)
	if err != nil {
		return nil, err
	} else if encoded == nil {
		return nil, replay.ErrNoBuild
	}
	manifest, err := page.DecodeManifest(encoded)
	if err != nil {
		return nil, err
	}
	return page.NewBuild(manifest, func(ctx context.Context, digest string) ([]byte, error) {
		content, err := e.server.call(ctx, http.MethodGet, "files/"+digest, nil)
		if err == nil && store.FileDigest(content) != digest {
			return nil, fmt.Errorf("%s sent a file with another SHA-256", e.server.base)
		}
		return content, err
	}), nil
}

// pageBuildFor returns the chosen page build, or else the recording's own.
func (e *engines) pageBuildFor(ctx context.Context, start *replay.Start) (*page.Build, error) {
	switch {
	case e.isChosenFor(start.Game):
		return e.chosenPage, nil
	case e.enginePath != "":
		return nil, fmt.Errorf("this is a recording of the page game %.64q, so --engine must be that game's folder or one of its stored builds", start.Game)
	}
	build, err := e.ownPageBuild(ctx, start.Build)
	if errors.Is(err, replay.ErrNoBuild) {
		return nil, fmt.Errorf("%w; give the game's folder with --engine, or with --db a database that has build %.12s", err, start.Build)
	}
	return build, err
}

// latestPageBuild returns the build that stands for a page game today, or nil if there is none.
func (e *engines) latestPageBuild(ctx context.Context, game string) (*page.Build, error) {
	if e.isChosenFor(game) {
		return e.chosenPage, nil
	}
	for _, b := range e.stored {
		if e.enginePath == "" && b.Page && slices.Contains(b.Games, game) {
			return page.Stored(ctx, e.db, b.ID)
		}
	}
	return nil, nil
}

// rerunPage reruns a page game up to a tick.
func (e *engines) rerunPage(ctx context.Context, recording *replay.Recording, until int64) (*page.Visit, *page.Result, error) {
	build, err := e.pageBuildFor(ctx, &recording.Start)
	if err != nil {
		return nil, nil, err
	}
	return e.rerunPageOn(ctx, build, recording, until)
}

func (e *engines) rerunPageOn(ctx context.Context, build *page.Build, recording *replay.Recording, until int64) (*page.Visit, *page.Result, error) {
	visit, err := page.LoadVisit(ctx, recording, e.findGame)
	if err != nil {
		return nil, nil, err
	}
	browser, err := e.browser()
	if err != nil {
		return nil, nil, err
	}
	result, err := browser.Rerun(ctx, build, visit, until)
	return visit, result, err
}

// judgePage is [engines.rerunPage], except that a game which cannot be rerun is unchecked. On a
// chosen build that stays an error, so that a test cannot pass without running.
func (e *engines) judgePage(ctx context.Context, recording *replay.Recording, until int64) (*page.Result, error) {
	_, result, err := e.rerunPage(ctx, recording, until)
	uncheckable := []error{replay.ErrNoBuild, chromium.ErrNone, page.ErrIncomplete, page.ErrUnplayable}
	if e.enginePath != "" || !slices.ContainsFunc(uncheckable, func(cause error) bool { return errors.Is(err, cause) }) {
		return result, err
	}
	game := page.Claimed(recording)
	return &page.Result{Result: game.Result(replay.Unchecked), Game: game, Sentence: err.Error()}, nil
}
