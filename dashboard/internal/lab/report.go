package lab

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/replay"
)

// takeOverSeconds is how long before a bot's loss a designer takes over.
const takeOverSeconds = 10

// report is how a playtest went.
type report struct {
	*subject
	plan   playtest.Plan
	budget time.Duration
	edited bool
	// sides is the draft, and then the original if that differs and can be played.
	sides  []playtest.Side
	losses []loss
}

// loss is one of the draft's lost games.
type loss struct {
	label  string
	seed   uint64
	result replay.Result
	scene  *engine.Scene
	// handoff is JSON that gives the game to a person shortly before its end.
	handoff string
}

func (r *report) sideName(i int) string {
	if i == 0 && r.edited {
		return "Draft"
	}
	return "Original"
}

// endless reports whether the draft cannot be won.
func (r *report) endless() bool { return r.info.EndlessOn(r.sides[0].Recordings[0].Start.Level) }

// findLosses picks the draft's earliest, middle and latest loss.
func (r *report) findLosses(ctx context.Context) error {
	draft := &r.sides[0]
	var lost []int
	for i := range draft.Results {
		if draft.Results[i].Outcome == engine.Lost {
			lost = append(lost, i)
		}
	}
	slices.SortStableFunc(lost, func(a, b int) int { return cmp.Compare(draft.Results[a].Tick, draft.Results[b].Tick) })
	labels := []string{"Earliest loss", "Typical loss", "Latest loss"}
	switch n := len(lost); n {
	case 0:
	case 1:
		labels = []string{"The only loss"}
	case 2:
		labels = slices.Delete(labels, 1, 2)
	default:
		lost = []int{lost[0], lost[n/2], lost[n-1]}
	}
	for i, game := range lost {
		recording, result := draft.Recordings[game], draft.Results[game]
		frame, err := replay.Seek(ctx, r.engine, recording, result.Tick)
		if err != nil {
			return err
		}
		handoff, err := json.Marshal(handOff(recording, max(result.Tick-takeOverSeconds*engine.TicksPerSecond, 0)))
		if err != nil {
			return err
		}
		r.losses = append(r.losses, loss{labels[i], recording.Start.Seed, result, frame.Scene, string(handoff)})
	}
	return nil
}

func handOff(recording *replay.Recording, tick int64) map[string]any {
	inputs := []map[string]any{}
	for _, line := range recording.Until(tick).Lines {
		if line.Type == replay.InputLine {
			inputs = append(inputs, map[string]any{"tick": line.Tick, "action": line.Input.Action, "args": line.Input.Args})
		}
	}
	start := &recording.Start
	return map[string]any{"seed": strconv.FormatUint(start.Seed, 10), "level": start.Level, "inputs": inputs, "tick": tick}
}

// lead says what was played.
func (r *report) lead() string {
	games, first := r.sides[0].Games, r.plan.Start.Seed
	text := fmt.Sprintf("The %s bot played seeds %d to %d", r.plan.Bot.Name, first, first+uint64(games)-1)
	switch {
	case len(r.sides) > 1:
		text += " on both levels."
	case r.edited:
		text += ". This build refuses the original level, so there is nothing to compare with."
	default:
		text += ". Edit the level and run again to compare."
	}
	if games < r.plan.Games {
		text += fmt.Sprintf(" Its %s ran out after %d of the %d games.", r.budget, games, r.plan.Games)
	}
	return text
}

// pairing says how the draft did seed by seed, which shows better than two totals
// whether a difference is more than luck.
func (r *report) pairing() string {
	var better, worse int
	for i, draft := range r.sides[0].Results {
		original := r.sides[1].Results[i]
		order := cmp.Compare(draft.Tick, original.Tick)
		if !r.endless() {
			order = cmp.Compare(wins(draft), wins(original))
		}
		better, worse = better+max(order, 0), worse+max(-order, 0)
	}
	if r.endless() {
		return fmt.Sprintf("The bot lasted longer on the draft with %s, and on the original with %d.", ui.Plural(better, "seed"), worse)
	}
	return fmt.Sprintf("%s won only on the draft, and %d only on the original.", ui.Plural(better, "seed"), worse)
}

func wins(result replay.Result) int {
	if result.Outcome == engine.Won {
		return 1
	}
	return 0
}

// firstBroken returns the seed and the finding of the draft's first broken game.
func (r *report) firstBroken() string {
	for i, result := range r.sides[0].Results {
		if result.Broken != nil {
			return fmt.Sprintf("With seed %d, %s.", r.sides[0].Recordings[i].Start.Seed, result.Broken)
		}
	}
	return ""
}

// figure is a row of the table.
type figure struct {
	title string
	of    func(*playtest.Summary) string
}

func (r *report) figures() []figure {
	share := func(n, of int) string { return fmt.Sprintf("%d (%d%%)", n, (n*100+of/2)/of) }
	all := []figure{
		{"Won", func(s *playtest.Summary) string { return share(s.Wins, s.Games) }},
		{"Lost", func(s *playtest.Summary) string { return share(s.Losses, s.Games) }},
		{"Still going at 10:00", func(s *playtest.Summary) string { return share(s.Quits, s.Games) }},
		{"Median length", func(s *playtest.Summary) string { return ui.Length(int64(s.MedianSeconds * engine.TicksPerSecond)) }},
		{"Mean turns", func(s *playtest.Summary) string { return ui.Count(int(s.Turns + 0.5)) }},
		{"Mean score", func(s *playtest.Summary) string { return ui.Count(int64(s.Score + 0.5)) }},
	}
	if r.sides[0].PeakDanger > 0 || ui.HasDanger(r.info) {
		all = append(all, figure{"Mean peak danger", func(s *playtest.Summary) string { return fmt.Sprintf("%.0f%%", s.PeakDanger) }})
	}
	if r.endless() {
		return all[1:]
	}
	return all
}

func readingTone(reading string) ui.Tone {
	return cmp.Or(map[string]ui.Tone{"too hard": ui.Bad, "tense": ui.Warn, "fair": ui.Good}[reading], ui.Info)
}

// readingBasis gives the rule behind one of [playtest.Summary]'s readings.
func (r *report) readingBasis(reading string) string {
	if r.endless() {
		return map[string]string{"too hard": "median under 1:00", "tense": "median under 3:00", "fair": "median 3:00 or more", "too easy": "half or more never lost"}[reading]
	}
	return map[string]string{"too hard": "under 50% won", "tense": "under 90% won, or peak danger from 50%",
		"fair": "90% or more won", "too easy": "90% or more won, peak danger under 20%"}[reading]
}
