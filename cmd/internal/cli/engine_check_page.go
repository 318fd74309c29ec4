package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/chromium"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/replay/conform"
)

// pageCheck is one run of "engine check" on a folder.
type pageCheck struct {
	browser  *chromium.Browser
	build    *page.Build
	playTime time.Duration

	notes  page.Notes
	thrown []string
}

// checkFolder has a bot play a folder's first page, and reruns what that records at full speed.
func checkFolder(ctx context.Context, dir string, config *chromium.Config, playTime time.Duration, report *checkReport) error {
	made, source, err := openGameFolder(ctx, dir)
	if err != nil {
		return err
	}
	defer source.root.Close()
	pages, err := made.Pages(ctx)
	if err != nil {
		return err
	}
	c := &pageCheck{build: made.Build(), playTime: playTime}
	if c.browser, err = chromium.Find(*config); err != nil {
		return err
	}
	defer c.browser.Close()

	var results []conform.Result
	for i, device := range []string{"with a mouse and keys", "on a phone, with files that come slowly"} {
		player := chromium.Player{Seed: uint64(i), PlayTime: playTime, Touch: i == 1, Latency: time.Duration(i) * 150 * time.Millisecond}
		failure := c.playAndRerun(ctx, pages[0], player)
		if _, isFinding := errors.AsType[unrepeatable](failure); failure != nil && !isFinding && !errors.Is(failure, page.ErrUnplayable) {
			return failure
		}
		results = append(results, conform.Result{Check: "a rerun repeats a game that is played " + device, Failure: failure})
	}
	game := made.Game
	if game == anyGame {
		game = pages[0]
	}
	report.add(game, append(results, c.fromNotes(made.Warnings)...)...)
	return report.end(c.build.ID)
}

// unrepeatable says how a rerun differs.
type unrepeatable struct{ error }

func (c *pageCheck) playAndRerun(ctx context.Context, name string, player chromium.Player) error {
	recordings, err := c.browser.Play(ctx, c.build, name, player)
	if err != nil {
		return err
	}
	for _, recording := range recordings {
		visit, err := page.LoadVisit(ctx, recording, page.InList(recordings))
		if errors.Is(err, page.ErrIncomplete) {
			continue // the page was loaded again before it had sent everything
		} else if err != nil {
			return err
		}
		result, err := c.browser.Rerun(ctx, c.build, visit, replay.MaxTick)
		if err != nil {
			return err
		}
		c.notes = page.Notes{Unowned: union(c.notes.Unowned, result.Notes.Unowned), Withheld: union(c.notes.Withheld, result.Notes.Withheld),
			HasState: c.notes.HasState || result.Notes.HasState}
		for _, thrown := range result.Errors {
			c.thrown = union(c.thrown, []string{thrown.What})
		}
		for _, recorded := range page.RecordedErrors(recording) {
			if !recorded.Invariant {
				c.thrown = union(c.thrown, []string{recorded.Message})
			}
		}
		if result.Verdict != replay.Verified {
			return unrepeatable{errors.New(result.Sentence)}
		}
	}
	return nil
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// fromNotes returns the checks that rest on the script's notes. An unrecorded source of
// nondeterminism and an uncaught error are failures; the other findings give advice, and count as skipped.
func (c *pageCheck) fromNotes(warnings []string) []conform.Result {
	remark := func(check string, found []string, advice string) conform.Result {
		if len(found) == 0 {
			return conform.Result{Check: check}
		}
		return conform.Result{Check: check, Failure: errors.ErrUnsupported, Advice: fmt.Sprintf(advice, strings.Join(found, "; "))}
	}
	unowned := conform.Result{Check: "the game uses only what a rerun can repeat"}
	if len(c.notes.Unowned) > 0 {
		unowned.Failure = errors.New("it uses " + strings.Join(c.notes.Unowned, "; "))
		unowned.Advice = "what comes from there is not recorded, so a rerun differs wherever the game depends on it"
	}
	throws := conform.Result{Check: "the game throws nothing"}
	if len(c.thrown) > 0 {
		throws.Failure = errors.New("it threw: " + strings.Join(c.thrown, "; "))
	}
	var noState []string
	if !c.notes.HasState {
		noState = []string{"tidemark.state"}
	}
	return []conform.Result{
		unowned,
		remark("the game reads nothing that is withheld", c.notes.Withheld, "it read %s; if the game depends on that, list it for instrument"),
		remark("the folder has all that its pages load", warnings, "%s"),
		throws,
		remark("the game gives its state", noState, "without %s, only draws of chance, storage writes and turns are compared"),
	}
}
