package problems

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

const crawlerAgent = "Mozilla/5.0 AppleWebKit/537.36 (KHTML, like Gecko; compatible; bingbot/2.0) Chrome/141.0.0.0 Safari/537.36"

// threw returns a game with a script error.
func (s *site) threw(message, stack string) *replay.Recording {
	return with(s.game(), replay.ErrorLine, "kind", "script", "message", message, "stack", stack)
}

func (s *site) problems(search string) []problem.Problem {
	s.t.Helper()
	s.WaitIdle()
	list, err := problem.NewInbox(s.Store).List(s.t.Context(), problem.Filter{Text: search}, problem.FirstSeen, 0, problem.MaxOpen)
	if err != nil {
		s.t.Fatal(err)
	}
	return list
}

// wantProblems checks each problem's title and number of recordings, in any order.
func (s *site) wantProblems(want ...string) {
	s.t.Helper()
	var got []string
	for _, p := range s.problems("") {
		got = append(got, fmt.Sprint(p.Title, " ×", p.Recordings))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		s.t.Errorf("problems (-want +got):\n%s", diff)
	}
}

func TestOneCauseIsOneProblemInEveryEngineAndDeploy(t *testing.T) {
	s := start(t)
	for _, e := range [][2]string{
		{"no tileset", "Error: no tileset\n    at Map.paint (https://a.test/assets/index-Dq3x_LmZ.js:4:7)"},
		{"no tileset", "paint@https://b.test/assets/index-C9-aWvTe.js:5:1"},
		{"t.glow is not a function", "TypeError: t.glow is not a function\n    at Ke (https://a.test/app-K4WQ7RBN.js:1:812)"},
		{"r.glow is not a function. (In 'r.glow()', 'r.glow' is undefined)", "nt@https://a.test/app-PX2MZ6DA.js:1:907"},
		{"Failed to fetch", "TypeError: Failed to fetch\n    at save (https://a.test/net.js:1:2)"},
		{"NetworkError when attempting to fetch resource.", ""},
		{"Load failed", ""},
		{"saving slot 1 got status 401", ""}, {"saving slot 2 got status 401", ""}, {"saving slot 1 got status 404", ""}, {"saving slot 1 got status 503", ""},
	} {
		s.Upload(s.threw(e[0], e[1]))
	}
	want := []string{
		"no tileset ×2", "*.glow is not a function ×2", "A download or request failed ×3",
		"saving slot N got status 401 ×2", "saving slot N got status 404 ×1", "saving slot N got status 503 ×1",
	}
	s.wantProblems(want...)
	if err := s.Maintenance.Reindex(t.Context()); err != nil {
		t.Fatal(err)
	}
	s.wantProblems(want...)
}

func TestACrawlerOnTheFirstReleasesRecorderOpensNoProblem(t *testing.T) {
	s := start(t)
	crawled := s.threw("no audio", "")
	s.Post(servertest.Key, servertest.Text(crawled), "User-Agent", crawlerAgent)
	s.add(s.threw("no font", ""))
	s.wantProblems("no font ×1")
	if got := s.Get("/api/v1/recordings/" + crawled.Start.ID); !strings.Contains(got, "no audio") {
		t.Errorf("its recording is %s", got)
	}
}

// addHosted uploads a game of a release that the server never served.
func (s *site) addHosted(release string, r *replay.Recording) {
	// Releases and resolving are ordered by their milliseconds.
	time.Sleep(2 * time.Millisecond)
	r.Start.Release = release
	s.add(r)
}

func TestAHostedReleaseReopensAProblemAndIsListed(t *testing.T) {
	testenv.Slow(t)
	s := start(t)
	s.addHosted("1.0.0", s.threw("no font", ""))
	s.post("/dashboard/problems/1/status", url.Values{"status": {"resolved"}})
	s.addHosted("1.0.0", s.threw("no font", ""))
	s.shows("/dashboard/problems/1", "Fixed in the next release")
	s.addHosted("1.0.1", s.threw("no font", ""))
	if got := s.problems("")[0]; got.Status != problem.Open || !got.Reopened {
		t.Errorf("it is %+v", got)
	}
	s.addHosted("<b>1.0.2", s.game())
	s.shows("/dashboard/problems/1", "It came back in release 1.0.1.", "Resolve: fixed in &lt;b&gt;1.0.2")
	s.shows("/dashboard/builds", "Releases hosted elsewhere", ">1.0.0<", ">1.0.1<", ">&lt;b&gt;1.0.2<", "1 new")

	p := s.signIn(browsertest.Phone, s.Token)
	p.Go(s.URL + "/dashboard/builds")
	p.Screenshot("builds-hosted-phone")
	p.Resize(browsertest.Desktop)
	p.Screenshot("builds-hosted-desktop")
	p.Click(`a[href$="release=1.0.1"]`)
	p.Click(".problems .row-link")
	p.Click(`button[name="release"]`)
	p.WaitText("main", "Fixed in release <b>1.0.2.")
}

func TestAnErrorInAnyLanguageIsFoundByItsOwnWords(t *testing.T) {
	s := start(t)
	long := strings.Repeat("盤🎲", 300)
	searches := [][]string{
		{"Уровень 12 не загружен", "уровень 12"},
		{"المستوى \u2067٤٢\u2069 غير موجود", "٤٢ غير"},
		{"Rivie\u0300re à sec", "RIVIÈRE"},
		{"r.glow is not a function", "Uncaught TypeError: Xe.glow is not a function"},
		{"NetworkError when attempting to fetch resource.", "Failed to fetch"},
		{long + "終わり", "終わり"},
	}
	for _, texts := range searches {
		s.add(s.threw(texts[0], ""))
	}
	for i, texts := range searches {
		for _, text := range texts {
			if found := s.problems(text); len(found) != 1 || found[0].ID != int64(i+1) {
				t.Errorf("%.40q finds %+v", text, found)
			}
		}
	}
	s.shows("/dashboard/problems/6", long+"終わり")
}
