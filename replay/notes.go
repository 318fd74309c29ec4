package replay

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// No rerun checks the fields that this file reads. One of the wrong type is read as
// absent, because refusing the line would lose the rest of its evidence.

// Report is what a player sent with the report button.
type Report struct {
	Text string
	// State is the client's own state at the report's tick.
	State field.Value
	// Turn is the turn that the player chose, or 0.
	Turn int
	// Spot is where the player tapped.
	Spot *engine.Point
	// Capture is a picture of the canvas, as a data: URL.
	Capture string
}

// Report returns a report line's fields.
func (l *Line) Report() Report {
	var m members
	_ = m.split(l.Raw) // checked when the line was read
	state, _ := field.ParseJSON(m.get("state").raw)
	return Report{
		Text:    m.get("text").parse().Str,
		State:   state,
		Turn:    int(m.get("turn").parse().Int()),
		Spot:    point(m.get("spot").parse()),
		Capture: m.get("capture").parse().Str,
	}
}

// ClientError is a failure that a page reported by itself.
type ClientError struct {
	// Kind is "script", "panic", "invariant" or "load".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Stack   string `json:"stack"`
	// Count is how many times the line stands for. It is 0, which means once, except in a
	// line that counts the repeats of an earlier one.
	Count int `json:"count,omitempty"`
}

// ClientError returns an error line's fields.
func (l *Line) ClientError() (e ClientError) {
	_ = json.Unmarshal([]byte(l.Raw), &e) // fills what it can
	return e
}

// User returns an identify line's id for the player, or "".
func (l *Line) User() string { return textOrNumber(gjson.Get(l.Raw, "user")) }

// textOrNumber returns a text without its outer spaces, a number as it is written, or else "".
func textOrNumber(value gjson.Result) string {
	if value.Type == gjson.Number {
		return value.Raw
	}
	return strings.TrimSpace(value.Str)
}

// Perf is a page's frame times since its last perf line.
type Perf struct {
	Frames int     `json:"frames"`
	P50MS  float64 `json:"p50_ms"`
	P95MS  float64 `json:"p95_ms"`
	MaxMS  float64 `json:"max_ms"`
	// Long lists the tick and the milliseconds of each long frame.
	Long [][2]float64 `json:"long"`
}

// Perf returns a perf line's fields.
func (l *Line) Perf() (p Perf) {
	_ = json.Unmarshal([]byte(l.Raw), &p) // fills what it can
	return p
}

// Pointer is how the player made an input.
type Pointer struct {
	// Type is "touch", "mouse", "pen" or "key".
	Type string
	// At is nil for a key.
	At *engine.Point
}

// Pointer returns an input line's pointer, or nil.
func (l *Line) Pointer() *Pointer {
	v := gjson.Get(l.Raw, "pointer")
	if !v.IsObject() {
		return nil
	}
	return &Pointer{Type: v.Get("type").Str, At: point(v)}
}

// Guide is the aim guide that the page had last drawn when the player fired.
type Guide struct {
	Tick, Angle int64
	// Place is empty, and At may be nil, if the guide showed a miss.
	Place []int
	At    *engine.Point
}

// Guide returns an input line's guide, or nil.
func (l *Line) Guide() *Guide {
	v := gjson.Get(l.Raw, "guide")
	if !v.IsObject() {
		return nil
	}
	guide := &Guide{Tick: v.Get("tick").Int(), Angle: v.Get("angle").Int(), At: point(v)}
	for _, n := range v.Get("place").Array() {
		guide.Place = append(guide.Place, int(n.Int()))
	}
	return guide
}

func point(v gjson.Result) *engine.Point {
	const farPixels = 1e6
	x, y := v.Get("x"), v.Get("y")
	if x.Type != gjson.Number || y.Type != gjson.Number || math.Abs(x.Num) > farPixels || math.Abs(y.Num) > farPixels {
		return nil
	}
	length := func(pixels float64) engine.Length { return engine.Length(math.Round(pixels * float64(engine.Pixel))) }
	return &engine.Point{X: length(x.Num), Y: length(y.Num)}
}
