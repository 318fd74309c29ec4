package pagegames

import (
	"net/http"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

// playPrivately plays a game that reads all kinds of private things.
func playPrivately(s *site, query string) *browsertest.Page {
	s.origin.HandleFunc("/api/me", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(`{"name":"SECRET-answer"}`)) })
	p := browsertest.Open(s.t, browsertest.Desktop)
	p.AllowErrors("could not sign in")
	p.Go(s.address + "/api/me")
	p.Do(`localStorage.authToken = "SECRET-token"; document.cookie = "sid=SECRET-cookie; path=/";
		localStorage.profile = JSON.stringify({colour: "teal", refresh_token: "SECRET-inner", contact: "SECRET@mail.example"})`)
	p.Go(s.address + "/?invite=SECRET-query" + query + "#SECRET-fragment")
	p.Wait(`document.title === "done"`)
	p.Click("#password")
	p.Keys("SECRETqwz")
	p.Type("#name", "SECRET-pasted")
	p.Click("#go")
	return p
}

func TestNothingPrivateIsRecorded(t *testing.T) {
	s := publish(t, "private", "testdata/private")
	r := s.finish(playPrivately(s, ""))
	text := s.text(r.ID)
	for _, private := range []string{"SECRET", "qwz", `"key":`, "KeyQ"} {
		if i := strings.Index(text, private); i >= 0 {
			t.Errorf("the recording has %q: %s", private, text[max(i-200, 0):min(i+100, len(text))])
		}
	}
	wantText(t, text, "teal", "could not sign in with … and …")
	// The game read them all, but does not depend on them.
	wantVerdict(t, r, replay.Verified, "")
}

func TestAGameThatDependsOnWhatIsWithheldSaysWhatToList(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "private", "testdata/private", "--record-query", "depends")
	r := s.finish(playPrivately(s, "&depends=1"))
	wantVerdict(t, r, replay.Unchecked, "the answer of /api/me (--record-url)")
	wantText(t, r.Sentence, `the stored value "authToken" (--record-storage)`, `the cookie "sid" (--record-cookie)`,
		`the address's parameter "invite" (--record-query)`, "text typed into a field")
	if strings.Contains(s.text(r.ID)+r.Sentence, "SECRET") {
		t.Error("a secret is recorded")
	}
}

func TestWhatIsListedIsRecordedAndSharingShowsIt(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "private", "testdata/private",
		"--record-query", "depends", "--record-url", "/api/m*", "--record-cookie", "sid")
	r := s.finish(playPrivately(s, "&depends=1"))
	wantVerdict(t, r, replay.Verified, "")

	for name, screen := range map[string]browsertest.Screen{"phone": browsertest.Phone, "desktop": browsertest.Desktop} {
		p := s.view(screen, "/dashboard/recordings/"+r.ID)
		p.AllowErrors("could not sign in|404")
		shownTick(p)
		p.Click("#share-button")
		wantText(t, p.Text("#revealed"), "SECRET-answer", "SECRET-cookie", "teal", "?depends=1")
		p.Screenshot("share-" + name)
		p.Close()
	}

	p := s.view(browsertest.Desktop, "/dashboard/recordings/"+r.ID)
	p.AllowErrors("could not sign in|404")
	p.Click("#share-button")
	p.Click("#new-link")
	p.WaitVisible(".share-link")
	link := browsertest.Eval[string](p, `document.querySelector(".share-link").value`)
	stranger := browsertest.Open(t, browsertest.Desktop)
	stranger.AllowErrors("could not sign in|404")
	stranger.Go(link)
	shownTick(stranger)
	stranger.WaitText(".figures", "as recorded so far")
	path, _, _ := strings.Cut(strings.TrimPrefix(link, s.URL), "?")
	for _, shared := range []string{s.Do(http.MethodGet, path, "", "").Body, s.Do(http.MethodGet, path+"/recording.jsonl", "", "").Body} {
		if strings.Contains(shared, r.Player) || strings.Contains(shared, "it looks wrong") || !strings.Contains(shared, "teal") {
			t.Errorf("a stranger gets:\n%s", shared)
		}
	}

	frame := strings.TrimPrefix(browsertest.Eval[string](stranger, `document.querySelector("iframe").src`), s.URL)
	if status := s.Do(http.MethodGet, frame, "", "").Status; status != http.StatusOK {
		t.Errorf("the shared page has status %d", status)
	}
	p.Click("[name=revoke]")
	browsertest.Until(t, "the build's files to go with the link", func() bool { return s.Do(http.MethodGet, frame, "", "").Status == http.StatusNotFound })
}

func TestAPlayerCanTurnUploadsOff(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "counter", "testdata/counter", "--button", "off")
	p := s.play(browsertest.Desktop, "")
	p.Do(`tidemark.uploads(false); localStorage.clear()`)
	p.Reload()
	p.Keys("ae")
	p.Wait(`game.frames > 150 && tidemark.uploads() === false && !document.querySelector("tidemark-report")`)
	if strings.Contains(s.Get("/dashboard/recordings"), "/dashboard/recordings/") {
		t.Error("a game was sent")
	}
	wantVerdict(t, s.finish(p), replay.Verified, "")
}
