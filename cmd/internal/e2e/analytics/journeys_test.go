package analytics

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestAHeatmapCellLeadsToAShotIntoIt(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	games := s.play(bot.Casual, "marshfall", field.Value{}, 4, 40)
	s.Upload(games...)
	s.WaitIdle()
	landings := map[string][]replay.Line{}
	busiest := ""
	for _, game := range games {
		for _, line := range game.Lines {
			if line.Type == replay.TurnLine {
				cell := replay.PlaceName(line.Claim.Landed)
				if landings[cell] = append(landings[cell], line); len(landings[cell]) > len(landings[busiest]) {
					busiest = cell
				}
			}
		}
	}

	for name, screen := range map[string]browsertest.Screen{"mouse": browsertest.Desktop, "finger": browsertest.Phone} {
		t.Run(name, func(t *testing.T) {
			p := (&site{Server: s.Server, t: t}).open(screen, "/heatmaps")
			cell := fmt.Sprintf(`.boards figure:first-child a[aria-label^="Place: %s;"]`, busiest)
			if screen.Touch {
				p.Click(cell)
			} else {
				p.Move(p.Centre(cell))
			}
			p.WaitText(".tooltip", fmt.Sprintf("Turns: %d", len(landings[busiest])))
			follow(p, cell)
			if got, want := texts(p, "td.landed"), slices.Repeat([]string{busiest}, len(landings[busiest])); !slices.Equal(got, want) {
				t.Fatalf("the cell's turns landed at %q, want %q", got, want)
			} else if screen.Touch {
				return // the rest is the same
			}

			follow(p, "tbody tr:nth-child(2) .row-link")
			p.Wait(`"tick" in document.querySelector("#viewer").dataset`)
			p.WaitText("#turn-summary", busiest)
			shown := browsertest.Eval[struct {
				Path       string
				Turn, Tick int
			}](p, `(({ turn, tick }) => ({ Path: location.pathname, Turn: +turn, Tick: +tick }))(document.querySelector("#viewer").dataset)`)
			game := games[slices.IndexFunc(games, func(r *replay.Recording) bool { return r.Start.ID == path.Base(shown.Path) })]
			var before int64
			for _, line := range game.Lines {
				if line.Type != replay.TurnLine {
					continue
				} else if line.Claim.Turn < shown.Turn {
					before = line.Tick
					continue
				}
				if tick := int64(shown.Tick); replay.PlaceName(line.Claim.Landed) != busiest || tick < before || tick > line.Tick {
					t.Errorf("the viewer shows %+v, and that turn landed at %v at tick %d; want a shot into %s", shown, line.Claim.Landed, line.Tick, busiest)
				}
				return
			}
			t.Errorf("the viewer shows %+v, which is no turn of the recording", shown)
		})
	}
}

func TestATooHardLevelIsFlaggedAndItsMendIsSeenToHelp(t *testing.T) {
	testenv.Slow(t)
	const game, games, seconds = "chimpchain", 16, 600
	s := start(t)
	for i := range 5 {
		level := s.level(game, i)
		if i == 2 {
			level = level.With("speed", field.IntValue(120))
		}
		s.Upload(s.play(bot.Casual, game, level, games, seconds)...)
	}
	s.WaitIdle()
	p := s.open(browsertest.Desktop, "/levels")
	if flagged, rows := texts(p, ".flagged"), texts(p, "tr.failed .row-link"); !slices.Equal(flagged, []string{"coil"}) || !slices.Equal(rows, flagged) {
		t.Fatalf("the flagged levels are %q and the marked rows %q, want only coil", flagged, rows)
	}
	p.WaitText(".notice", "is too hard for the casual bot")
	p.Screenshot("flagged")

	follow(p, ".notice a")
	p.WaitText(".findings", "100% are lost")
	follow(p, `main a[href*="/lab?"]`)
	p.Wait(`/"speed": 120/.test(document.querySelector("#text").value)`)

	s.Upload(s.play(bot.Casual, game, s.level(game, 2), games, seconds)...)
	s.WaitIdle()
	p.Go(s.URL + section + "/levels")
	if flagged := texts(p, ".flagged"); len(flagged) > 0 {
		t.Errorf("once it is mended, the page still warns of %q", flagged)
	}
	p.Resize(browsertest.Landscape)
	p.Wait(`[...document.querySelectorAll("td.wrap .row-link span:not(.unseen)")].find((name) => name.textContent === "switchback").getClientRects().length === 1`)
	p.Resize(browsertest.Desktop)
	follow(p, `td a[href*="/compare"]`)
	p.WaitText("main", "B: coil, revision "+turntable.Revision(nil, s.level(game, 2)))
	if won := p.Text(".contrasts tbody tr"); !strings.HasPrefix(won, "Won") || !strings.Contains(won, "higher in B") || !strings.Contains(won, "16 and 16 games") {
		t.Errorf("the revisions compare as %q", won)
	}
	p.Screenshot("compared")
}

func TestDidItHelpComparesTheRowsOwnPlayers(t *testing.T) {
	s := start(t)
	draft := s.level("rail", 0).With("speed", field.IntValue(29))
	s.Upload(s.play(bot.Casual, "rail", field.Value{}, 4, 10)...)
	s.WaitIdle()
	s.Upload(s.play(bot.Casual, "rail", draft, 2, 10)...)
	s.Upload(s.play(bot.Random, "rail", draft, 3, 10)...)
	s.WaitIdle()
	link := pathOf(regexp.MustCompile(`href="([^"]*)">Did it help`).FindStringSubmatch(s.Get(section + "/levels"))[1])
	const warning = "may come from who played"
	if page := s.Get(link); !strings.Contains(page, "4 and 2 games") || strings.Contains(page, warning) {
		t.Errorf("%s does not compare the casual bot's 4 games with its 2", link)
	}
	if page := s.Get(strings.Replace(link, "players=casual", "players=bots", 1)); !strings.Contains(page, "4 and 5 games") || !strings.Contains(page, warning) {
		t.Error("a comparison of different bots does not say so")
	}
}

func TestAnInvitedShotIsNamedAndSetAgainstOtherTurns(t *testing.T) {
	s := start(t)
	s.Upload(s.play(bot.Casual, "marshfall", field.Value{}, 4, 300)...)
	s.WaitIdle()
	turns, banks := map[bool]int{}, map[bool]int{}
	for _, r := range s.rowsOf(s.Get("/dashboard/export/turns.csv")) {
		invited := r["fact_template"] == "wall bank"
		turns[invited]++
		if r["fact_bounces"] != "0" && r["popped"] != "0" {
			banks[invited]++
		}
	}
	page := s.Get(section + "/facts?measure=split:invited")
	for invited, series := range map[bool]string{true: "Where it is invited", false: "In all other turns"} {
		want := fmt.Sprintf(`Wall bank invites a pop off a wall; %s: [\d.]+%% of %d turns; Lists %d turn`, series, turns[invited], banks[invited])
		if !regexp.MustCompile(want).MatchString(page) {
			t.Errorf("no mark says %s", want)
		}
	}
}
