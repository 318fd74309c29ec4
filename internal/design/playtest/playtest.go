// Package playtest owns what bots can tell a designer about a level before any
// person has played it.
package playtest

import (
	"context"
	"math"
	"slices"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/parallel"
	"github.com/tidemark-replay/tidemark/replay"
)

// Plan is a number of games of one level.
type Plan struct {
	// Start is the first game's start line. Each later game has the next seed.
	Start replay.Start
	Bot   bot.Bot
	// Games is at least 1.
	Games int
	// LimitTicks is as in [bot.Options].
	LimitTicks int64
	// OnGame, if set, is given each game in order. Its error ends the playtest.
	OnGame func(*replay.Recording, replay.Result) error
}

// Summary is how a level's games went. Turns, Seconds, Score and PeakDanger are
// means.
type Summary struct {
	Games  int `json:"games"`
	Wins   int `json:"wins"`
	Losses int `json:"losses"`
	// Quits are the games still going at the limit.
	Quits int `json:"quits"`
	// Broken counts the games in which an invariant failed or the engine
	// panicked.
	Broken        int     `json:"broken"`
	Turns         float64 `json:"turns"`
	Seconds       float64 `json:"seconds"`
	MedianSeconds float64 `json:"median_seconds"`
	Score         float64 `json:"score"`
	PeakDanger    float64 `json:"peak_danger"`
	// Reading is "too easy", "fair", "tense" or "too hard".
	Reading string `json:"reading"`
}

// Run plays the games on every core. The result does not depend on how many
// cores there are.
func Run(ctx context.Context, e replay.Engine, plan Plan) (Summary, error) {
	type game struct {
		recording *replay.Recording
		result    replay.Result
		err       error
	}
	var results []replay.Result
	for g := range parallel.Map(bot.Starts(plan.Start, plan.Games), func(start replay.Start) (g game) {
		g.recording, g.result, g.err = plan.Bot.Play(ctx, e, start, bot.Options{LimitTicks: plan.LimitTicks})
		return g
	}) {
		if g.err == nil && plan.OnGame != nil {
			g.err = plan.OnGame(g.recording, g.result)
		}
		if g.err != nil {
			return Summary{}, g.err
		}
		results = append(results, g.result)
	}
	s := summarise(results)
	s.Reading = s.reading(replay.Describe(e, plan.Start.Game).EndlessOn(plan.Start.Level))
	return s, nil
}

func summarise(results []replay.Result) Summary {
	outcomes, broken := map[engine.Outcome]int{}, 0
	ticks := make([]int64, len(results))
	for i, r := range results {
		outcomes[r.Outcome]++
		ticks[i] = r.Tick
		if r.Verdict == replay.Broken {
			broken++
		}
	}
	slices.Sort(ticks)
	tenths := func(x float64) float64 { return math.Round(x*10) / 10 }
	mean := func(of func(replay.Result) int64, unit float64) float64 {
		var sum int64
		for _, r := range results {
			sum += of(r)
		}
		return tenths(float64(sum) / unit / float64(len(results)))
	}
	return Summary{
		Games: len(results), Wins: outcomes[engine.Won], Losses: outcomes[engine.Lost], Quits: outcomes[engine.Quit], Broken: broken,
		Turns:         mean(func(r replay.Result) int64 { return int64(r.Turns) }, 1),
		Seconds:       mean(func(r replay.Result) int64 { return r.Tick }, engine.TicksPerSecond),
		MedianSeconds: tenths(float64(ticks[(len(ticks)-1)/2]+ticks[len(ticks)/2]) / engine.TicksPerSecond / 2),
		Score:         mean(func(r replay.Result) int64 { return r.Score }, 1),
		PeakDanger:    mean(func(r replay.Result) int64 { return int64(r.PeakDanger) }, 1),
	}
}

// reading rates a level that can be won by how often it is and how close the
// loss comes, and an endless one by how long it lasts. docs/levels.md has the
// same table.
func (s *Summary) reading(endless bool) string {
	tooHard, tense, tooEasy := s.Wins*2 < s.Games, s.Wins*10 < s.Games*9 || s.PeakDanger >= 50, s.PeakDanger < 20
	if endless {
		lost := s.Quits*2 < s.Games
		tooHard, tense, tooEasy = lost && s.MedianSeconds < 60, lost && s.MedianSeconds < 180, !lost
	}
	switch {
	case tooHard:
		return "too hard"
	case tense:
		return "tense"
	case tooEasy:
		return "too easy"
	default:
		return "fair"
	}
}
