package page

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// Is reports whether a recording is of a page game.
func Is(start *replay.Start) bool {
	return strings.Contains(start.Raw, `"page"`) && gjson.Get(start.Raw, "page.version").Exists() && gjson.Get(start.Raw, "page.began").Exists()
}

// Before returns the id of the game before this one in its visit, or "".
func Before(start *replay.Start) string { return gjson.Get(start.Raw, "page.after").Str }

// ReportTick returns the tick of a recording's last report, if it has one.
func ReportTick(recording *replay.Recording) (tick int64, reported bool) {
	for i := range recording.Lines {
		if recording.Lines[i].Type == replay.ReportLine {
			tick, reported = recording.Lines[i].Tick, true
		}
	}
	return tick, reported
}

// Game is how a page game went, by its recording or by a rerun.
type Game struct {
	Level   string
	Turns   []replay.Turn
	Outcome engine.Outcome
	Score   int64
	// Tick is that of its end, or else the last that it is known to have reached.
	Tick int64
}

// Claimed returns the game as its recording tells it.
func Claimed(recording *replay.Recording) *Game {
	g := &Game{}
	for i := range recording.Lines {
		g.add(recording.Lines[i].Type, gjson.ParseBytes(recording.Lines[i].AppendJSON(nil)))
	}
	return g
}

func (g *Game) add(kind replay.LineType, line gjson.Result) {
	if g.Outcome != "" {
		return
	}
	tick := line.Get("tick").Int()
	g.Tick = max(g.Tick, tick, min(line.Get("until").Int(), replay.MaxTick))
	switch kind {
	case replay.LevelLine:
		g.Level = line.Get("name").Str
	case replay.TurnLine:
		g.Score = line.Get("score").Int()
		turn := replay.Turn{Number: len(g.Turns) + 1, Turn: engine.Turn{Tick: tick, Began: tick, Score: g.Score, Facts: factsOf(line)}}
		turn.Hash, _ = strconv.ParseUint(line.Get("hash").Str, 16, 64) // 0 stands for none
		g.Turns = append(g.Turns, turn)
	case replay.EndLine:
		g.Outcome, g.Score, g.Tick = engine.Outcome(strings.ToLower(line.Get("outcome").Str)), line.Get("score").Int(), tick
	default:
	}
}

func factsOf(line gjson.Result) (facts []engine.Fact) {
	const maxFacts, maxValue = 64, 1 << 40
	line.Get("facts").ForEach(func(name, value gjson.Result) bool {
		switch {
		case name.Str == "":
		case value.Type == gjson.Number:
			facts = append(facts, engine.Fact{Name: name.Str, Value: int64(math.Round(min(max(value.Num, -maxValue), maxValue)))})
		default:
			facts = append(facts, engine.Fact{Name: name.Str, Text: cmp.Or(value.String(), "(empty)")})
		}
		return len(facts) < maxFacts
	})
	return facts
}

// FactNames lists the names of the turns' facts, in the order of their first use.
func (g *Game) FactNames() (names []string) {
	seen := map[string]bool{}
	for i := range g.Turns {
		for _, fact := range g.Turns[i].Facts {
			if !seen[fact.Name] {
				seen[fact.Name], names = true, append(names, fact.Name)
			}
		}
	}
	return names
}

// Result returns the game as a rerun's result with a verdict.
func (g *Game) Result(verdict replay.Verdict) replay.Result {
	return replay.Result{Verdict: verdict, Outcome: g.Outcome, Turns: len(g.Turns), Score: g.Score, Tick: g.Tick}
}
