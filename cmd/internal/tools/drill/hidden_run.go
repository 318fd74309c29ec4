package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"text/tabwriter"
	"time"
)

// huntTime is how long a hunt may take to find a hidden fault.
const huntTime = time.Minute

// A hiddenRun shows that bots do not meet a hidden fault, and that a hunt finds it.
type hiddenRun struct {
	fault
	dir   string
	sound program
	// botGames is how many games the bots are to play at least, and then how many they have.
	botGames, botsMet int

	took  time.Duration
	found struct {
		Type, About, File string
		Inputs            int
		Steps             int64
	}
}

func (c *hiddenRun) run(ctx context.Context) error {
	sources, err := c.plant(".")
	if err = errors.Join(err, os.Mkdir(c.dir, 0o700)); err != nil {
		return err
	}
	// A built-in game's fault is in a program of its own, and an example's in a module.
	faulty, faultyEngine, soundEngine := c.sound, "native", "native"
	if _, notExample := os.Stat(filepath.Join("examples", c.game)); notExample != nil {
		faulty, err = buildProgram(ctx, c.dir, sources)
	} else if faultyEngine, err = buildExample(ctx, c.game, filepath.Join(c.dir, "faulty"), sources); err == nil {
		soundEngine, err = buildExample(ctx, c.game, filepath.Join(c.dir, "sound"), nil)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(c.playBots(ctx, faulty, faultyEngine), c.hunt(ctx, faulty, faultyEngine)); err != nil {
		return err
	}
	var onFaulty, onSound struct{ Verdict string }
	err = errors.Join(faulty.lastJSON(ctx, &onFaulty, "replay", c.found.File, "--engine", faultyEngine),
		c.sound.lastJSON(ctx, &onSound, "replay", c.found.File, "--engine", soundEngine))
	if err == nil && (onFaulty.Verdict != "broken" || onSound.Verdict == "broken") {
		err = fmt.Errorf("the script is %s on the faulty rules and %s on the sound ones", onFaulty.Verdict, onSound.Verdict)
	}
	return err
}

// playBots shares the games among the bots, on one level.
func (c *hiddenRun) playBots(ctx context.Context, faulty program, engine string) error {
	bots := []string{"random", "greedy", "casual"}
	each := (c.botGames + len(bots) - 1) / len(bots)
	c.botGames = 0
	for _, bot := range bots {
		var played struct{ Games, Broken int }
		if err := faulty.lastJSON(ctx, &played, "playtest", "--game", c.game, "--engine", engine, "--level", c.level,
			"--bot", bot, "--games", strconv.Itoa(each)); err != nil {
			return err
		}
		c.botGames, c.botsMet = c.botGames+played.Games, c.botsMet+played.Broken
	}
	if c.botsMet > 0 {
		return fmt.Errorf("the bots met it in %d games, so it is not hidden", c.botsMet)
	}
	return nil
}

// hunt stops at the first fault. It is told only the game.
func (c *hiddenRun) hunt(ctx context.Context, faulty program, engine string) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := faulty.command(ctx, "hunt", "--game", c.game, "--engine", engine, "--seed", "1", "--time", huntTime.String(),
		"--out", filepath.Join(c.dir, "found"), "--json")
	cmd.Stderr = os.Stderr
	printed, err := cmd.StdoutPipe()
	began := time.Now()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	line, _ := bufio.NewReader(printed).ReadBytes('\n')
	c.took = time.Since(began)
	stop()
	_ = cmd.Wait() // it is killed
	if json.Unmarshal(line, &c.found) != nil || c.found.Type != "fault" {
		return fmt.Errorf("the hunt found nothing in %v: %s", huntTime, bytes.TrimSpace(line))
	}
	return nil
}

// buildExample builds an example's module in a folder, as examples/README.md says, and returns its path.
func buildExample(ctx context.Context, game, dir string, faulty overlay) (module string, err error) {
	module, folder := filepath.Join(dir, game+".wasm"), filepath.Join("examples", game)
	if _, notGo := os.Stat(filepath.Join(folder, "go.mod")); notGo == nil {
		_, err = faulty.goCommandWith(ctx, []string{"GOOS=wasip1", "GOARCH=wasm"}, "-C", folder, "build", "-buildmode=c-shared", "-o", module)
		return module, err
	}
	err = os.CopyFS(dir, os.DirFS(folder))
	for path, text := range faulty {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, filepath.Base(path)), []byte(text), 0o600))
	}
	if err == nil {
		_, err = output(exec.CommandContext(ctx, "clang", "--target=wasm32", "-O2", "-nostdlib", "-ffreestanding", "-mbulk-memory",
			"-Wl,--no-entry", "-o", module, filepath.Join(dir, game+".c")))
	}
	return module, err
}

func printHiddenRuns(w io.Writer, hiddenRuns []*hiddenRun) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nhidden fault\tgame\tbots met it in\tfound after\tsteps\tinputs\tdiagnosis")
	for _, c := range hiddenRuns {
		fmt.Fprintf(table, "%2d %s\t%s\t%d of %d\t%v\t%d\t%6d\t%s\n", c.number, c.name, c.game, c.botsMet, c.botGames,
			c.took.Round(time.Second/10), c.found.Steps, c.found.Inputs, c.found.About)
	}
	return table.Flush()
}
