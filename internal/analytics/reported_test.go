package analytics

import (
	"math"
	"strings"
	"testing"
)

func (f figures) putOutcomes(o Outcomes, name ...any) {
	for i, n := range o.List() {
		f.add(n, append(name, OutcomeNames[i])...)
	}
}

func (f figures) putTotals(t Totals, name ...any) {
	for label, n := range map[string]int64{"games": t.Games, "turns": t.Turns, "ticks": t.Ticks, "score": t.Score} {
		f.add(n, append(name, label)...)
	}
	f.putOutcomes(t.Outcomes, name...)
}

func (f figures) putEstimate(e Estimate, name ...any) {
	f.add(e.Value, name...)
	if f.add(e.Of, append(name, "of")...); e.Interval != nil {
		f.add(e.Interval.Low, append(name, "low")...)
		f.add(e.Interval.High, append(name, "high")...)
	}
}

func (f figures) putQuality(q Quality, name string) {
	for label, n := range map[string]int64{"judged": q.Judged, "chances": q.Chances, "taken": q.Taken, "points taken": q.PointsTaken, "points offered": q.PointsOffered} {
		f.add(n, name, "quality", label)
	}
	f.putEstimate(q.TakenRate, name, "mean", "taken")
}

// reported names a report's numbers as slowFigures does.
func reported(r *Report) figures {
	f := figures{}
	f.putTotals(r.Totals, "total")
	for label, n := range map[string]int64{"diverged": r.LeftOut.Diverged, "broken": r.LeftOut.Broken, "unchecked": r.LeftOut.Unchecked,
		"lab": r.LeftOut.Sandbox, "other": r.LeftOut.OtherPlayers} {
		f.add(n, "left out", label)
	}
	f.add(r.Players.Count, "players")
	f.add(r.Players.Returning, "returning")
	for _, day := range r.Days {
		f.putTotals(day.Totals, "day", day.Date)
		f.add(day.Players, "day", day.Date, "players")
		f.add(day.Returning, "day", day.Date, "returning")
	}
	for _, g := range r.ByGame {
		f.putTotals(g.Totals, "game", g.Game)
	}
	for _, figure := range r.Figures {
		f.putEstimate(figure.Estimate, "figure", "mean", figure.Name)
	}
	if r.GameReport != nil {
		f.putGames(r.GameReport)
		f.putTurns(r.GameReport)
	}
	return f
}

func (f figures) putGames(r *GameReport) {
	for unit, stops := range map[string][]Stop{"turn": r.Survival.ByTurn, "second": r.Survival.BySecond} {
		for _, stop := range stops {
			f.putOutcomes(stop.Outcomes, "stop", unit, stop.From, stop.To)
			f.add(stop.Going, "stop", unit, stop.From, "going")
		}
	}
	for _, l := range r.ByLevel.Levels {
		for people, funnel := range map[bool]Funnel{true: l.People, false: l.Bots} {
			name := funnelName(l.Level, l.Revision, people)
			f.putTotals(funnel.Totals, name)
			f.add(funnel.AttemptsPerWin, name, "attempts")
			f.putEstimate(funnel.WinRate, name, "mean", "won")
			f.putEstimate(funnel.MeanTurns, name, "mean", "turns")
			f.putEstimate(funnel.PeakDanger, name, "mean", "peak_danger")
			f.putQuality(funnel.Quality, name)
		}
	}
	for _, t := range r.FrameTimes {
		f.add(t.Games, "frames", t.Device, t.Release, "games")
		f.add(t.Frames, "frames", t.Device, t.Release)
		f.add(t.P50MS*float64(t.Frames), "frames", t.Device, t.Release, "p50")
		f.add(t.P95MS*float64(t.Frames), "frames", t.Device, t.Release, "p95")
		f.add(t.Long, "frames", t.Device, t.Release, "long")
	}
}

func (f figures) putTurns(r *GameReport) {
	for _, d := range r.Survival.Danger {
		f.add(d.Turns, "danger", d.From, "turns")
		f.add(d.Mean*float64(d.Turns), "danger", d.From)
	}
	for _, fact := range r.ByFact.Facts {
		for _, band := range fact.Bands {
			f.add(band.Turns, "band", band.Where)
			families := map[string]int64{}
			for name, mean := range band.Means {
				f.add(mean.Sum, "band", band.Where, name)
				family, _, _ := strings.Cut(name, ":")
				families[family] = mean.Of
			}
			for family, of := range families {
				f.add(of, "band", band.Where, family, "of")
			}
		}
	}
	f.putQuality(r.Quality, "sample")
	for _, sign := range r.Signs {
		f.add(sign.excess(), "sign", sign.Fact)
		f.add(sign.Last.Of, "sign", sign.Fact, "last")
		f.add(sign.Other.Of, "sign", sign.Fact, "other")
	}
	if r.Heatmap == nil {
		return
	}
	f.add(r.Heatmap.Games, "heat", "games")
	f.add(r.Heatmap.Turns, "heat", "turns")
	for _, spot := range r.Heatmap.Spots {
		for layer, n := range spot.Counts {
			f.add(n, "heat", spot.Name, layer)
		}
	}
	for _, sector := range r.Heatmap.Aims {
		for bounces, n := range sector.Shots {
			f.add(n, "aim", sector.Degrees, bounces)
		}
	}
}

func (f figures) mustEqual(t *testing.T, want figures, what string) {
	t.Helper()
	wrong := 0
	for name := range want {
		f[name] += 0
	}
	for name, got := range f {
		if !(math.Abs(got-want[name]) <= 1e-7*max(1, math.Abs(got))) && wrong < 10 {
			t.Errorf("%s: %s is %v, and the slow way gives %v", what, strings.TrimSpace(name), got, want[name])
			wrong++
		}
	}
	if wrong > 0 {
		t.FailNow()
	}
}
