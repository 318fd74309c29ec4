package analytics

import "github.com/tidemark-replay/tidemark/engine"

// Measure describes a figure.
type Measure struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Unit  string `json:"unit,omitempty"`
	// Share says that its values run from 0 to 1.
	Share bool `json:"share,omitempty"`
}

// GameMeasure is a figure that comes with a confidence interval.
type GameMeasure struct {
	Measure
	// Per names what it is a mean over: "game", "turn" or "chance".
	Per     string `json:"per"`
	parts   func(sums) (sum, of int64)
	divisor float64
}

// shareOfGames is named by its outcome.
func shareOfGames(outcome, title string) *GameMeasure {
	f := &Filter{Outcome: outcome}
	return &GameMeasure{Measure{outcome, title, "", true}, "game", func(row sums) (int64, int64) {
		return f.games(row), outcomesOf(row).Over()
	}, 1}
}

// Behind returns what a share counts, or all that a mean is of.
func (v *View) Behind(m *GameMeasure) Counted {
	var only string
	if m.Share {
		only = m.Name
	}
	if m.Per == "game" {
		return v.GamesWhere(Filter{Outcome: only})
	}
	return v.TurnsWhere(Filter{Only: only})
}

func columnRatio(m Measure, per string, column, of int, divisor float64) *GameMeasure {
	return &GameMeasure{m, per, func(row sums) (int64, int64) { return row.at(column), row.at(of) }, divisor}
}

var (
	winRate    = shareOfGames("won", "Won")
	meanTurns  = columnRatio(Measure{Name: "turns", Title: "Turns a game"}, "game", gameTurns, gameCount, 1)
	peakDanger = columnRatio(Measure{Name: "peak_danger", Title: "Peak danger", Unit: "%"}, "game", gamePeakDanger, gameCount, 1)
	takenRate  = columnRatio(Measure{Name: OnlyTaken, Share: true}, "chance",
		gameTurnSums+turnTaken, gameTurnSums+turnChances, 1)

	gameMeasures = []*GameMeasure{
		winRate,
		shareOfGames("lost", "Lost"),
		shareOfGames(LeftEarly, "Quit or abandoned"),
		meanTurns,
		columnRatio(Measure{Name: "seconds", Title: "Length of a game", Unit: "s"}, "game", gameTicks, gameCount, engine.TicksPerSecond),
		columnRatio(Measure{Name: "score", Title: "Score"}, "game", gameScore, gameCount, 1),
		peakDanger,
		columnRatio(Measure{Name: OnlyScoring, Title: "Turns that score", Share: true}, "turn", gameTurnSums+turnScoring, gameTurns, 1),
		columnRatio(Measure{Name: "points", Title: "Points a turn"}, "turn", gameTurnSums+turnPoints, gameTurns, 1),
		takenRate,
	}
)

// Figure is a measure of a selection.
type Figure struct {
	*GameMeasure
	Estimate
}

// Figures returns the selection's headline figures.
func (v *View) Figures() (figures []Figure) {
	g := v.groups()
	for _, m := range gameMeasures {
		titled := *m
		if m == takenRate {
			titled.Title = TakenTitle(v.Info)
		}
		figures = append(figures, Figure{&titled, g.estimate(m)})
	}
	return figures
}

// TakenTitle is a game's title for the share of chances taken: "Matched the best shot".
func TakenTitle(info *engine.Info) string { return "Matched the best " + info.Nouns().Turn.Singular }

// Contrast is a measure of two selections.
type Contrast struct {
	*GameMeasure
	A Estimate `json:"a"`
	B Estimate `json:"b"`
	// Change is B less A.
	Change Estimate `json:"change"`
}

// Clear reports whether the change's interval leaves out 0.
func (c *Contrast) Clear() bool {
	const rounding = 1e-9
	return c.Change.Interval != nil && (c.Change.Interval.Low > rounding || c.Change.Interval.High < -rounding)
}

// Compare contrasts the figures that two selections both have.
func Compare(a, b *View) []Contrast {
	contrasts := []Contrast{}
	others := b.Figures()
	for i, f := range a.Figures() {
		if other := others[i].Estimate; f.Of > 0 && other.Of > 0 {
			contrasts = append(contrasts, Contrast{f.GameMeasure, f.Estimate, other, other.Minus(&f.Estimate)})
		}
	}
	return contrasts
}

// Quality sets a sample of turns against the engine's best from the same position.
type Quality struct {
	// Judged is the sample's size. A chance is a turn whose best move would have
	// scored, and it is taken by scoring at least as much.
	Judged  int64 `json:"judged"`
	Chances int64 `json:"chances"`
	Taken   int64 `json:"taken"`
	// PointsTaken counts no turn for more than its best move's points.
	PointsTaken   int64    `json:"points_taken"`
	PointsOffered int64    `json:"points_offered"`
	TakenRate     Estimate `json:"taken_rate"`
}

func (g *groups) quality() Quality {
	row := g.total()[gameTurnSums:]
	return Quality{row[turnJudged], row[turnChances], row[turnTaken], row[turnPointsTaken], row[turnPointsOffered], g.estimate(takenRate)}
}

// Quality returns the selection's move quality.
func (v *View) Quality() Quality { return v.groups().quality() }
