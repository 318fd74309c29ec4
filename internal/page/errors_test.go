package page

import (
	"fmt"
	"testing"

	"github.com/tidemark-replay/tidemark/replay"
)

func TestTheFateOfARecordedError(t *testing.T) {
	recording := &replay.Recording{Start: replay.Start{Build: "own"}, Lines: []replay.Line{
		{Type: replay.ErrorLine, Tick: 100, Raw: `{"kind":"script","message":"boom"}`},
		{Type: replay.ErrorLine, Tick: 900, Raw: `{"kind":"script","message":"boom","count":7}`},
	}}
	differsAt := func(tick int64) replay.Result { return replay.Result{Visible: &replay.Finding{Tick: tick}} }
	throws := func(tick int64, what string) []replay.Finding { return []replay.Finding{{Tick: tick, What: what}} }
	for name, c := range map[string]struct {
		result Result
		until  int64
		want   string
	}{
		"the same message later":      {Result{Errors: throws(130, "boom")}, 999, "[remains] 0 false"},
		"another browser's words":     {Result{Errors: throws(100, "bang")}, 999, "[remains] 0 false"},
		"a difference at the error":   {Result{Result: differsAt(100)}, 999, "[gone] 0 true"},
		"a difference before it":      {Result{Result: differsAt(99)}, 999, "[unreached] 0 false"},
		"another error in its place":  {Result{Errors: throws(130, "bang")}, 999, "[gone] 1 false"},
		"the player's build":          {Result{Build: "own"}, 999, "[unrepeated] 0 false"},
		"a rerun that stops too soon": {Result{}, 99, "[] 0 false"},
	} {
		review, fates := c.result.Review(recording, c.until), []Fate{}
		for _, e := range review.Recorded {
			fates = append(fates, e.Fate)
		}
		if got := fmt.Sprint(fates, len(review.New), review.Mended); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnErrorThatNoRerunHasIsNotGone(t *testing.T) {
	review := Review{Recorded: []RecordedError{{Message: "boom", Fate: Gone}}, Mended: true}
	if review.Confirm(Review{Recorded: []RecordedError{{Message: "boom", Fate: Unrepeated}}}); review.Mended || !review.Has(Unrepeated) {
		t.Errorf("got %+v", review)
	}
}
