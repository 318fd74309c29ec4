package analytics

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/internal/store"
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
	funnels := map[string][]*slowGame{}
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
			name := funnelName(g.Level, g.revision, g.Bot == "")
			funnels[name] = append(funnels[name], g)
		}
	}
	f.addPlayers(chosen, s)
	f.addEstimates("figure", chosen, now)
	if s.Game == "" {
		return f
	}
	for name, games := range funnels {
		f.addFunnel(name, games, now)
	}
	f.addQuality("sample", chosen, now)
	f.addSigns(chosen)
	f.addStops("turn", chosen, now, func(g *slowGame) int64 { return int64(len(g.turns)) })
	f.addStops("second", chosen, now, func(g *slowGame) int64 { return g.result.Tick / engine.TicksPerSecond })
	for _, g := range chosen {
		f.addTurns(g)
		f.addFrames(g)
		if r.Heatmap != nil && g.Level == r.Heatmap.Level && g.revision == r.Heatmap.Revision {
			l, err := turntable.LayoutOf(t.Context(), rules, g.Game, g.recording.Start.Level)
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
		f.add(store.OneIf(len(own) > 1), "returning")
		for i, day := range slices.Sorted(maps.Keys(own)) {
			f.add(1, "day", day, "players")
			f.add(min(i, 1), "day", day, "returning")
		}
	}
}

// addEstimates adds the named measures, or all if none is named.
func (f figures) addEstimates(whose string, games []*slowGame, now time.Time, only ...string) {
	type pair struct{ sum, of float64 }
	parts := map[string]map[int]pair{}
	for _, g := range games {
		add := func(name string, sum, of int64) {
			if len(only) > 0 && !slices.Contains(only, name) {
				return
			}
			f.add(1, whose, "mean", name, "of")
			if parts[name] == nil {
				parts[name] = map[int]pair{}
			}
			group := groupOf(store.HashPlayer(g.Player))
			parts[name][group] = pair{parts[name][group].sum + float64(sum), parts[name][group].of + float64(of)}
		}
		if outcome := g.outcome(now); outcome != "playing" {
			add("won", store.OneIf(outcome == "won"), 1)
			add("lost", store.OneIf(outcome == "lost"), 1)
			add("left", store.OneIf(outcome == "quit" || outcome == "abandoned"), 1)
		}
		add("turns", int64(len(g.turns)), 1)
		add("seconds", g.result.Tick, engine.TicksPerSecond)
		add("score", g.result.Score, 1)
		add("peak_danger", int64(g.result.PeakDanger), 1)
		for _, t := range g.turns {
			add("scoring", store.OneIf(t.scoring()), 1)
			add("points", t.points, 1)
			if t.best > 0 {
				add("taken", store.OneIf(t.points >= t.best), 1)
			}
		}
	}
	for name, groups := range parts {
		var total pair
		for _, p := range groups {
			total = pair{total.sum + p.sum, total.of + p.of}
		}
		mean, n, squares := total.sum/total.of, float64(len(groups)), 0.0
		if f.add(mean, whose, "mean", name); n < 2 {
			continue
		}
		for _, p := range groups {
			residual := p.sum - mean*p.of
			squares += residual * residual
		}
		deviation, t := math.Sqrt(squares*n/(n-1))/total.of, studentT[len(groups)-2]
		interval := &Interval{mean - t*deviation, mean + t*deviation}
		switch name {
		case "turns", "seconds":
			interval.Low = max(interval.Low, 0)
		case "peak_danger":
			interval = &Interval{max(interval.Low, 0), min(interval.High, 100)}
		}
		if slices.Contains([]string{"won", "lost", "left", "scoring", "taken"}, name) {
			if interval = wilson(mean, n, t); deviation > 1e-6 {
				interval = wilson(mean, min(mean*(1-mean)/deviation/deviation, total.of), t)
			}
		}
		f.add(interval.Low, whose, "mean", name, "low")
		f.add(interval.High, whose, "mean", name, "high")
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
			reached += float64(store.OneIf(length(g) >= low))
			ended += float64(store.OneIf(length(g) >= low && length(g) <= bands[low] && g.outcome(now) != "playing"))
		}
		going *= 1 - ended/reached
		f.add(going, "stop", unit, low, "going")
	}
}

func (f figures) addTurns(g *slowGame) {
	for _, t := range g.turns {
		means := map[string]int64{"last": store.OneIf(g.isLast(&t)), "scoring": store.OneIf(t.scoring()), "points": t.points,
			"popped": int64(t.Popped), "fallen": int64(t.Fallen)}
		if t.best > 0 {
			means["taken"] = store.OneIf(t.points >= t.best)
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

func (f figures) addHeat(g *slowGame, l *turntable.Layout) {
	f.add(1, "heat", "games")
	f.add(len(g.turns), "heat", "turns")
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

func funnelName(level, revision string, people bool) string {
	return fmt.Sprint("level ", level, " ", revision, " ", people)
}

func (f figures) addFunnel(name string, games []*slowGame, now time.Time) {
	var over, wins int64
	for _, g := range games {
		f.addTotals(g, now, name)
		over += store.OneIf(g.outcome(now) != "playing")
		wins += store.OneIf(g.outcome(now) == "won")
	}
	if wins > 0 {
		f.add(float64(over)/float64(wins), name, "attempts")
	}
	f.addEstimates(name, games, now, "won", "turns", "peak_danger")
	f.addQuality(name, games, now)
}

func (f figures) addQuality(name string, games []*slowGame, now time.Time) {
	f.addEstimates(name, games, now, "taken")
	for _, g := range games {
		for _, t := range g.turns {
			if f.add(store.OneIf(t.best >= 0), name, "quality", "judged"); t.best > 0 {
				f.add(1, name, "quality", "chances")
				f.add(store.OneIf(t.points >= t.best), name, "quality", "taken")
				f.add(min(t.points, t.best), name, "quality", "points taken")
				f.add(t.best, name, "quality", "points offered")
			}
		}
	}
}

// addSigns tries every value of every fact, and every range of a number's bands.
func (f figures) addSigns(games []*slowGame) {
	var last, other float64
	for _, g := range games {
		for _, t := range g.turns {
			last, other = last+float64(store.OneIf(g.isLast(&t))), other+float64(store.OneIf(!g.isLast(&t)))
		}
	}
	if last < 5*LastTurns || other == 0 {
		return
	}
	excess := map[string]float64{}
	for _, g := range games {
		for _, t := range g.turns {
			weight := map[bool]float64{true: 1 / last, false: -1 / other}[g.isLast(&t)]
			excess[":"] += weight * float64(store.OneIf(!t.scoring()))
			for _, fact := range t.Facts {
				excess[g.where(fact)] += weight
			}
		}
	}
	strongest := map[string]float64{}
	for from := range excess {
		fact, _, _ := strings.Cut(from, ":")
		for to := range excess {
			if to != from && !between(fact, from, to) {
				continue
			}
			sum := 0.0
			for where, n := range excess {
				if where == from && to == from || fact != FactPiece && between(fact, from, where, to) {
					sum += n
				}
			}
			strongest[fact] = max(strongest[fact], sum)
		}
	}
	for fact, n := range strongest {
		if n >= 0.1 && fact != engine.FactDanger {
			f.add(n, "sign", fact)
			f.add(last, "sign", fact, "last")
			f.add(other, "sign", fact, "other")
		}
	}
}

// between reports whether some conditions are on a fact's numbers, and in order.
func between(fact string, wheres ...string) bool {
	var lows []int64
	for _, where := range wheres {
		value, ok := strings.CutPrefix(where, fact+":")
		if !ok {
			return false
		}
		numbers, ok := parseRange(value)
		if !ok {
			return false
		}
		lows = append(lows, numbers.Low)
	}
	return slices.IsSorted(lows)
}
