package explore

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/explore/saved"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

// overscores holds where the toy's planted fault shows, which no invariant of its own catches.
const overscores = "turn.points != turn.piece * 10 + before.luck"

// breaches lists what the first watch has put in the inbox, oldest first.
func (s *site) breaches() []string {
	s.WaitIdle()
	watch := must(saved.Questions{Store: s.Store}.Get(s.t.Context(), 1))
	id, count, err := watch.Watch().Problem(s.t.Context(), s.Store.Reader())
	examples, _, err := problem.NewInbox(s.Store).Examples(s.t.Context(), must(id, err), "", 1000)
	var rows []explore.Row
	for _, e := range slices.Backward(must(examples, err)) {
		rows = append(rows, explore.Row{Recording: e.Recording.ID, Turn: e.Turn})
	}
	if count != int64(len(rows)) || watch.Checking {
		s.t.Errorf("the problem counts %d of its %d recordings, and the watch is %+v", count, len(rows), watch)
	}
	return places(rows)
}

func TestAWatchFindsAPlantedFaultInPastGamesAndNewOnes(t *testing.T) {
	s := start(t, withToy(toygame.Overscores))
	var past []*replay.Recording
	var want []string
	// They are more than the watcher takes in one step.
	for id := 1; id <= 150; id++ {
		weights := []any{1 + id%9, 1 + id%4, 1 + id%8}
		past = append(past, s.toy(id, id, daysAgo(200-id), weights...))
		if i := slices.Index(weights, 7); i >= 0 {
			want = append(want, fmt.Sprintf("%d/%d", id, i+1))
		}
	}
	s.store(past...)
	expect := func(when string) {
		t.Helper()
		if diff := cmp.Diff(want, s.breaches()); diff != "" {
			t.Fatalf("%s: %s", when, diff)
		}
	}
	// Its dates do not bind a watch.
	page := s.save("name=Points+follow+the+weight&watched=on", "game", "toy", "where", overscores, "to", "2001-01-01")
	expect("in past games")

	s.Upload(s.toy(201, 1, daysAgo(0), 1, 2), s.toy(202, 1, daysAgo(0), 1, 2, 3, 7))
	want = append(want, "202/4")
	expect("after new uploads")
	if inbox := s.Get("/dashboard"); !strings.Contains(inbox, "Points follow the weight") || !strings.Contains(s.Get("/dashboard/problems/1"), page) {
		t.Errorf("the inbox is %s", inbox)
	}

	growing := s.toy(203, 1, daysAgo(0), 1, 7, 7)
	s.Upload(&replay.Recording{Start: growing.Start, Lines: growing.Lines[:2]})
	expect("before a game comes to its fault")
	failure := fmt.Sprintf(`{"type":"error","n":%d,"tick":300,"message":"another problem"}`+"\n", len(growing.Lines)+1)
	s.Upload(growing)
	want = append(want, "203/2")
	expect("once it has")
	s.Post(servertest.Key, servertest.Text(growing)+failure)
	expect("beside an error")

	must(0, s.Maintenance.Reindex(t.Context()))
	expect("after a reindex")
	s.Restart()
	s.Do(http.MethodDelete, "/api/v1/recordings/"+hexID(202), s.Token, "")
	want = slices.DeleteFunc(want, func(place string) bool { return place == "202/4" })
	expect("after a restart and a deletion")

	s.save("name=Three+turns+at+most&watched=on", "game", "toy", "where", "turn.piece == 7 && turn.left == 1 && game.seed > '2'", "saved", "1", "level", "bucket")
	want = []string{"203/2"}
	expect("after a change of its condition")
	s.save("name=Ended", "game", "toy", "where", overscores, "saved", "1")
	s.Upload(s.toy(204, 1, daysAgo(0), 7, 7))
	expect("after its end")
	must(0, s.Maintenance.Reindex(t.Context()))
	expect("after its end and a reindex")
	if inbox := s.Get("/dashboard"); !strings.Contains(inbox, "Ended") {
		t.Errorf("the problem lacks its new name: %s", inbox)
	}
}

func TestAWatchThatIsTooMuchWorkSaysSoAndHoldsUpNoOther(t *testing.T) {
	s := start(t, withToy(toygame.Overscores))
	s.save("name=Sound&watched=on", "game", "toy", "where", overscores)
	endless := s.save("name=Endless&watched=on", "game", "toy", "where", "all(1..9999, all(1..9999, turn.turn > 0))")
	s.Upload(s.toy(1, 1, daysAgo(0), 7))
	if got := s.breaches(); !slices.Equal(got, []string{"1/1"}) || !strings.Contains(s.Get(endless), "It could not check some games: an expression was stopped") {
		t.Errorf("it found %v, and the page is %s", got, s.Get(endless))
	}
}

func TestAGameThatCannotBeRerunIsNotPassedInSilence(t *testing.T) {
	s, g := startGated(t)
	g.heldSeeds.Store(0)
	g.failingSeed.Store(7)
	watch := s.save("name=Fills&watched=on", "game", "toy", "where", aboutState)
	if got := s.breaches(); len(got) != 39 || !strings.Contains(s.Get(watch), "recording "+hexID(7)+" could not be rerun") {
		t.Errorf("it found %v, and the page is %s", got, s.Get(watch))
	}
	if a := s.ask("game", "toy", "where", aboutState); a.Chart.Unknown.Count != 1 || a.Gaps[0].Cause != "the game could not be rerun on its build" {
		t.Errorf("the answer has %+v", a.Gaps)
	}
}
