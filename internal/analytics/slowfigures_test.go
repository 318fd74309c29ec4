package analytics

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

func (f figures) addTotals(g *slowGame, now time.Time, name ...any) {
	f.add(1, append(name, "games")...)
	f.add(len(g.turns), append(name, "turns")...)
	f.add(g.result.Tick, append(name, "ticks")...)
	f.add(g.result.Score, append(name, "score")...)
	f.add(1, append(name, g.outcome(now))...)
}

// slowFigures takes from the report only its choices: of players, bot and level.
func slowFigures(t testing.TB, all []*slowGame, r *Report, now time.Time) figures {
	f, s := figures{}, r.Selection
	var chosen []*slowGame
	for _, g := range all {
		switch {
		case !g.in(s):
			continue
		case !g.playedBy(s.Players) && g.counts():
			f.add(1, "left out", "other")
		case !g.playedBy(s.Players):
		case !g.counts():
			f.add(1, "left out", cmp.Or(g.Sandbox, string(g.result.Verdict)))
		default:
			chosen = append(chosen, g)
			f.addTotals(g, now, "total")
			f.addTotals(g, now, "game", g.Game)
			f.addTotals(g, now, "day", g.date(s))
		}
		if g.counts() && s.Game != "" && (g.Bot == "" || g.Bot == r.ByLevel.Bot) {
			f.addTotals(g, now, "level", g.Level, g.revision, g.Bot == "")
			f.add(g.result.PeakDanger, "level", g.Level, g.revision, g.Bot == "", "peak")
		}
	}
	f.addPlayers(chosen, s)
	f.addEstimates(chosen, now)
	if s.Game == "" {
		return f
	}
	f.addStops("turn", chosen, now, func(g *slowGame) int64 { return int64(len(g.turns)) })
	f.addStops("second", chosen, now, func(g *slowGame) int64 { return g.result.Tick / engine.TicksPerSecond })
	for _, g := range chosen {
		f.addTurns(g)
		f.addFrames(g)
		if r.Heatmap != nil && g.Level == r.Heatmap.Level && g.revision == r.Heatmap.Revision {
			l, err := layoutOf(t.Context(), rules, &g.recording.Start)
			check(t, err)
			f.addHeat(g, l)
		}
	}
	return f
}

func (f figures) addPlayers(games []*slowGame, s Selection) {
	days := map[string]map[string]bool{}
	for _, g := range games {
		if days[g.Player] == nil {
			days[g.Player] = map[string]bool{}
		}
		days[g.Player][g.date(s)] = true
	}
	for _, own := range days {
		f.add(1, "players")
		f.add(oneIf(len(own) > 1), "returning")
		for i, day := range slices.Sorted(maps.Keys(own)) {
			f.add(1, "day", day, "players")
			f.add(min(i, 1), "day", day, "returning")
		}
	}
}

func (f figures) addEstimates(games []*slowGame, now time.Time) {
	type pair struct{ sum, of float64 }
	parts := map[string]map[int]pair{}
	for _, g := range games {
		add := func(name string, sum, of int64) {
			if parts[name] == nil {
				parts[name] = map[int]pair{}
			}
			group := groupOf(hashPlayer(g.Player))
			parts[name][group] = pair{parts[name][group].sum + float64(sum), parts[name][group].of + float64(of)}
		}
		if outcome := g.outcome(now); outcome != "playing" {
			add("won", oneIf(outcome == "won"), 1)
			add("lost", oneIf(outcome == "lost"), 1)
			add("left", oneIf(outcome == "quit" || outcome == "abandoned"), 1)
		}
		add("turns", int64(len(g.turns)), 1)
		add("seconds", g.result.Tick, engine.TicksPerSecond)
		add("score", g.result.Score, 1)
		add("peak_danger", int64(g.result.PeakDanger), 1)
		for _, t := range g.turns {
			add("scoring", oneIf(t.scoring()), 1)
			add("points", t.points, 1)
			if t.best > 0 {
				add("taken", oneIf(t.points >= t.best), 1)
			}
		}
	}
	for name, groups := range parts {
		var total pair
		for _, p := range groups {
			total = pair{total.sum + p.sum, total.of + p.of}
		}
		mean, n, squares := total.sum/total.of, float64(len(groups)), 0.0
		if f.add(mean, "figure", name); n < 2 {
			continue
		}
		for _, p := range groups {
			squares += math.Pow(p.sum-mean*p.of, 2)
		}
		deviation, t := math.Sqrt(squares*n/(n-1))/total.of, studentT[len(groups)-2]
		interval := &Interval{mean - t*deviation, mean + t*deviation}
		if strings.Contains("won lost left scoring taken", name) {
			if interval = wilson(mean, n, t); deviation > 1e-6 {
				interval = wilson(mean, min(mean*(1-mean)/deviation/deviation, total.of), t)
			}
		}
		f.add(interval.Low, "figure", name, "low")
		f.add(interval.High, "figure", name, "high")
	}
}

func (f figures) addStops(unit string, games []*slowGame, now time.Time, length func(*slowGame) int64) {
	bands := map[int64]int64{}
	for _, g := range games {
		low, high := slowBand(length(g), 64)
		bands[low] = high
		f.add(1, "stop", unit, low, high, g.outcome(now))
	}
	going := 1.0
	for _, low := range slices.Sorted(maps.Keys(bands)) {
		reached, ended := 0.0, 0.0
		for _, g := range games {
			reached += float64(oneIf(length(g) >= low))
			ended += float64(oneIf(length(g) >= low && length(g) <= bands[low] && g.outcome(now) != "playing"))
		}
		going *= 1 - ended/reached
		f.add(going, "stop", unit, low, "going")
	}
}

func (f figures) addTurns(g *slowGame) {
	for _, t := range g.turns {
		means := map[string]int64{"last": oneIf(g.isLast(&t)), "scoring": oneIf(t.scoring()), "points": t.points,
			"popped": int64(t.Popped), "fallen": int64(t.Fallen)}
		f.add(oneIf(t.best >= 0), "quality", "judged")
		if t.best > 0 {
			means["taken"] = oneIf(t.points >= t.best)
			f.add(1, "quality", "chances")
			f.add(means["taken"], "quality", "taken")
			f.add(min(t.points, t.best), "quality", "points taken")
			f.add(t.best, "quality", "points offered")
		}
		for _, fact := range t.Facts {
			if fact.Text != "" {
				means[g.where(fact)] = 1
			} else if fact.Name != FactPiece && fact.Name != engine.FactAngle {
				means[fact.Name+":"] = fact.Value
			}
		}
		for _, fact := range t.Facts {
			where := g.where(fact)
			f.add(1, "band", where)
			for name, n := range means {
				f.add(n, "band", where, name)
				// A text's share is of the turns that have its fact.
				family, _, _ := strings.Cut(name, ":")
				f.add(1, "band", where, family, "of")
			}
		}
		if danger, ok := t.Fact(engine.FactDanger); ok {
			low, _ := slowBand(int64(t.Number), 64)
			f.add(1, "danger", low, "turns")
			f.add(danger.Value, "danger", low)
		}
	}
}

func (f figures) addHeat(g *slowGame, l *layout) {
	f.add(1, "heat", "games")
	for _, t := range g.turns {
		for layer, names := range g.spots(&t, l) {
			for _, name := range names {
				f.add(1, "heat", name, layer)
			}
		}
		if angle, ok := t.Fact(engine.FactAngle); ok {
			bounces, _ := t.Fact(engine.FactBounces)
			radians := float64(angle.Value) / 10_000
			degrees := math.Atan2(math.Sin(radians), math.Cos(radians)) * 180 / math.Pi
			f.add(1, "aim", int(math.Floor(degrees/SectorDegrees))*SectorDegrees, min(bounces.Value, 2))
		}
	}
}

func (f figures) addFrames(g *slowGame) {
	device := cmp.Or(g.Device, "unknown")
	for _, line := range g.recording.Lines {
		if line.Type == replay.PerfLine { // these games have at most one
			perf := line.Perf()
			f.add(1, "frames", device, g.Release, "games")
			f.add(perf.Frames, "frames", device, g.Release)
			f.add(float64(perf.Frames)*perf.P50MS, "frames", device, g.Release, "p50")
			f.add(float64(perf.Frames)*perf.P95MS, "frames", device, g.Release, "p95")
			f.add(len(perf.Long), "frames", device, g.Release, "long")
		}
	}
}
