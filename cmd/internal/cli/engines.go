package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/replay"
)

// engines is the --db and --engine flags, which say what runs a recording.
type engines struct {
	dbPath, enginePath string

	builds *replay.Builds
	// chosen is the engine that --engine names, if any, and chosenBuild its
	// build. Rules that are in no module have no build.
	chosen      replay.Engine
	chosenBuild string
}

func (e *engines) flags(cmd *cobra.Command, engineUse string) {
	cmd.Flags().StringVar(&e.dbPath, "db", "", "a database, which puts its recordings and stored builds at hand")
	cmd.Flags().StringVar(&e.enginePath, "engine", "", engineUse+`: a .wasm file, a stored build, or "native" for the rules in this program`)
}

// open must be called before the other methods, and close after them.
func (e *engines) open(cmd *cobra.Command) (err error) {
	e.builds = builtin.Builds()
	switch e.enginePath {
	case "":
	case "native":
		e.chosen, e.chosenBuild = e.native()
	default:
		err = e.openModule(cmd.Context())
	}
	return err
}

func (e *engines) close() {}

func (e *engines) native() (_ replay.Engine, build string) {
	if !builtin.Stale() {
		build = e.builds.CurrentID()
	}
	return builtin.Native(), build
}

func (e *engines) openModule(ctx context.Context) error {
	module, err := os.ReadFile(e.enginePath)
	if err != nil {
		return fmt.Errorf("--engine: %w", err)
	}
	e.chosenBuild = replay.BuildID(module)
	if e.chosen, err = replay.Compile(ctx, module); err != nil {
		return fmt.Errorf("--engine %s: %w", e.enginePath, err)
	}
	return nil
}

// forRecording returns the chosen engine, or else as [replay.Builds.For] does.
func (e *engines) forRecording(ctx context.Context, start *replay.Start) (_ replay.Engine, standIn bool, err error) {
	if e.chosen != nil {
		return e.chosen, false, nil
	}
	return e.builds.For(ctx, start)
}

// forGame returns the engine that stands for a game today: the chosen one, or
// else the rules in this program.
func (e *engines) forGame(_ context.Context, _ string) (_ replay.Engine, build string, err error) {
	if e.chosen != nil {
		return e.chosen, e.chosenBuild, nil
	}
	native, build := e.native()
	return native, build, nil
}

// warnIfStale is for commands that run the module where a developer might
// expect the rules just edited.
func (e *engines) warnIfStale(cmd *cobra.Command) {
	if e.chosen == nil && builtin.Stale() {
		warn(cmd, "%s; to run the edited rules, add --engine native", builtin.StaleWarning)
	}
}
