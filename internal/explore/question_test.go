package explore

import (
	"net/url"
	"slices"
	"testing"
)

// A question is saved as its query, so that must read back as the same question.
func FuzzQuestion(f *testing.F) {
	f.Add("", "Turns", "turn.points == 0\r\n&& has(facts.shot)", "turn.turn", "P90 (turn.points)")
	f.Add("chart", "", "turn.turn > 1\r\r\n&& true", "game.level", `ſum(len("a)"))`)
	f.Add("funnel", "games", `event.name == "buy"`, "game.turns > 0", "")
	f.Add("cohorts", "", "game.seconds < 60 \xff\x00", "", "count()")
	f.Fuzz(func(t *testing.T, kind, count, first, second, measure string) {
		q, err := ParseQuestion(url.Values{KindParam: {kind}, CountParam: {count}, WhereParam: {first}, GroupByParam: {second},
			StepParam: {first, second}, MeasureParam: {measure}})
		if err != nil {
			return
		}
		saved := q.Query().Encode()
		query, _ := url.ParseQuery(saved)
		if again, err := ParseQuestion(query); err != nil || again.Query().Encode() != saved {
			t.Errorf("%s reads back as %s, %v", saved, again.Query().Encode(), err)
		}
		statistics := []Statistic{CountOfRows, CountOfPlayers, Share, Mean, Sum, Min, Max, Percentile}
		if p, err := compile(q, fixedSchema()); err != nil && !IsFaulty(err) {
			t.Errorf("%s gives an error that would be blamed on the server: %v", saved, err)
		} else if err == nil && !slices.Contains(statistics, p.measure.statistic) {
			t.Errorf("%s has the statistic %q", saved, p.measure.statistic)
		}
	})
}
