package insights

import (
	"testing"

	"github.com/tidemark-replay/tidemark/internal/analytics"
)

func TestTheHardestLevelIsInUseAndHasEnoughGames(t *testing.T) {
	var levels analytics.Levels
	people := side{of: func(l *analytics.Level) *analytics.Funnel { return &l.People }}
	for _, c := range []struct {
		name    string
		games   int64
		winRate float64
		hardest string
	}{
		{"first", 10, 0.9, ""},
		{"barely played", 9, 0, ""},
		{"edited", 10, 0.2, "edited"},
		{"edited", 10, 0.95, "first"},
	} {
		level := analytics.Level{LevelName: analytics.LevelName{Level: c.name}}
		level.People.WinRate = analytics.Estimate{Value: c.winRate, Of: c.games}
		levels.Levels = append(levels.Levels, level)
		got := ""
		if level := people.hardest(levels); level != nil {
			got = level.Level
		}
		if got != c.hardest {
			t.Errorf("after %+v, the hardest is %q", c, got)
		}
	}
}
