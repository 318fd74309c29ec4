package analytics

import "github.com/tidemark-replay/tidemark/engine"

// Outcomes counts games by how they stand.
type Outcomes struct {
	Won     int64 `json:"won"`
	Lost    int64 `json:"lost"`
	Quit    int64 `json:"quit"`
	Crashed int64 `json:"crashed"`
	// A game with no end line is being played until it has been idle for [IdleTime].
	Abandoned int64 `json:"abandoned"`
	Playing   int64 `json:"playing"`
}

// OutcomeNames names the outcomes in the order of [Outcomes.List].
var OutcomeNames = []string{"won", "lost", "quit", "crashed", "abandoned", "playing"}

// List returns the counts in the order of [OutcomeNames].
func (o Outcomes) List() []int64 {
	return []int64{o.Won, o.Lost, o.Quit, o.Crashed, o.Abandoned, o.Playing}
}

// Over counts the games that are no longer being played.
func (o Outcomes) Over() int64 { return o.Won + o.Lost + o.Quit + o.Crashed + o.Abandoned }

func outcomesOf(row sums) Outcomes {
	row = row.widened(gameCount)
	return Outcomes{row[won], row[lost], row[quit], row[crashed], row[unfinished], row[playing]}
}

// Totals are the sums over some games.
type Totals struct {
	Games    int64    `json:"games"`
	Turns    int64    `json:"turns"`
	Ticks    int64    `json:"ticks"`
	Score    int64    `json:"score"`
	Outcomes Outcomes `json:"outcomes"`
}

func totalsOf(row sums) Totals {
	return Totals{row.at(gameCount), row.at(gameTurns), row.at(gameTicks), row.at(gameScore), outcomesOf(row)}
}

// MeanSeconds is the length of a game.
func (t Totals) MeanSeconds() float64 { return ratio(t.Ticks, t.Games) / engine.TicksPerSecond }

// MeanScore is the score of a game.
func (t Totals) MeanScore() float64 { return ratio(t.Score, t.Games) }

// groups holds the game columns of each group of players.
type groups [PlayerGroups]sums

func (g *groups) add(t tally) {
	for i := range g {
		g[i] = g[i].plus(t[keyOf(topicGroup, 0, i)], 1)
	}
}

func (g *groups) total() sums {
	total := make(sums, gameColumns)
	for _, row := range g {
		total.plus(row, 1)
	}
	return total
}

// groupsWhere adds up some of the selection's series, whoever played them.
func (v *View) groupsWhere(wanted func(*series) bool) *groups {
	var g groups
	for _, s := range v.series {
		if wanted(s) {
			g.add(s.tally)
		}
	}
	return &g
}

func (v *View) groups() *groups {
	var g groups
	g.add(v.tally)
	return &g
}

// Totals returns the sums over the selection.
func (v *View) Totals() Totals { return totalsOf(v.groups().total()) }

// LeftOut counts the selection's games that are in no figure.
type LeftOut struct {
	Diverged  int64 `json:"diverged"`
	Broken    int64 `json:"broken"`
	Unchecked int64 `json:"unchecked"`
	Sandbox   int64 `json:"sandbox"`
	// OtherPlayers counts the verified games that only the choice of players
	// leaves out.
	OtherPlayers int64 `json:"other_players"`
}

// LeftOut counts the games that are in no figure.
func (v *View) LeftOut() LeftOut {
	row := v.tally[keyOf(topicLeftOut, 0, 0)].widened(int(states))
	others := v.groupsWhere(func(s *series) bool { return !s.chosen && v.Selection.hasChecked(&s.seriesName) })
	apart := v.groupsWhere(func(s *series) bool { return !s.chosen && s.unchecked && v.Selection.hasPlayer(s.bot) })
	return LeftOut{row[diverged], row[broken], row[unchecked] + apart.total()[gameCount], row[sandbox], others.total()[gameCount]}
}

// UncheckedTotals returns the sums over the games that no rerun has checked, and that the selection
// has or would have but for [Selection.Checked].
func (v *View) UncheckedTotals() Totals {
	return totalsOf(v.groupsWhere(func(s *series) bool { return s.unchecked && v.Selection.hasPlayer(s.bot) }).total())
}

// GameTotals are one game's.
type GameTotals struct {
	Game string `json:"game"`
	Totals
}

// Games returns the totals of each game that the selection has any of, by name.
func (v *View) Games() []GameTotals {
	games := []GameTotals{}
	for i, first := range v.known {
		if i > 0 && v.known[i-1].game == first.game {
			continue
		}
		if total := v.groupsWhere(func(s *series) bool { return s.chosen && s.game == first.game }).total(); total[gameCount] > 0 {
			games = append(games, GameTotals{first.game, totalsOf(total)})
		}
	}
	return games
}
