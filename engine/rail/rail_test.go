package rail

import (
	"bytes"
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
)

func mustNew(t *testing.T, level string) *Game {
	t.Helper()
	g, err := New(level, 3)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestARestoredGamePlaysOnAlike(t *testing.T) {
	g, restored := mustNew(t, ""), mustNew(t, "Spiral")
	for g.View().Outcome == "" {
		g.Autopilot()
		restored.Autopilot()
		if !reflect.DeepEqual(g.Step(97), restored.Step(97)) {
			t.Fatalf("the events differ by tick %d", g.View().Tick)
		}
		// Any JSON library may have had its hands on it.
		var plain any
		if err := json.Unmarshal(restored.Snapshot(), &plain); err != nil {
			t.Fatal(err)
		}
		text, _ := json.MarshalIndent(plain, "", " ")
		var err error
		if restored, err = Restore(text); err != nil || !reflect.DeepEqual(g.View(), restored.View()) {
			t.Fatalf("the views differ at tick %d: %v", g.View().Tick, err)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for level, message := range map[string]string{
		"coil":         `rail has no level "coil"; it has spiral, hook, bell, serpent, keyhole, paperclip, lightning, cogwheel, long-spiral, twin-coils, radiator, clockwork`,
		`{"kinds":`:    "level: line 1",
		`{"speeed":1}`: `level: speeed: unknown field; did you mean "speed"?`,
	} {
		if _, err := New(level, 1); err == nil || !strings.HasPrefix(err.Error(), message) {
			t.Errorf("New(%s): %v", level, err)
		}
	}
	snapshot := mustNew(t, "").Snapshot()
	for _, c := range [][3]string{
		{`"level"`, `"lever"`, "snapshot: level: missing; expected an object"},
		{`"kinds":4`, `"kinds":9`, "snapshot: level: kinds: 9 is out of range; it must be from 1 to 8"},
		{`"count":60`, `"count":59`, "snapshot: state.parts: their counts do not add up to the line's"},
	} {
		g, err := Restore(bytes.Replace(snapshot, []byte(c[0]), []byte(c[1]), 1))
		want(t, "error", err, c[2])
		want(t, "game", g, "<nil>")
	}
}

func TestTheViewAndExtremeArguments(t *testing.T) {
	g := mustNew(t, `{"track":{"points":[[0,0],[20,0],[20,80]]},"shooter":[200,0],"kinds":2,"speed":0,"chain":[0,1]}`)
	want(t, "balls", g.View().Balls, "[{1 0 {2000 1200} 1600 [0] 31416 3200} {2 1 {0 0} 1600 [1] 15708 0}]")
	want(t, "track", g.Track(), "[{0 0} {2000 0} {2000 8000}]")
	g.AimAt(engine.Point{X: math.MinInt64, Y: math.MaxInt64})
	want(t, "angle", g.View().Shooter.Angle, "-23562")
	g.Step(-5)
	want(t, "tick", g.View().Tick, "0")
	g.Step(math.MaxInt64)
	want(t, "progress", g.View().Progress, "32")
}
