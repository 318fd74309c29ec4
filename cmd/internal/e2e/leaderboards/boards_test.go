package leaderboards

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/cli"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/games"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

// ranked returns so many players' games with different scores, best first.
func (s *site) ranked(n int) (list []*replay.Recording) {
	for seed := uint64(1); len(list) < n; seed++ {
		game := s.play(bot.Casual, replay.Start{Seed: seed})
		if !slices.ContainsFunc(list, func(r *replay.Recording) bool { return scoreOf(r) == scoreOf(game) }) {
			list = append(list, game)
		}
	}
	slices.SortFunc(list, func(a, b *replay.Recording) int { return cmp.Compare(scoreOf(b), scoreOf(a)) })
	return list
}

func (s *site) change(field, value string) {
	s.t.Helper()
	if got := s.Do(http.MethodPost, "/dashboard/leaderboards", s.Token, url.Values{field: {value}}.Encode()); got.Status != http.StatusSeeOther {
		s.t.Fatalf("%s: %d %s", field, got.Status, got.Body)
	}
}

func TestABoardHasEachPlayersBestUntilItIsHiddenOrDeleted(t *testing.T) {
	s := start(t)
	list := s.ranked(4)
	list[2].Start.Player = list[0].Start.Player
	s.Upload(list[0])
	var clicks sync.WaitGroup
	for range 3 {
		clicks.Go(func() { s.enter(list[0], "Old name", "") })
	}
	clicks.Wait()
	for i, name := range []string{"Bad Word", "New name", "Last"} {
		s.enter(list[i+1], name, "")
	}
	s.want(bubbles, "New name", "Bad Word", "Last")
	s.want(fmt.Sprint(bubbles, "?level=ENDLESS&seed=", list[2].Start.Seed), "New name")
	s.want(bubbles + "?environment=staging")
	seen := s.board(bubbles + "?limit=1&player=" + list[3].Start.Player)
	if own := seen.Around[2]; seen.Players != 3 || len(seen.Entries) != 1 || !own.Own || own.Place != 3 || own.Score != scoreOf(list[3]) {
		t.Errorf("the last player sees %+v", seen)
	}

	best := fmt.Sprint(seen.Entries[0].ID)
	s.change("hide", best)
	s.change("hide_name", "b.a.d wörd")
	s.enter(list[0], "New name", "")
	s.want(bubbles, "A player", "New name", "Last")
	if got := s.Do(http.MethodGet, "/api/v1/leaderboards/bubbletrouble/entries/"+best, "", ""); got.Status != http.StatusNotFound {
		t.Errorf("a hidden entry's replay gives %d", got.Status)
	}
	if page := s.Get("/dashboard/leaderboards?game=bubbletrouble&list=hidden"); !strings.Contains(page, list[0].Start.ID) || strings.Contains(page, list[1].Start.ID) {
		t.Error("the list of hidden entries is wrong")
	}
	s.change("show", best)
	s.change("show_name", "Bad Word")
	s.want(bubbles, "New name", "Bad Word", "Last")

	if status := cli.Main([]string{"delete-player", "--db", s.Config.DB, list[0].Start.Player}); status != 0 {
		t.Fatalf("delete-player ended with %d", status)
	}
	s.want(bubbles, "Bad Word", "Last")
}

func TestRetentionSparesTheTop(t *testing.T) {
	s := start(t)
	var top []string
	for i, game := range s.ranked(12) {
		s.enter(game, fmt.Sprint("P", i), "")
		top = append(top, fmt.Sprint("P", i))
	}
	s.enter(s.replayed(replay.Start{Seed: daily(0)}, nil), "Best of the day", "")
	s.WaitIdle()
	if pruned := must(s.Prune(t.Context(), time.Now().Add(time.Hour))); pruned != 2 {
		t.Errorf("%d were deleted", pruned)
	}
	s.want(bubbles+"?limit=100", append(top[:10], "Best of the day")...)
}

func TestAnEntryIsWatchedWithNothingPrivateAndADailyOneOnlyAfterItsDay(t *testing.T) {
	s := start(t)
	watch := func(seed uint64) (*replay.Recording, leaderboard.Entry, servertest.Response) {
		// On some days' seeds the bot would play for ever.
		inputs := inputsOf(s.play(bot.Casual, replay.Start{Seed: seed}), func(int, *replay.Line) {})
		game := s.replayed(replay.Start{Seed: seed, User: "private-user", Release: "private-release", Client: replay.Client{Browser: "private-browser"}}, inputs[:len(inputs)/2])
		game.Lines = append(game.Lines, replay.Line{Raw: fmt.Sprintf(`{"type":"report","n":%d,"tick":1,"text":"private words"}`, len(game.Lines)+1)})
		s.enter(game, "Someone", "")
		e := s.board(fmt.Sprint(bubbles, "?seed=", seed)).Entries[0]
		return game, e, s.Do(http.MethodGet, fmt.Sprint("/api/v1/leaderboards/bubbletrouble/entries/", e.ID), "", "")
	}
	today := daily(0)
	if _, e, got := watch(today); today == daily(0) && (e.Watchable || got.Status != http.StatusNotFound || !strings.Contains(got.Body, "once its day is over")) {
		t.Errorf("today's is %+v, and gives %d %s", e, got.Status, got.Body)
	}
	game, e, got := watch(daily(-2))
	public := got.Body + s.Do(http.MethodGet, "/api/v1/leaderboards/bubbletrouble", "", "").Body
	for _, private := range []string{"private", game.Start.Player, game.Start.ID[:8]} {
		if strings.Contains(public, private) {
			t.Errorf("%q is public", private)
		}
	}
	var shown leaderboard.Replay
	must(0, json.Unmarshal([]byte(got.Body), &shown))
	var inputs []replay.Line
	for _, in := range shown.Inputs {
		inputs = append(inputs, replay.Line{Tick: in.Tick, Input: engine.Input{Action: in.Action, Args: in.Args}})
	}
	if score := scoreOf(s.replayed(replay.Start{Seed: shown.Seed, Level: shown.Level}, inputs)); !e.Watchable || score != e.Score || score == 0 {
		t.Errorf("its replay scores %d, and it is %+v", score, e)
	}
}

func TestEachRevisionHasItsOwnBoard(t *testing.T) {
	s := start(t)
	const level = `{"name":"endless","kinds":5}`
	publish := func(path string, form url.Values) {
		form.Set("game", bubbles)
		if got := s.Do(http.MethodPost, "/dashboard/levels/"+path, s.Token, form.Encode()); got.Status != http.StatusSeeOther {
			t.Fatalf("%s: %d", path, got.Status)
		}
	}
	s.enter(s.play(bot.Casual, replay.Start{Seed: 1}), "Built in", "")
	publish("publish", url.Values{"level": {level}, "share": {"50"}})
	sides := map[bool]string{}
	for n := 0; len(sides) < 2; n++ {
		player := fmt.Sprintf("%032x", 1000+n)
		sides[len(must(s.Publisher.Offers(t.Context(), bubbles, player, ""))) > 0] = player
	}
	s.enter(s.play(bot.Casual, replay.Start{Seed: 2, Player: sides[true], Level: must(field.ParseJSON(`{"kinds":5,"name":"endless"}`))}), "Published", "")
	s.want(bubbles+"?player="+sides[true], "Published")
	s.want(bubbles+"?player="+sides[false], "Built in")
	publish("publish", url.Values{"level": {level}})
	s.want(bubbles, "Published")
	publish("rollback", url.Values{"name": {"endless"}})
	s.want(bubbles, "Built in")
}

func (s *site) restartWith(builds *replay.Builds) {
	s.Restart(func(c *server.Config) { c.Builds = builds })
	must(0, s.Boards.Recheck(s.t.Context()))
}

// deploy restarts the server on a build in which each game has been changed.
func (s *site) deploy(change func(*engine.Definition)) {
	var changed []*engine.Definition
	for _, game := range games.All() {
		edited := *game
		change(&edited)
		changed = append(changed, &edited)
	}
	s.restartWith(&replay.Builds{Module: modulefile.Stamp(slices.Clone(web.Module()), "changed"), Native: replay.Native(changed...)})
}

func TestAnEntryStaysWhenAnotherLevelBecomesTheFirst(t *testing.T) {
	s := start(t)
	s.enter(s.play(bot.Casual, replay.Start{Seed: 1}), "On the default", "")
	s.deploy(func(game *engine.Definition) {
		game.Levels = slices.Clone(game.Levels)
		slices.Reverse(game.Levels)
	})
	s.want(bubbles+"?level=endless", "On the default")
}

// oddDice deals other pieces on odd seeds.
type oddDice struct{ engine.Level }

func (l oddDice) Start(seed uint64) engine.Game { return l.Level.Start(seed + seed%2*100) }

func TestAnEntryStaysOnlyWhileTheCurrentBuildPlaysItTheSame(t *testing.T) {
	s := start(t)
	late := s.play(bot.Casual, replay.Start{Seed: 3})
	s.enter(s.play(bot.Casual, replay.Start{Seed: 1}), "Odd", "")
	s.enter(s.play(bot.Casual, replay.Start{Seed: 2}), "Even", "")
	s.deploy(func(game *engine.Definition) {
		load := game.Load
		game.Load = func(value field.Value) (engine.Level, error) {
			level, err := load(value)
			return oddDice{level}, err
		}
	})
	must(s.Prune(t.Context(), time.Now().Add(time.Hour)))
	s.want(bubbles, "Even")
	s.enter(late, "From an old tab", "today's version")

	s.restartWith(builtin.Builds())
	if players := s.board(bubbles).Players; players != 2 {
		t.Errorf("after the deploy is undone there are %d players", players)
	}
}
