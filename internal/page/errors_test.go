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
		review, fates := c.result.Review(recording, c.until, func() (*Result, error) { return &Result{Errors: throws(100, "boom")}, nil }), []Fate{}
		for _, e := range review.Recorded {
			fates = append(fates, e.Fate)
		}
		if got := fmt.Sprint(fates, len(review.New), review.Mended); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAnErrorThatNoRerunHasExcusesNoDifference(t *testing.T) {
	recording := &replay.Recording{Start: replay.Start{Build: "own"}, Lines: []replay.Line{
		{Type: replay.ErrorLine, Tick: 10, Raw: `{"kind":"script","message":"an extension's"}`},
		{Type: replay.ErrorLine, Tick: 500, Raw: `{"kind":"script","message":"boom"}`},
	}}
	changed := Result{Result: replay.Result{Visible: &replay.Finding{Tick: 100}}}
	review := changed.Review(recording, 999, func() (*Result, error) { return &Result{Errors: []replay.Finding{{Tick: 500, What: "boom"}}}, nil })
	if review.Mended || review.Recorded[0].Fate != Unrepeated || review.Recorded[1].Fate != Unreached {
		t.Errorf("got %+v", review)
	}
	if review := changed.Review(recording, 999, func() (*Result, error) { return nil, replay.ErrNoBuild }); review.Confirmed {
		t.Errorf("with no build of the player's, got %+v", review)
	}
}
