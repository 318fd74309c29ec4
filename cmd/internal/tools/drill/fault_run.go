package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// faultRun takes one fault from its planting to its tests.
type faultRun struct {
	fault
	dir   string
	sound program

	caught []catch
	// tests holds the exported tests. Games that shrink to one script share one.
	tests                     overlay
	failIfFaulty, passIfSound int
}

// catch is a game in which the fault was found.
type catch struct {
	by, diagnosis              string
	playedInputs, shrunkInputs int
	playedPieces, shrunkPieces int
}

func (t *faultRun) database() string { return filepath.Join(t.dir, "tidemark.db") }

func (t *faultRun) run(ctx context.Context) error {
	sources, err := t.plant(".")
	if err = errors.Join(err, os.Mkdir(t.dir, 0o700)); err != nil {
		return err
	}
	faulty, err := buildProgram(ctx, t.dir, sources)
	if err != nil {
		return err
	}
	games, err := t.play(ctx, faulty)
	if err != nil {
		return err
	}
	t.tests = overlay{}
	for i := range games {
		if err := t.debug(ctx, &games[i]); err != nil {
			return err
		}
	}
	if len(t.caught) == 0 {
		return errors.New("it was found in no game")
	}
	if len(t.tests) == 0 {
		return nil
	}
	if t.failIfFaulty, err = t.countTests(ctx, sources, "fail"); err != nil {
		return err
	}
	if t.passIfSound, err = t.countTests(ctx, nil, "pass"); err != nil {
		return err
	}
	if t.failIfFaulty != len(t.tests) || t.passIfSound != len(t.tests) {
		return fmt.Errorf("not every test tells the faulty engine from the sound one:\n%s", strings.Join(slices.Sorted(maps.Values(t.tests)), "\n"))
	}
	if shrunk := median(t.caught, shrunkInputs); shrunk > mostInputs {
		return fmt.Errorf("the median script has %d inputs, more than %d", shrunk, mostInputs)
	}
	return nil
}

// debug does what a developer would with one game: read the server's verdict or
// else compare with the sound rules, shrink, and export a test.
func (t *faultRun) debug(ctx context.Context, game *store.Summary) error {
	c := catch{by: "invariant", diagnosis: game.Sentence}
	turn, recording := game.BadTurn, []string{game.ID, "--db", t.database()}
	switch game.Verdict {
	case replay.Broken:
	case replay.Verified:
		var result struct {
			Diagnosis string
			Turn      int `json:"first_bad_turn"`
		}
		err := t.sound.lastJSON(ctx, &result, slices.Concat([]string{"replay", "--engine", "native"}, recording)...)
		if err != nil || result.Diagnosis == "" {
			return err
		}
		c.by, c.diagnosis, turn = "sound build", result.Diagnosis, result.Turn
	default:
		return fmt.Errorf("a game is %s on its own build: %s", game.Verdict, game.Sentence)
	}
	if turn < 1 || !strings.HasPrefix(c.diagnosis, fmt.Sprintf("turn %d: ", turn)) {
		return fmt.Errorf("the diagnosis does not name the first bad turn, %d: %s", turn, c.diagnosis)
	}
	if bareHash.MatchString(c.diagnosis) || !strings.Contains(c.diagnosis, t.field) {
		return fmt.Errorf("the diagnosis does not name the field: %s", c.diagnosis)
	} else if t.field != "" {
		// A test compares only what a player sees, which such a fault may never change.
		t.caught = append(t.caught, c)
		return nil
	}

	whole, err := output(t.sound.command(ctx, slices.Concat([]string{"test"}, recording)...))
	if err != nil {
		return err
	}
	test, err := output(t.sound.command(ctx, slices.Concat([]string{"test", "--shrink", "--right", "engine"}, recording)...))
	if err != nil {
		return err
	}
	c.playedInputs, c.shrunkInputs = bytes.Count(whole, inputLine), bytes.Count(test, inputLine)
	if c.playedPieces, err = piecesIn(ctx, whole); err != nil {
		return err
	} else if c.shrunkPieces, err = piecesIn(ctx, test); err != nil {
		return err
	}
	t.caught = append(t.caught, c)
	t.tests[filepath.Join("engine", t.game, string(testName.Find(test))+"_test.go")] = string(test)
	return nil
}

var (
	inputLine = []byte(`{"type":"input"`)
	bareHash  = regexp.MustCompile(`\bhash\b`)
	testName  = regexp.MustCompile(`Test[A-Z][a-z]+_[0-9a-f]{8}`)
)

// countTests runs the exported tests in the game's own folder, and counts those
// that end as wanted.
func (t *faultRun) countTests(ctx context.Context, sources overlay, wanted string) (n int, err error) {
	files := maps.Clone(t.tests)
	maps.Copy(files, sources)
	events, err := files.goCommand(ctx, "test", "-json", "-vet=off", "-run", "^"+testName.String()+"$", "./engine/"+t.game)
	for line := range bytes.Lines(events) {
		var event struct{ Action, Test string }
		if json.Unmarshal(line, &event) == nil && event.Test != "" && event.Action == wanted {
			n++
		}
	}
	return n, err
}

func shrunkInputs(c catch) int { return c.shrunkInputs }

// median takes the higher of two in the middle, and is 0 for no games.
func median(caught []catch, figure func(catch) int) int {
	figures := make([]int, max(len(caught), 1))
	for i, c := range caught {
		figures[i] = figure(c)
	}
	slices.Sort(figures)
	return figures[len(figures)/2]
}
