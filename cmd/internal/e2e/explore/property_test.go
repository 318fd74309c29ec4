package explore

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/expression"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// A truth is ordered so that "and" is min, "or" is max and "not" is minus.
type truth int

const (
	no truth = iota - 1
	unknown
	yes
)

// A condition has its text, and a direct way to work it out.
type condition struct {
	source string
	of     func(scope object) truth
}

// An asker makes random questions of the fields that some games have.
type asker struct {
	dice   *rand.Rand
	values map[string][]any
}

func pick[T any](a *asker, from ...T) T { return from[a.dice.IntN(len(from))] }

// path chooses each root equally often, and the fact that the older build lacks more often than the others.
func (a *asker) path(test func(value any) bool) string {
	for {
		root := pick(a, "turn.", "turn.", "facts.", "facts.shot", "game.", "state.", "before.")
		paths := slices.DeleteFunc(slices.Sorted(maps.Keys(a.values)), func(path string) bool {
			return !strings.HasPrefix(strings.TrimPrefix(path, "len("), root) || !test(a.values[path][0])
		})
		if len(paths) > 0 {
			return pick(a, paths...)
		}
	}
}

func anyValue(any) bool { return true }

func isNumber(value any) bool { _, is := value.(float64); return is }

func (a *asker) condition(depth int) condition {
	if depth == 0 {
		return a.comparison()
	}
	left, right := a.condition(a.dice.IntN(depth)), a.condition(a.dice.IntN(depth))
	return pick(a,
		condition{"!(" + left.source + ")", func(s object) truth { return -left.of(s) }},
		condition{"(" + left.source + ") && (" + right.source + ")", func(s object) truth { return min(left.of(s), right.of(s)) }},
		condition{"(" + left.source + ") || (" + right.source + ")", func(s object) truth { return max(left.of(s), right.of(s)) }})
}

func (a *asker) comparison() condition {
	path, operator := a.path(anyValue), pick(a, "==", "!=")
	constant := pick(a, a.values[path]...)
	otherSource, other := expression.Literal(constant), func(object) any { return constant }
	if earlier := strings.Replace(path, "state.", "before.", 1); earlier != path && a.dice.IntN(2) == 0 {
		otherSource, other = earlier, func(s object) any { return valueOf(s, earlier) }
	}
	if isNumber(constant) {
		operator = pick(a, "==", "!=", "<", ">=", ">")
	}
	return condition{path + " " + operator + " " + otherSource, func(s object) truth {
		left, right := valueOf(s, path), other(s)
		x, _ := left.(float64)
		y, _ := right.(float64)
		if left == nil || right == nil {
			return unknown
		} else if map[string]bool{"==": left == right, "!=": left != right, "<": x < y, ">=": x >= y, ">": x > y}[operator] {
			return yes
		}
		return no
	}}
}

// A directRow is a turn or a game, with what the question's expressions give there.
type directRow struct {
	place, player string
	truth         truth
	group, value  any
}

type question struct {
	where                    condition
	groupBy, statistic, of   string
	count, build, device, to string
}

func (q *question) measure() string {
	if q.of == "" {
		return q.statistic
	}
	return q.statistic + "(" + q.of + ")"
}

// rows takes the games newest first.
func (q *question) rows(games []directGame) (rows []directRow) {
	for _, g := range slices.Backward(games) {
		if !strings.HasPrefix(g.Start.Build, q.build) || q.device != "" && q.device != g.Start.Client.Device || q.to != "" && g.Start.Received.Format(time.DateOnly) > q.to {
			continue
		}
		var turns []directRow
		for i, scope := range g.turns {
			turns = append(turns, directRow{fmt.Sprint(g.Start.ID, "/", i+1), g.Start.Player, q.where.of(scope), valueOf(scope, q.groupBy), valueOf(scope, q.of)})
		}
		if q.count == "turns" {
			rows = append(rows, turns...)
			continue
		}
		// A game is read at its first turn that meets a condition on turns, and otherwise at its last.
		row, best := turns[len(turns)-1], slices.MaxFunc(turns, func(a, b directRow) int { return int(a.truth - b.truth) })
		if best.truth == yes && isAboutTurns(q.where.source) {
			row = best
		}
		row.place, row.truth = g.Start.ID, best.truth
		rows = append(rows, row)
	}
	return rows
}

func isAboutTurns(source string) bool {
	return slices.ContainsFunc([]string{"turn.", "facts.", "state.", "before."}, func(root string) bool { return strings.Contains(source, root) })
}

// figures is what both ways of answering give for a group.
type figures struct {
	Matches, Of int64
	Value       float64
}

func (q *question) figures(rows []directRow) (f figures) {
	var values []float64
	players := map[string]bool{}
	for _, row := range rows {
		if row.truth == yes {
			f.Matches++
			players[row.player] = true
			if number, known := row.value.(float64); known {
				values, f.Value = append(values, number), f.Value+number
			}
		}
	}
	slices.Sort(values)
	switch f.Of = int64(len(values)); {
	case q.statistic == "count":
		f.Of, f.Value = f.Matches, float64(f.Matches)
	case q.statistic == "players":
		f.Of, f.Value = f.Matches, float64(len(players))
	case q.statistic == "share":
		f.Of, f.Value = int64(len(rows)), float64(f.Matches)/float64(max(len(rows), 1))
	case q.statistic == "mean":
		f.Value /= float64(max(f.Of, 1))
	case q.statistic != "sum" && f.Of > 0:
		tenths := map[string]int{"median": 5, "p90": 9}[q.statistic]
		f.Value = values[(len(values)*tenths+9)/10-1]
	}
	return f
}

// holds reports whether a row belongs in a group. It leaves "(other)" to the caller.
func holds(g *explore.Group, row *directRow) bool {
	number, isNumber := row.group.(float64)
	switch {
	case g.Low != nil:
		return isNumber && *g.Low <= number && number < *g.High
	case g.Key == nil:
		return g.Label == "(unknown)" && row.group == nil
	}
	return g.Key == row.group
}

func (q *question) check(t *testing.T, got *explore.Answer, listed []string, rows []directRow) {
	var matches []string
	known := slices.DeleteFunc(slices.Clone(rows), func(row directRow) bool { return row.truth == unknown })
	for _, row := range known {
		if row.truth == yes {
			matches = append(matches, row.place)
		}
	}
	if diff := gocmp.Diff(matches, listed); diff != "" || got.Chart.Unknown.Count != int64(len(rows)-len(known)) || got.Chart.Share.Of != int64(len(known)) {
		t.Fatalf("%+v: %d are unknown, and it says %d; %s", q, len(rows)-len(known), got.Chart.Unknown.Count, diff)
	}
	compare := func(g *explore.Group, rows []directRow) {
		// Percentiles have three digits.
		near := cmpopts.EquateApprox(map[bool]float64{false: 1e-9, true: 0.005}[got.Chart.Statistic == explore.Percentile], 0)
		if diff := gocmp.Diff(q.figures(rows), figures{g.Matches, g.Figure.Of, g.Figure.Value}, near); diff != "" {
			t.Fatalf("%+v, group %s: %s", q, g.Label, diff)
		}
		if i := g.Figure.Interval; i != nil && (i.Low > g.Figure.Value || i.High < g.Figure.Value || math.IsNaN(i.Low+i.High)) {
			t.Fatalf("%+v, group %s: %v is outside %v", q, g.Label, g.Figure.Value, i)
		}
		if list, _ := got.List(g.Behind.Mark); int64(len(list.Rows)) != min(g.Behind.Count, explore.MaxListed) {
			t.Fatalf("%+v, group %s: it lists %d of %d", q, g.Label, len(list.Rows), g.Behind.Count)
		}
	}
	compare(&got.Chart.Total, known)
	rest := slices.DeleteFunc(known, func(row directRow) bool { return q.groupBy == "" || row.truth == no && q.statistic != "share" })
	for _, g := range slices.SortedStableFunc(slices.Values(got.Chart.Groups), func(a, b explore.Group) int {
		return cmp.Compare(strings.Count(a.Label, "(other)"), strings.Count(b.Label, "(other)"))
	}) {
		isIn := func(row directRow) bool { return holds(&g, &row) || g.Label == "(other)" }
		compare(&g, slices.DeleteFunc(slices.Clone(rest), func(row directRow) bool { return !isIn(row) }))
		rest = slices.DeleteFunc(rest, isIn)
	}
	if len(rest) > 0 {
		t.Fatalf("%+v: %+v is in no group", q, rest[0])
	}
}

// fillForQuestions stores games of Marshfall on two builds and of an added game, oldest first, among others that must not count.
func (s *site) fillForQuestions() map[string][]directGame {
	current, older, added := s.Builds.CurrentID(), s.addBuild(releasedModule(s.t)), s.addBuild(exampletest.Go(s.t))
	games := map[string][]directGame{}
	for i, build := range []string{older, added, older, current, added, current, older, added, current, added, current, current, current} {
		start := replay.Start{ID: hexID(i + 1), Player: hexID(i % 5), Game: "marshfall", Seed: uint64(i), Build: build, Received: daysAgo(20 - i),
			Client: replay.Client{Device: []string{"phone", "desktop"}[i%2]}}
		if build == added {
			start.Game = "sweep"
		}
		r := s.play([]bot.Bot{bot.Casual, bot.Greedy, bot.Casual}[i%3], start, 18)
		switch i {
		case 3:
			r.Lines = r.Lines[:len(r.Lines)-1]
		case 11:
			r.Lines[len(r.Lines)-1].Claim.Score++
		case 12:
			r.Start.Sandbox = "lab"
		}
		if s.store(r); i < 11 {
			games[start.Game] = append(games[start.Game], s.readDirectly(r))
		}
	}
	return games
}

func TestQuestionsAgreeWithADirectReading(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	met := map[string]int{}
	for game, games := range s.fillForQuestions() {
		a := &asker{rand.New(rand.NewPCG(19, uint64(len(game)))), map[string][]any{}}
		for _, g := range games {
			for _, scope := range g.turns {
				pathsOf("", scope, a.values)
			}
		}
		for range 100 {
			q := &question{where: a.condition(a.dice.IntN(3)), groupBy: pick(a, "", a.path(anyValue), a.path(anyValue)),
				statistic: pick(a, "count", "share", "players", "mean", "sum", "median", "p90"), count: pick(a, "turns", "turns", "games"),
				build: pick(a, "", "", "", pick(a, games...).Start.Build[:8]), device: pick(a, "", "", "phone"), to: pick(a, "", "", daysAgo(14).Format(time.DateOnly))}
			if !slices.Contains([]string{"count", "share", "players"}, q.statistic) {
				q.of = a.path(isNumber)
			}
			asked := must(explore.ParseQuestion(params("game", game, "where", q.where.source, "group_by", q.groupBy, "measure", q.measure(),
				"count", q.count, "build", q.build, "device", q.device, "to", q.to)))
			run := must(s.Explorer.Prepare(t.Context(), asked))
			var listed []string
			run.OnRow(func(row explore.Row) error {
				listed = append(listed, map[string]string{"games": row.Recording, "turns": fmt.Sprint(row.Recording, "/", row.Turn)}[q.count])
				return nil
			})
			must(0, run.Do(t.Context()))
			got := run.Answer()
			q.check(t, got, listed, q.rows(games))
			for kind, is := range map[string]bool{"matches in " + game: len(listed) > 0, "unknown rows": got.Chart.Unknown.Count > 0,
				"reruns": got.Coverage.Rerun > 0, "spared reruns": got.ReadsState && got.Coverage.Rerun < got.Coverage.Games,
				"bands": slices.ContainsFunc(got.Chart.Groups, func(g explore.Group) bool { return g.Low != nil })} {
				met[kind] += map[bool]int{true: 1}[is]
			}
		}
	}
	if t.Log(met); slices.Min(slices.Collect(maps.Values(met))) < 3 {
		t.Errorf("the questions were too much alike: %v", met)
	}
}
