// Package replay owns the recording format and everything that is learnt by
// rerunning a recording: its turns, any frame of it, and its verdict. It runs
// the rules natively or from a stored WASM module, and knows no game.
package replay

import (
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
)

// Format is the version of the recording format that this package writes.
const Format = 1

// The limits of one recording. A three-hour game fits well within them.
const (
	MaxLevelBytes     = 64 << 10
	MaxRecordingBytes = 64 << 20
	MaxLines          = 500_000
	MaxTick           = 24 * 60 * 60 * engine.TicksPerSecond
	MaxReportRunes    = 2000

	maxLineBytes = 256 << 10
	maxNesting   = 24
)

// Recording is one game: a start line and the lines after it.
type Recording struct {
	Start Start
	Lines []Line
}

// IsScript reports whether the recording was typed by hand, so that it has no
// build to be checked against.
func (r *Recording) IsScript() bool {
	return r.Start.Build == "" || len(r.Lines) > 0 && r.Lines[0].N == 0
}

// Until returns the recording as if it had stopped at a tick. It shares lines
// with the original.
func (r *Recording) Until(tick int64) *Recording {
	cut := &Recording{Start: r.Start}
	for _, line := range r.Lines {
		if line.Tick > tick && line.Type != ExpectLine {
			continue
		}
		cut.Lines = append(cut.Lines, line)
		if line.Type == EndLine {
			return cut
		}
	}
	// Either line runs the game on to the tick and claims nothing.
	stop := Line{Type: PerfLine, N: len(cut.Lines) + 1, Tick: tick}
	if r.IsScript() {
		stop = Line{Type: EndLine, Tick: tick}
		cut.Lines = slices.DeleteFunc(cut.Lines, func(line Line) bool { return line.Type == ExpectLine })
	}
	cut.Lines = append(cut.Lines, stop)
	return cut
}

// Start is a recording's first line.
type Start struct {
	// ID and Player are 32 hexadecimal digits, and Build is the SHA-256 of
	// the engine module. A script has none of them.
	ID, Player, Build string
	Game              string
	Seed              uint64
	// Level is null, a built-in level's name or a whole level.
	Level field.Value
	// SavedState is empty unless the game begins from a state that [engine.Machine.State] gave
	// with its pose, on the same level. It has up to 64 KB. Ticks count from it, and turns
	// from 1. No rerun can check that a player reached it.
	SavedState []byte
	// Bot names the bot that played, if one did.
	Bot string
	// Release names the version of the pages.
	Release string
	// User is the studio's own id for the player. A later identify line replaces it.
	User string
	// Environment says where the pages are deployed. Empty means "production".
	Environment string
	// Sandbox says why the game stays out of analytics: "lab", "takeover", or
	// "report" for a report that was sent without its game.
	Sandbox string
	// Parent is the recording that this one was forked from.
	Parent string
	Client Client
	// Received is when a server first had the recording. It comes from the
	// meta line of an export, and is zero without one.
	Received time.Time
	// Raw is the line as it was read, unknown fields included. When it is not
	// empty it is what gets written, so clear it after changing a field.
	Raw string
	// Source is where the line began in what was read, counting from 1.
	Source int
}

// Client is what a player's browser says of itself.
type Client struct {
	Browser string `json:"browser,omitempty"`
	OS      string `json:"os,omitempty"`
	// Device is "phone", "tablet", "desktop" or "crawler".
	Device     string  `json:"device,omitempty"`
	Width      int     `json:"width,omitempty"`
	Height     int     `json:"height,omitempty"`
	PixelRatio float64 `json:"pixel_ratio,omitempty"`
}

// LineType is a line's "type".
type LineType string

// The types of line that follow the start line.
const (
	InputLine  LineType = "input"
	TurnLine   LineType = "turn"
	EndLine    LineType = "end"
	ReportLine LineType = "report"
	ErrorLine  LineType = "error"
	PerfLine   LineType = "perf"
	// EventLine is something that the page tells of, such as a purchase, with a "name"
	// and "properties". It is kept as it was sent, and no rerun checks it.
	EventLine LineType = "event"
	// IdentifyLine gives the studio's own id for the player, which [Line.User] reads.
	IdentifyLine LineType = "identify"
	// StepsLine holds what came into a page game from outside, and LevelLine names its level. Only
	// a rerun in a browser reads them.
	StepsLine LineType = "steps"
	LevelLine LineType = "level"
	// ExpectLine is for scripts: it states what some fields of a turn, or of
	// the game's end, must be.
	ExpectLine LineType = "expect"
)

// Line is a line after the start line. The fields of report, error and perf
// lines are read by the methods of those names.
type Line struct {
	Type LineType
	// N counts from 1. It is 0 in a script.
	N    int
	Tick int64
	// Input is set on an input line.
	Input engine.Input
	// Claim is set on a turn, end or expect line.
	Claim Claim
	// Raw and Source are as in [Start].
	Raw    string
	Source int
}

// Claim is what a line says that the engine gave.
type Claim struct {
	// Has says which fields the line gives, its tick among them.
	Has ClaimFields
	// Turn is the turn's number. It is 0 for a claim about the game's end.
	Turn  int
	Piece int
	// Landed is empty for a miss.
	Landed         []int
	Popped, Fallen int
	Score          int64
	Outcome        engine.Outcome
	Hash           uint64
}

// ClaimFields is a set of a claim's fields.
type ClaimFields uint16

// A claim's fields, in the order in which a difference is best explained: an
// earlier one tends to cause the later ones.
const (
	FieldTurn ClaimFields = 1 << iota
	FieldOutcome
	FieldPiece
	FieldLanded
	FieldPopped
	FieldFallen
	FieldScore
	FieldTick
	FieldHash

	turnFields = FieldTurn | FieldPiece | FieldLanded | FieldPopped | FieldFallen | FieldScore | FieldTick | FieldHash
	endFields  = FieldOutcome | FieldScore | FieldTick | FieldHash
)

// Turn is a turn as the engine gave it.
type Turn struct {
	engine.Turn
	// Number counts from 1.
	Number int
	// Hash is the state's hash once the turn had settled.
	Hash uint64
}

// Line returns the turn as a line with no number.
func (t *Turn) Line() Line { return t.lineWith(append([]int(nil), t.Landed...)) }

func (t *Turn) lineWith(landed []int) Line {
	return Line{Type: TurnLine, Tick: t.Tick, Claim: Claim{
		Has: turnFields, Turn: t.Number, Piece: t.Piece, Landed: landed,
		Popped: t.Popped, Fallen: t.Fallen, Score: t.Score, Hash: t.Hash,
	}}
}
