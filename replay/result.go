package replay

import (
	"strconv"

	"github.com/tidemark-replay/tidemark/engine"
)

// Verdict is what a rerun makes of a recording.
type Verdict string

// A recording gets the first verdict that fits.
const (
	// Broken says that an invariant failed or the engine panicked.
	Broken Verdict = "broken"
	// Unchecked says that there was nothing to check against: it is a script,
	// or its build is not at hand and another ran it.
	Unchecked Verdict = "unchecked"
	// Diverged says that its build gives other turn or end lines, or that a
	// script's expect line does not hold.
	Diverged Verdict = "diverged"
	// Verified says that the rerun gave every line.
	Verified Verdict = "verified"
)

// Failed reports whether the verdict is broken or diverged.
func (v Verdict) Failed() bool { return v == Broken || v == Diverged }

// Result is what a rerun found.
type Result struct {
	Verdict Verdict
	// Outcome is the rerun's, or the recording's if that was quit or crashed.
	// It is empty for an unfinished game.
	Outcome engine.Outcome
	Turns   int
	Score   int64
	// Tick is where the game ended or the rerun stopped, and Hash the state's
	// hash there.
	Tick       int64
	Hash       uint64
	PeakDanger int

	// Broken is the first invariant that failed, or the panic.
	Broken *Finding
	// Divergence is the first difference from the recording's lines, and
	// Visible the first that a player would see: one beyond the hash. They
	// are set whatever the verdict.
	Divergence, Visible *Finding
}

// FirstBad returns the finding behind a failed verdict, or nil.
func (r *Result) FirstBad() *Finding {
	switch r.Verdict {
	case Broken:
		return r.Broken
	case Diverged:
		return r.Divergence
	default:
		return nil
	}
}

// FindingKind is the way in which a game went wrong.
type FindingKind string

// The kinds of finding.
const (
	EnginePanic     FindingKind = "panic"
	BrokenInvariant FindingKind = "invariant"
	Divergence      FindingKind = "divergence"
)

// Finding says where and how a game went wrong.
type Finding struct {
	Kind FindingKind
	// Turn is the turn that had just settled, or else the one to come.
	Turn int
	Tick int64
	// Cause is the same for findings of one kind that have one cause: the
	// invariant's name, the panic's message without its numbers, or the field
	// that best explains a divergence.
	Cause string
	// What says it in plain words.
	What string
	// Differences lists every field of a divergence.
	Differences []Difference
	// Marks show where an invariant fails.
	Marks []engine.Mark
}

// String gives the finding as one sentence: "turn 14: the player's shot landed
// at row 6, column 2; the rerun lands at row 6, column 3".
func (f *Finding) String() string { return "turn " + strconv.Itoa(f.Turn) + ": " + f.What }

// Difference is a field that has two values, each as JSON.
type Difference struct {
	Field string `json:"field"`
	// Want is the recording's value and Got the rerun's.
	Want string `json:"want"`
	Got  string `json:"got"`
}
