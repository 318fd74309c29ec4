package analytics

import (
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestOnlyALevelThatBreaksTheCurveIsFlagged(t *testing.T) {
	for _, c := range []struct {
		name    string
		endless bool
		reach   float64
		eases   []float64
		want    string
	}{
		{"a steady slope", false, 0.05, []float64{0.95, 0.85, 0.75, 0.65, 0.55, 0.45}, ""},
		{"a wall", false, 0.05, []float64{0.9, 0.85, 0.1, 0.75, 0.7}, "2 too hard;"},
		{"a wall at the start", false, 0.05, []float64{0.1, 0.85, 0.8, 0.75}, "0 too hard;"},
		{"a wall near the end", false, 0.05, []float64{0.9, 0.85, 0.8, 0.1, 0.75}, "3 too hard;"},
		{"a gift", false, 0.05, []float64{0.5, 0.45, 0.95, 0.4, 0.35}, "2 too easy;"},
		{"an easy first level", false, 0.05, []float64{1, 0.5, 0.45, 0.4}, ""},
		{"a wall that may be luck", false, 0.5, []float64{0.9, 0.85, 0.1, 0.75, 0.7}, ""},
		{"two levels", false, 0.05, []float64{0.9, 0.1}, ""},
		{"a short endless level", true, 5, []float64{100, 90, 20, 80, 70}, "2 too hard;"},
	} {
		levels := Levels{Endless: c.endless}
		for i, ease := range c.eases {
			level := Level{LevelName: LevelName{Level: fmt.Sprint(i)}}
			*levels.Ease(&level.People) = Estimate{Value: ease, Of: CurveGames, Interval: &Interval{ease - c.reach, ease + c.reach}}
			levels.Levels = append(levels.Levels, level)
		}
		levels.flag(func(l *Level) *Funnel { return &l.People })
		got := ""
		for _, level := range levels.Levels {
			if level.People.Flag != "" {
				got += fmt.Sprintf("%s %s;", level.Level, level.People.Flag)
			}
		}
		if got != c.want {
			t.Errorf("%s: the flags are %q, want %q", c.name, got, c.want)
		}
	}
}

func TestTheHardestLevelIsOneThatPlayersGet(t *testing.T) {
	type row struct {
		name            string
		origin          levelOrigin
		games           int64
		winRate, danger float64
	}
	for name, c := range map[string]struct {
		rows []row
		want string
	}{
		"alone":                 {[]row{{"a", live, 10, 0.9, 50}, {"b", live, 9, 0, 100}}, ""},
		"equal win rates":       {[]row{{"a", live, 10, 1, 20}, {"b", live, 10, 1, 70}, {"c", live, 10, 1, 40}}, "1;"},
		"equal in all":          {[]row{{"a", live, 10, 0, 100}, {"b", live, 10, 0, 100}}, ""},
		"a tie for hardest":     {[]row{{"a", live, 10, 1, 20}, {"b", live, 10, 0, 100}, {"c", live, 10, 0, 100}}, "1;2;"},
		"an easier draft":       {[]row{{"a", live, 10, 0.9, 0}, {"b", live, 10, 0.2, 0}, {"b", unreleased, 10, 0.95, 0}}, "1;"},
		"a harder draft":        {[]row{{"a", live, 10, 0.9, 0}, {"b", live, 10, 0.5, 0}, {"c", unreleased, 10, 0, 0}}, "1;"},
		"only drafts":           {[]row{{"a", unreleased, 10, 0.9, 0}, {"b", unreleased, 10, 0.5, 0}}, "1;"},
		"a mend in a new build": {[]row{{"a", live, 10, 0.9, 0}, {"b", released, 10, 0.2, 0}, {"b", live, 10, 0.95, 0}}, "0;"},
		"a mend taken back":     {[]row{{"a", live, 10, 0.9, 0}, {"b", live, 10, 0.2, 0}, {"b", released, 10, 0.95, 0}}, "1;"},
	} {
		var levels Levels
		for i, r := range c.rows {
			levels.Levels = append(levels.Levels, Level{LevelName: LevelName{Level: r.name, Revision: fmt.Sprint(i)}, origin: r.origin, Draft: r.origin == unreleased,
				People: Funnel{WinRate: Estimate{Value: r.winRate, Of: r.games}, PeakDanger: Estimate{Value: r.danger}}})
		}
		got := ""
		for _, level := range levels.Hardest(func(l *Level) *Funnel { return &l.People }) {
			got += level.Revision + ";"
		}
		if got != c.want {
			t.Errorf("%s: the hardest are the rows %q, want %q", name, got, c.want)
		}
	}
}

func TestARevisionIsALevelsContent(t *testing.T) {
	info, level := replay.Describe(rules, "rail"), builtIn("rail", 0)
	fields, backwards := level.Fields(), field.Value{}
	for i := range fields {
		backwards = backwards.With(fields[len(fields)-1-i].Name, fields[len(fields)-1-i].Value)
	}
	want := turntable.Revision(info, level)
	for _, same := range []field.Value{{}, field.StringValue(" Spiral "), backwards} {
		if got := turntable.Revision(info, same); got != want {
			t.Errorf("%s has the revision %s, want %s", same, got, want)
		}
	}
	if turntable.Revision(info, level.With("speed", field.IntValue(29))) == want {
		t.Error("an edit gives no new revision")
	}
}

func TestAPublishedLevelIsEndlessByItsContent(t *testing.T) {
	const game = "bubbletrouble"
	w, info := newWorld(t), replay.Describe(rules, game)
	_, err := w.store.AddBuild(t.Context(), []byte("rules"), []string{game}, store.Origin{})
	check(t, err)
	publisher := levels.Publisher{Store: w.store, Builds: &replay.Builds{Module: []byte("rules"), Native: rules}}
	puzzle, err := info.Level(field.StringValue("kite"))
	check(t, err)
	renamed := func(level field.Value, name string) field.Value { return level.With("name", field.StringValue(name)) }
	for i, level := range []field.Value{renamed(puzzle, "new puzzle"), renamed(info.Levels[0], "kite")} {
		_, err := publisher.Publish(t.Context(), game, level, levels.Everyone, levels.AnyVersion)
		check(t, err)
		w.upload(play(t, bot.Random, game, level, uint64(i), 2))
	}
	got := ""
	for _, level := range w.view("game=" + game).Levels().Levels {
		got += fmt.Sprintf("%s: %d won, endless %t; ", level.Level, level.Bots.Outcomes.Won, level.Endless)
	}
	if want := "kite: 0 won, endless true; new puzzle: 0 won, endless false; "; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
