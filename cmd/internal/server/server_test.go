package server_test

import (
	"testing"

	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/replay"
)

func TestEachGameIsStoredAsSentAndVerifiedUnasked(t *testing.T) {
	s := servertest.Start(t)
	for _, game := range s.Games {
		recording := s.Play(game.Name, 1)
		s.Upload(recording)
		if got := s.Summary(recording.Start.ID); got.Verdict != replay.Verified || got.Turns == 0 || got.Level == "" {
			t.Errorf("%s: %+v", game.Name, got)
		}
		if got := s.Get("/api/v1/recordings/" + recording.Start.ID); got != servertest.Text(recording) {
			t.Errorf("%s came back as\n%s", game.Name, got)
		}
	}
}
