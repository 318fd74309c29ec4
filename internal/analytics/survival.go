package analytics

// Survival is how long games last.
type Survival struct {
	// ByTurn and BySecond list the lengths at which some game stopped, in order.
	ByTurn   []Stop   `json:"by_turn"`
	BySecond []Stop   `json:"by_second"`
	Danger   []Danger `json:"danger"`
}

// Stop is the games whose length is from From to To. The two are the same up to 63,
// and after that within a thirtieth.
type Stop struct {
	From     int64    `json:"from"`
	To       int64    `json:"to"`
	Outcomes Outcomes `json:"outcomes"`
	// Going is the share of games that go on beyond To. A game that is being played
	// counts for as far as it has come, as in a Kaplan–Meier estimate.
	Going float64 `json:"going"`
}

// Danger is the mean danger after the turns numbered From to To.
type Danger struct {
	From  int64   `json:"from"`
	To    int64   `json:"to"`
	Turns int64   `json:"turns"`
	Mean  float64 `json:"mean"`
}

// Survival says how long the selection's games last.
func (v *View) Survival() Survival {
	s := Survival{v.stops(topicEndTurn), v.stops(topicEndSecond), []Danger{}}
	for _, row := range v.tally.sorted(1 << topicDanger) {
		from, to := progressScale.bounds(row.band())
		s.Danger = append(s.Danger, Danger{from, to, row.at(0), ratio(row.at(1), row.at(0))})
	}
	return s
}

func (v *View) stops(t topic) []Stop {
	stops, left, going := []Stop{}, v.Totals().Games, 1.0
	for _, row := range v.tally.sorted(1 << t) {
		from, to := progressScale.bounds(row.band())
		outcomes := outcomesOf(row.sums)
		going *= 1 - ratio(outcomes.Over(), left)
		left -= outcomes.Over() + outcomes.Playing
		stops = append(stops, Stop{from, to, outcomes, going})
	}
	return stops
}
