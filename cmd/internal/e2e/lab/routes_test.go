package lab

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/exampletest"
	"github.com/tidemark-replay/tidemark/replay"
)

type fault struct {
	Line, Column   int
	Field, Message string
}

type checked struct {
	Text  string
	Fault fault
	Level field.Value
}

func check(t *testing.T, s *servertest.Server, query, body string) (answer checked) {
	t.Helper()
	response := s.Do(http.MethodPost, "/dashboard/lab/check?"+query, s.ReadToken, body)
	if err := json.Unmarshal([]byte(response.Body), &answer); err != nil {
		t.Fatalf("%d %v\n%s", response.Status, err, response.Body)
	}
	return answer
}

// opened returns the text that a page of the lab starts with.
func opened(t *testing.T, s *servertest.Server, query string) string {
	t.Helper()
	return html.UnescapeString(regexp.MustCompile(`(?s)<textarea[^>]*>(.*)</textarea>`).FindStringSubmatch(s.Get("/dashboard/lab?" + query))[1])
}

func TestEveryBuiltInLevelOpensUnchanged(t *testing.T) {
	s := servertest.Start(t)
	for _, info := range s.Games {
		for _, level := range info.Levels {
			query := "game=" + info.Name + "&level=" + info.LevelName(level)
			if got := check(t, s, query, opened(t, s, query)); !got.Level.Equal(level) {
				t.Errorf("%s: %+v", query, got)
			}
		}
	}
}

func TestFaultsArePlaced(t *testing.T) {
	s := servertest.Start(t)
	const track = `"shooter": [1, 1], "kinds": 3, "speed": 9, "balls": 5`
	for _, c := range []struct {
		game, text string
		want       fault
	}{
		{"marshfall", "{\n \"kinds\": 3,\n# easy\n}", fault{3, 1, "", `expected a field's name in double quotes, found "#"; a comment begins with //`}},
		{"marshfall", "{ // été\n\"queue\": [1,],\n/* é */ \"kinds\": 30,\n}", fault{3, 9, "kinds", "30 is out of range"}},
		{"marshfall", "{\"name\": \"🐸\", \" Kinds\": 30}", fault{1, 15, "kinds", "30 is out of range"}},
		{"marshfall", "{\r\n\"tide\": {\r\n  \"first\": \"8\"}}", fault{3, 3, "tide.first", "expected a number"}},
		{"marshfall", "[{\"columns\": 6, \"rows\": [\n\"0 0 0 0 0 0\",\n\"0 0\"]}]", fault{3, 1, "rows[1]", ""}},
		{"marshfall", "{\"kinds\": 3,\n\"a\\\"b: c\": 1}", fault{2, 1, `"a\"b: c"`, "unknown field"}},
		{"marshfall", "{\"kinds\": 3,\n\"colour: red\": 1}", fault{2, 1, "colour: red", "unknown field"}},
		{"marshfall", "7", fault{0, 0, "", "a level is one JSON object"}},
		{"marshfall", " ", fault{0, 0, "", "there is nothing here"}},
		{"rail", "{" + track + "}", fault{0, 0, "track", "this field is required"}},
		{"rail", "{" + track + ", \"track\": {\"points\": [\n[0, 0],\n[5, 1e6]]}}", fault{3, 5, "track.points[1][1]", "1000000 is out of range"}},
		{"rail", "{" + track + ", \"track\": {\"points\": [[0, 0], [500, 0]]},\n\"rush\": {\"speed\": 5}}", fault{2, 1, "rush.distance", "this field is required"}},
	} {
		got := check(t, s, "game="+c.game, c.text).Fault
		if got.Line != c.want.Line || got.Column != c.want.Column || got.Field != c.want.Field || !strings.HasPrefix(got.Message, c.want.Message) {
			t.Errorf("%s\n got %+v\nwant %+v", c.text, got, c.want)
		}
	}
}

func TestAFileIsReadHoweverItWasSaved(t *testing.T) {
	s := servertest.Start(t)
	const file = "{\n  \"name\": \"été\",\n  \"kinds\": 3\n}\n"
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, mark).NewEncoder().String(file)
		return text
	}
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	if _, err := zipper.Write([]byte(file)); err != nil || zipper.Close() != nil {
		t.Fatal(err)
	}
	for name, saved := range map[string]string{
		"Windows":         "\ufeff" + strings.ReplaceAll(file, "\n", "\r\n"),
		"UTF-16":          utf16(unicode.LittleEndian, unicode.UseBOM),
		"unmarked UTF-16": utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"gzip":            zipped.String(),
		"one line":        `{"name":"\u00e9t\u00e9","kinds":3}`,
	} {
		if got := check(t, s, "game=marshfall&file=1", saved); got.Text != file || got.Level.Get("name").Text() != "été" {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheReferenceGivesEachDescribedFieldWithItsRange(t *testing.T) {
	s := servertest.Start(t)
	for _, info := range s.Games {
		page := html.UnescapeString(s.Get("/dashboard/lab?game=" + info.Name))
		for _, f := range info.LevelFields {
			if !strings.Contains(page, "<code>"+f.Path+"</code>") || !strings.Contains(page, f.Help) {
				t.Errorf("%s's reference lacks %s", info.Name, f.Path)
			}
		}
	}
	page := s.Get("/dashboard/lab?game=marshfall")
	for _, want := range []string{"A whole number from 6 to 16.", "A number from 0.004 to 1,000,000 s, and at most tide.first.", "Text of up to 64 characters."} {
		if !strings.Contains(page, want) {
			t.Errorf("the reference lacks %q", want)
		}
	}
}

func TestARecordingsLevelAndPositionOpen(t *testing.T) {
	s := servertest.Start(t)
	e, err := s.Builds.Current(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	level, _ := field.ParseJSON(`{"name": "</textarea>", "opening_rows": 3}`)
	recording, _, err := bot.Random.Play(t.Context(), e, replay.Start{Game: "bubbletrouble", Seed: 5, Level: level, Build: s.Builds.CurrentID()}, bot.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s.Upload(recording)
	s.WaitIdle()
	position, err := replay.Position(t.Context(), e, recording, 1100)
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]field.Value{
		"recording=" + recording.Start.ID:                level,
		"game=bubbletrouble&level=%3C%2Ftextarea%3E":     level,
		"recording=" + recording.Start.ID + "&tick=1100": position,
	} {
		if got := check(t, s, "game=bubbletrouble", opened(t, s, query)); !got.Level.Equal(want) {
			t.Errorf("%s: %+v", query, got)
		}
	}
}

func TestBadRequestsAreExplained(t *testing.T) {
	s := servertest.Start(t)
	for _, c := range []struct {
		method, path, body string
		status             int
		says               string
	}{
		{"GET", "?game=chess", "", 404, "this engine has"},
		{"GET", "?game=rail&build=abc", "", 404, "no stored build"},
		{"GET", "?recording=zz", "", 404, "no recording"},
		{"GET", "?game=rail&level=gone", "", 200, "has no level “gone”"},
		{"POST", "/check?game=marshfall&seed=-1", "{}", 400, "give a whole number"},
		{"POST", "/check?game=marshfall", strings.Repeat(" ", 1<<20+1), 413, "too large"},
		{"POST", "/playtest?game=marshfall&games=201", "{}", 400, "from 1 to 200"},
		{"POST", "/playtest?game=marshfall&bot=clever", "{}", 400, "no bot"},
		{"POST", "/playtest?game=marshfall", `{"kinds": 0}`, 422, "out of range"},
	} {
		if got := s.Do(c.method, "/dashboard/lab"+c.path, s.ReadToken, c.body); got.Status != c.status || !strings.Contains(got.Body, c.says) {
			t.Errorf("%s: %d\n%s", c.path, got.Status, got.Body)
		}
	}
	if got := s.Do("POST", "/dashboard/lab/playtest?game=marshfall", "", "{}"); got.Status != http.StatusUnauthorized {
		t.Errorf("with no token: %d", got.Status)
	}
}

func TestAnAddedGameWithNoPictureAndNoLevels(t *testing.T) {
	s := servertest.Start(t)
	if got := s.Do("POST", "/api/v1/builds", s.Token, string(exampletest.Tally(t, "CORE_ONLY"))); got.Status >= 300 {
		t.Fatal(got)
	}
	if !strings.Contains(s.Get("/dashboard/lab"), `<option value="tally"`) || strings.Contains(s.Get("/dashboard/lab?game=tally"), `id="play"`) {
		t.Error("it should be listed, and have no play page")
	}
	query := "?game=tally&build=" + regexp.MustCompile(`build=(\w+)`).FindStringSubmatch(s.Get("/dashboard/lab?game=tally"))[1]
	for path, says := range map[string]string{
		"check" + query:                    "has no picture",
		"playtest" + query + "&bot=greedy": "offers no moves",
	} {
		if got := s.Do("POST", "/dashboard/lab/"+path, s.ReadToken, opened(t, s, "game=tally")); !strings.Contains(got.Body, says) {
			t.Errorf("%s: %d\n%s", path, got.Status, got.Body)
		}
	}
}
