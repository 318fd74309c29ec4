package analytics

import (
	"encoding/csv"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const byteOrderMark = "\ufeff"

type row = map[string]string

func (s *site) rowsOf(text string) (rows []row) {
	s.t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, byteOrderMark))).ReadAll()
	s.check(err)
	for _, record := range records[1:] {
		r := row{}
		for i, name := range records[0] {
			r[name] = record[i]
		}
		rows = append(rows, r)
	}
	return rows
}

// download fetches one of the files that the page offers.
func (s *site) download(p *browsertest.Page, file string) string {
	s.t.Helper()
	link := browsertest.Eval[string](p, `document.querySelector(%s).href`, `.downloads a[href*="/`+file+`?"]`)
	return s.Get(strings.TrimPrefix(link, s.URL))
}

// Each page's files are held to those rows of a whole export that a plain test of their columns keeps.
func TestEachPagesDownloadHoldsWhatItShows(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	s.fill("rail", field.Value{}, "v1")
	s.Upload(s.play(bot.Casual, "rail", s.level("rail", 1), 3, 20)...)
	s.Upload(s.play(bot.Random, "rail", s.level("rail", 1), 1, 20)...)
	s.Upload(s.play(bot.Random, "marshfall", field.Value{}, 1, 20)...)
	s.WaitIdle()
	all := s.rowsOf(s.Get("/dashboard/export/turns.csv"))
	second := replay.Describe(s.rules, "rail").LevelName(s.level("rail", 1))
	people := func(r row) bool { return r["game"] == "rail" && r["bot"] == "" }
	bots := func(r row) bool { return r["game"] == "rail" && r["bot"] != "" }

	p := s.open(browsertest.Desktop, "")
	for address, sides := range map[string][]func(row) bool{
		"?players=all":                         {func(row) bool { return true }},
		"/levels?game=rail&level=" + second:    {people, func(r row) bool { return bots(r) && r["bot"] == "casual" }},
		"/survival?game=rail&players=bots":     {bots},
		"/heatmaps?game=rail&players=all":      {func(r row) bool { return r["game"] == "rail" && r["level"] != second }},
		"/facts?game=rail&players=random":      {func(r row) bool { return bots(r) && r["bot"] == "random" }},
		"/quality?game=rail":                   {people},
		"/frames?game=rail&device=phone":       {people},
		"/compare?game=rail&b.players=bots":    {people, bots},
		"/games?game=rail&outcome=lost":        {func(r row) bool { return people(r) && r["outcome"] == "lost" }},
		"/turns?game=rail&turn=2&players=bots": {func(r row) bool { return bots(r) && r["turn"] == "2" }},
		"/turns?game=rail&only=popped":         {func(r row) bool { return people(r) && r["popped"] != "0" }},
	} {
		var turns, games []string
		recordings := map[string]bool{}
		for i, has := range sides {
			side := ""
			if len(sides) > 1 {
				side = "AB"[i : i+1]
			}
			for _, r := range all {
				if has(r) {
					turns, games = append(turns, r["recording"]+r["turn"]+side), append(games, r["recording"]+side)
					recordings[r["recording"]] = true
				}
			}
		}
		p.Go(s.URL + section + address)
		for file, want := range map[string][]string{"turns.csv": turns, "games.csv": slices.Compact(games)} {
			var got []string
			for _, r := range s.rowsOf(s.download(p, file)) {
				got = append(got, r["recording"]+r["turn"]+r["selection"])
			}
			if len(want) == 0 || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
				t.Errorf("%s: %s has %d rows, which are not the %d that the page shows", address, file, len(got), len(want))
			}
		}
		lines := s.download(p, "recordings.jsonl")
		if n := strings.Count(lines, `"type":"start"`); n != len(recordings) ||
			slices.ContainsFunc(slices.Collect(maps.Keys(recordings)), func(id string) bool { return !strings.Contains(lines, id) }) {
			t.Errorf("%s: JSON Lines has %d recordings, which are not the %d that the page shows", address, n, len(recordings))
		}
		if strings.HasPrefix(address, "/turns") {
			p.WaitText(".matches", fmt.Sprintf("%d turns match", len(turns)))
		}
	}
}

func TestTheButtonsCSVSuitsASpreadsheetAndAScriptsHasNoMark(t *testing.T) {
	s := start(t)
	s.Upload(s.play(bot.Casual, "marshfall", s.level("marshfall", 0).With("name", field.StringValue("Rivière")), 1, 20)...)
	s.WaitIdle()
	link := links.FindStringSubmatch(strings.SplitN(s.Get(section+"/turns?level=RIVI%C3%88RE&only=scoring"), `class="downloads"`, 2)[1])[1]
	file := s.Do(http.MethodGet, pathOf(link), s.ReadToken, "")
	_, about, err := mime.ParseMediaType(file.Header.Get("Content-Disposition"))
	s.check(err)
	if name := about["filename"]; !strings.HasSuffix(name, "-marshfall-Rivière-all-players-scoring-turns.csv") {
		t.Errorf("the file is named %q", name)
	}
	if !strings.HasPrefix(file.Body, byteOrderMark+"recording,") || !strings.HasPrefix(s.Get("/dashboard/export/turns.csv"), "recording,") {
		t.Error("only the button's file should begin with a byte-order mark")
	}
	kinds, rows := replay.Describe(s.rules, "marshfall").Kinds, s.rowsOf(file.Body)
	if len(rows) == 0 {
		t.Error("the file has no rows")
	}
	for _, r := range rows {
		if r["level"] != "Rivière" || r["piece_name"] != kinds[numberIn(r["piece"])].Name {
			t.Errorf("a row is %v", r)
		}
	}
}
