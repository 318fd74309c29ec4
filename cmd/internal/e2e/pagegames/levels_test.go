package pagegames

import (
	"net/http"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestAPublishedLevelReachesAPageGameAndTravelsInItsRecording(t *testing.T) {
	testenv.Slow(t)
	s := publish(t, "presses", "testdata/levels")
	change := func(path, body string) {
		t.Helper()
		if got := s.Do(http.MethodPost, "/dashboard/levels/"+path+"?game=presses", s.Token, body); got.Status != http.StatusSeeOther {
			t.Fatal(got)
		}
	}
	change("publish", `level={"name":"first","goal":2}`)
	p := s.play(browsertest.Desktop, "")
	p.WaitText("p", "Goal 2")
	change("publish", `level={"name":"first","goal":3}`)
	p.Keys("aa")
	other := p.NewTab()
	r := s.finish(p)
	if wantVerdict(t, r, replay.Verified, ""); r.Outcome != engine.Won {
		t.Errorf("%+v", r)
	}

	other.Go(s.address)
	other.WaitText("p", "Goal 3")
	other.AllowErrors("ERR_CONNECTION|status of 50|CORS|ERR_FAILED")
	s.Stop()
	other.Reload()
	other.WaitText("p", "Goal 3")
}
