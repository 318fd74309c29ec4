package leaderboards

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func daily(daysAhead int) uint64 {
	return must(strconv.ParseUint(time.Now().UTC().AddDate(0, 0, daysAhead).Format("20060102"), 10, 64))
}

func TestEachGameThatDoesNotCountIsRefused(t *testing.T) {
	s := start(t)
	anothers := s.play(bot.Casual, replay.Start{Seed: 99})
	s.Upload(anothers)
	for i, c := range []struct {
		refusal string
		change  func(*replay.Recording)
	}{
		{"does not give what was sent", func(r *replay.Recording) { r.Lines[len(r.Lines)-1].Claim.Score += 1000 }},
		{"does not give what was sent", func(r *replay.Recording) { r.Lines[len(r.Lines)-1].Claim.Outcome = engine.Won }},
		{"does not give what was sent", func(r *replay.Recording) { r.Start.Seed += 1000 }},
		{"build yet", func(r *replay.Recording) { r.Start.Build = strings.Repeat("e", 64) }},
		{"to its end yet", func(r *replay.Recording) { r.Lines = r.Lines[:len(r.Lines)-1] }},
		{"from the lab", func(r *replay.Recording) { r.Start.Sandbox = "lab" }},
		{"taken over", func(r *replay.Recording) { r.Start.Sandbox = "takeover" }},
		{"taken over", func(r *replay.Recording) { r.Start.Parent = anothers.Start.ID }},
		{"a bot's", func(r *replay.Recording) { r.Start.Bot = "casual" }},
		{"a bot's", func(r *replay.Recording) { r.Start.Client.Device = "crawler" }},
	} {
		game := s.play(bot.Casual, replay.Start{Seed: uint64(i)})
		c.change(game)
		s.enter(game, fmt.Sprint("case ", i), c.refusal)
	}
	s.enter(s.play(bot.Casual, replay.Start{Level: must(field.ParseJSON(`{"name":"endless","kinds":5}`))}), "an easier level", "built-in or a published")
	s.enter(s.replayed(replay.Start{Seed: daily(2)}, nil), "a coming daily", "before its day")

	current := must(s.Builds.Current(t.Context()))
	quit, _, err := must(replay.NewRecorder(t.Context(), current, s.own(replay.Start{}), replay.Options{})).Finish()
	s.enter(must(quit, err), "one that quit", "played to its end")
	machine := must(current.Machine(t.Context()))
	defer machine.Close()
	must(machine.Start(bubbles, 5, field.Value{}))
	s.enter(s.replayed(replay.Start{Seed: 5, SavedState: slices.Clone(must(machine.State(true)))}, nil), "a saved game", "saved state")

	for key, status := range map[string]int{"": 403, "another key": 403} {
		if got := s.post(anothers, key, "A thief"); got.Status != status {
			t.Errorf("with the key %q: %d %s", key, got.Status, got.Body)
		}
	}
	for _, name := range []string{"<img src=x>", "", strings.Repeat("x", 21)} {
		s.enter(anothers, name, "name")
	}
	s.want(bubbles)
	s.enter(anothers, "Its owner", "")
	s.want(bubbles, "Its owner")
}

func TestAPageGameHasNoBoard(t *testing.T) {
	s, digest := start(t), store.FileDigest([]byte("x"))
	manifest := &page.Manifest{Game: "dodge", Files: store.Manifest{"index.html": digest, page.ScriptName: digest}}
	s.Do(http.MethodPut, "/api/v1/files/"+digest, s.Token, "x")
	s.Do(http.MethodPost, "/api/v1/builds", s.Token, string(manifest.Encode()))
	game := &replay.Recording{Start: s.own(replay.Start{Game: "dodge", Build: manifest.ID()})}
	for _, got := range []servertest.Response{s.post(game, servertest.Key, "Someone"), s.Do(http.MethodGet, "/api/v1/leaderboards/dodge", "", "")} {
		if got.Status < 400 || !strings.Contains(got.Body, "a page game has no leaderboard") {
			t.Errorf("got %d %s", got.Status, got.Body)
		}
	}
}

// inputsOf returns a game's inputs, each changed by a function.
func inputsOf(r *replay.Recording, change func(i int, line *replay.Line)) (inputs []replay.Line) {
	for _, line := range r.Lines {
		if line.Type == replay.InputLine {
			line.Input.Args = slices.Clone(line.Input.Args)
			change(len(inputs), &line)
			inputs = append(inputs, line)
		}
	}
	return inputs
}

func TestACopiedGameGetsNowhere(t *testing.T) {
	for _, game := range []string{bubbles, "marshfall", "rail"} {
		t.Run(game, func(t *testing.T) {
			const seed = 20260101
			s := start(t)
			original := s.play(bot.Casual, replay.Start{Game: game, Seed: seed})
			same := inputsOf(original, func(int, *replay.Line) {})
			var aimed []replay.Line
			for _, line := range same {
				aimed = append(aimed, replay.Line{Tick: line.Tick, Input: engine.Input{Action: "aim", Args: []int64{line.Tick % 999}}}, line)
			}
			s.Upload(original)
			s.enter(s.replayed(original.Start, aimed), "before it is entered", "very game")
			s.enter(s.replayed(original.Start, same[:len(same)*9/10]), "most of it", "very game")
			s.enter(original, "The original", "")

			for name, inputs := range map[string][]replay.Line{
				"as it is":       same,
				"with more aims": aimed,
				"a tick later":   inputsOf(original, func(_ int, line *replay.Line) { line.Tick++ }),
				"with a nudged shot": inputsOf(original, func(i int, line *replay.Line) {
					if line.Input.Action == "fire" && i%10 == 0 {
						line.Input.Args[0]++
					}
				}),
				"with its own ending": same[:len(same)*4/5],
			} {
				s.enter(s.replayed(original.Start, inputs), name, "very game")
			}
			s.want(game, "The original")

			// These are dealt the same pieces, and play them in their own ways.
			s.enter(s.play(bot.Random, replay.Start{Game: game, Seed: seed}), "Another", "")
			s.enter(s.replayed(original.Start, same[:3]), "A third", "")
		})
	}
}

func TestAShortPuzzleMayBeSolvedAlike(t *testing.T) {
	s := start(t)
	first := s.play(bot.Greedy, replay.Start{Seed: 20260101, Level: field.StringValue("bunting")})
	s.enter(first, "First", "")
	alike := s.replayed(first.Start, inputsOf(first, func(_ int, line *replay.Line) {
		if line.Input.Action == "fire" {
			line.Input.Args[0]++
		}
	}))
	s.enter(alike, "Alike", "")
	if entries := s.board(bubbles + "?level=bunting").Entries; len(entries) != 2 || entries[1].Place != 1 {
		t.Errorf("the board is %+v", entries)
	}
}

func TestACopyIsFoundAcrossRevisions(t *testing.T) {
	const level = `{"name":"endless","par":9}`
	s := start(t)
	original := s.play(bot.Casual, replay.Start{Seed: 1})
	s.enter(original, "The original", "")
	s.Do(http.MethodPost, "/dashboard/levels/publish", s.Token, url.Values{"game": {bubbles}, "level": {level}}.Encode())
	same := inputsOf(original, func(int, *replay.Line) {})
	s.enter(s.replayed(replay.Start{Seed: 1, Level: must(field.ParseJSON(level))}, same[:len(same)*9/10]), "A copy", "very game")
}

func TestAGameWithNoLevelsAndNoLandingsHasABoardThatFindsCopies(t *testing.T) {
	s := start(t)
	s.deploy(func(game *engine.Definition) {
		game.Levels = nil
		game.Measures = []engine.Measure{{Name: engine.MeasurePopped}}
	})
	original := s.play(bot.Casual, replay.Start{Seed: 1})
	s.enter(original, "The original", "")
	s.enter(s.replayed(original.Start, inputsOf(original, func(_ int, line *replay.Line) {
		if line.Input.Action == "fire" {
			line.Input.Args[0]++
		}
	})), "A copy", "very game")
	s.want(bubbles, "The original")
}
