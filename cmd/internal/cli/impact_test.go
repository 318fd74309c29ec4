package cli

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

func TestImpactSaysHowManyBrokenGamesAFixMends(t *testing.T) {
	toy := func(fault toygame.Fault) replay.Engine { return replay.Native(toygame.Definition(fault)) }
	s := servertest.Start(t, func(c *server.Config) {
		c.Builds = &replay.Builds{Module: web.Module(), Native: toy(toygame.BreaksInvariant)}
	})
	broken, short := s.Play("toy", 2), s.Play("toy", 3)
	short.Lines = nil
	s.Upload(broken)
	s.Upload(short)
	s.WaitIdle()

	for _, c := range []struct {
		fault  toygame.Fault
		asJSON bool
		want   string
	}{
		{toygame.Sound, false, "Of 1 game, 0 would change for the player and 0 in the hash alone.\nOf 1 broken game besides, 0 would still break.\n"},
		{toygame.Panics, false, "Of 1 broken game besides, 1 would still break.\n"},
		{toygame.BreaksInvariant, true, `{"type":"broken","games":1,"still_broken":1}` + "\n" + `{"type":"result",`},
	} {
		var out strings.Builder
		cmd := &cobra.Command{}
		cmd.SetContext(t.Context())
		cmd.SetOut(&out)
		if err := (&impactFlags{engines: engines{db: s.Store, chosen: toy(c.fault)}, asJSON: c.asJSON}).measure(cmd, nil); err != nil || !strings.Contains(out.String(), c.want) {
			t.Errorf("%q: got %v and\n%s", c.fault, err, &out)
		}
	}
}
