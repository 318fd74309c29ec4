package dashboard

import (
	"html"
	"mime/multipart"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/replay"
)

// post sends a file as the form for opening one does.
func post(s *servertest.Server, path, text string) servertest.Response {
	var body strings.Builder
	form := multipart.NewWriter(&body)
	must(must(form.CreateFormFile("file", "game.jsonl")).Write([]byte(text)))
	must(0, form.Close())
	return s.Do(http.MethodPost, path, s.ReadToken, body.String(), "Content-Type", form.FormDataContentType())
}

var rowLink = regexp.MustCompile(`class="row-link" href="/games/dashboard/recordings/(\w+)"`)

func listed(page string) (ids []string) {
	for _, match := range rowLink.FindAllStringSubmatch(page, -1) {
		ids = append(ids, match[1])
	}
	return ids
}

// pageLink returns the path that a page's link of that relation leads to, or "".
func pageLink(page, rel string) string {
	if match := regexp.MustCompile(`rel="` + rel + `" href="/games([^"]+)"`).FindStringSubmatch(page); match != nil {
		return html.UnescapeString(match[1])
	}
	return ""
}

func TestTheListFiltersAndPages(t *testing.T) {
	s := start(t)
	expect(t, "an empty list says how to fill it", strings.Contains(s.Get("/dashboard/recordings"), "serve --demo"), true)
	var quit []string
	for seed := range uint64(60) {
		recording := botGame(t, s, bot.Random, replay.Start{Game: "marshfall", Seed: seed}, 2*second)
		s.Upload(recording)
		quit = slices.Insert(quit, 0, recording.Start.ID)
	}
	diverged, unfinished := s.Play("bubbletrouble", 7), s.Play("rail", 1<<63).Until(5*second)
	turnLine(diverged, 2).Claim.Score++
	addLine(unfinished, map[string]any{"type": "report", "tick": 5 * second})
	s.Upload(diverged, unfinished)
	s.WaitIdle()

	first := s.Get("/dashboard/recordings?game=marshfall")
	rest := s.Get(pageLink(first, "next"))
	expect(t, "both pages, newest first", slices.Equal(append(listed(first), listed(rest)...), quit), true)
	expect(t, "a page after the last", pageLink(rest, "next"), "")
	expect(t, "back to the first", slices.Equal(listed(s.Get(pageLink(rest, "prev"))), quit[:50]), true)

	for query, want := range map[string][]string{
		"verdict=failed":                         {diverged.Start.ID},
		"verdict=diverged&outcome=lost":          {diverged.Start.ID},
		"verdict=broken":                         nil,
		"outcome=unfinished":                     {unfinished.Start.ID},
		"reported=1":                             {unfinished.Start.ID},
		"seed=9223372036854775808":               {unfinished.Start.ID},
		"seed=+7&game=":                          {diverged.Start.ID, quit[59-7]},
		"level=endless&seed=7&outcome=quit":      {quit[59-7]},
		"level=ENDLESS&seed=seed+7&outcome=quit": {quit[59-7]},
		"reported=0&verdict=failed":              {diverged.Start.ID},
		"level='+OR+1=1+--":                      nil,
	} {
		expect(t, query, strings.Join(listed(s.Get("/dashboard/recordings?"+query)), " "), strings.Join(want, " "))
	}
}

func TestBadRequestsNameTheirCause(t *testing.T) {
	s := start(t)
	recording := s.Play("marshfall", 1)
	s.Upload(recording)
	path, text := pathOf(recording), servertest.Text(recording)
	check := func(what string, response servertest.Response, status int, cause string) {
		t.Helper()
		if response.Status != status || !strings.Contains(html.UnescapeString(response.Body), cause) {
			t.Errorf("%.80s: status %d; want %d and a page that says %q", what, response.Status, status, cause)
		}
	}
	for _, each := range []struct {
		path   string
		status int
		cause  string
	}{
		{"/dashboard/recordings?seed=-1", 400, "A seed is a whole number"},
		{"/dashboard/recordings?build=xyz", 400, "hexadecimal"},
		{"/dashboard/recordings?level=%00", 400, "not text"},
		{"/dashboard/recordings?from=elsewhere", 400, "names a page"},
		{"/dashboard/recordings/nonsense", 404, "no such recording"},
		{"/dashboard/builds/%00.wasm", 404, "does not have that build"},
		{"/share/%00", 404, "revoked"},
		{path + "?tick=soon", 400, "“tick” must be a whole number"},
		{path + "?tick=99999999", 200, `id="tick">` + itoa(recording.Lines[len(recording.Lines)-1].Tick) + "<"},
		{path + "?turn=99999&report=5", 200, "verified"},
		{path + "?build=latest", 400, "The build must be"},
		{path + "?build=" + strings.Repeat("0", 64), 404, "does not have that build"},
		{path + "/test.go?shrink=1", 422, "Nothing fails"},
		{path + "/test.go?popped=3", 400, "which turn"},
		{path + "/test.go?turn=2&landed=there", 400, "The place must be"},
		{path + "/test.go?turn=9999&fallen=0", 422, "no turn 9999"},
		{path + "/test.go?turn=2&landed=99,99", 422, "The board has no place 99,99"},
		{path + "/test.go?turn=2&landed=6", 422, "A place in this game is written like"},
		{path + "/test.go?turn=2&landed=miss", 200, `"turn":2,"landed":null`},
	} {
		if route, _, _ := strings.Cut(each.path, "?"); strings.Contains(route, "%00") && os.Getenv("TIDEMARK_NGINX") == "1" {
			continue // nginx refuses such a path itself
		}
		check(each.path, s.Do(http.MethodGet, each.path, s.Token, ""), each.status, each.cause)
	}
	for _, each := range []struct {
		text   string
		status int
		cause  string
	}{
		{"", 400, "game.jsonl is"},
		{"turn,score\n1,40\n", 400, "line 1"},
		{text[:len(text)-20], 200, "cut off"},
		{text + text, 200, "goes on after this recording"},
		{`{"type":"start","game":"chess","seed":"1"}`, 200, "chess"},
		{`{"type":"start","game":"rail","seed":"1","level":{"speeed":1}}`, 200, "speeed"},
		{strings.Replace(text, recording.Start.Build, strings.Repeat("0", 64), 1), 200, "the current build stands in"},
	} {
		check("opening "+each.text, post(s, "/dashboard/open", each.text), each.status, each.cause)
	}
}

func TestARecordingWithNoTurnsSaysSo(t *testing.T) {
	page := post(start(t), "/dashboard/open", `{"type":"start","game":"marshfall","seed":"1"}
		{"type":"input","tick":0,"action":"fire","args":[0]}
		{"type":"end","tick":5}`).Body
	for text, want := range map[string]bool{`id="no-turns"`: true, "No turn has settled": true, "Before the first turn": false, "0 turns": false} {
		expect(t, "the page says "+text, strings.Contains(page, text), want)
	}
}
