// Package engine owns the contract between a deterministic game and the
// platform that records, reruns and shows it.
//
// A game uses integers only, and no clock, map order or goroutine, so the same
// seed, level and inputs give the same game on every machine. The caller owns
// time.
package engine

import "github.com/tidemark-replay/tidemark/engine/field"

// Time is counted in ticks from 0.
const (
	TicksPerSecond = 240
	TicksPerFrame  = 4
)

// Definition is a kind of game.
type Definition struct {
	Info
	// Load reads a level, built-in or a user's. It returns a [*field.Error]
	// that names the field and the cause if the level is bad.
	Load func(level field.Value) (Level, error)
}

// Level is a checked level. It never changes, so many games can share it.
type Level interface {
	// Start returns a new game at tick 0.
	Start(seed uint64) Game
}

// Game is one game in progress. It may also be a [Drawer], a [Checker], an
// [Adviser] and a [Positioner].
type Game interface {
	// Input applies an input at the current tick, after that tick's step.
	// The caller has checked it with [Info.CheckInput]. An input that the
	// rules do not allow just now does nothing.
	Input(in Input, log *Log)
	// Advance steps towards a tick. It stops early, at the end of a tick in
	// which a turn settled, so that the caller can hash the state there. A
	// game that is over stays at its last tick. One jump and many small
	// steps give the same state.
	Advance(to int64, log *Log)
	// Status says how the game stands.
	Status() Status
	// Fields lists the state: everything that can change and that the rules
	// read. The hash, the snapshot, the diff and restoring all come from this
	// one list. Reading is done into a game just started on the same level,
	// and must refuse any state that the rules could not go on from.
	Fields(c *field.Codec)
}

// Drawer is a game that can be seen.
type Drawer interface {
	// Scene describes the current frame and changes nothing.
	Scene(view View) Scene
}

// Checker is a game with invariants.
type Checker interface {
	// Check returns the invariants that do not hold, and changes nothing. It
	// is called after every input and turn, and when the game ends.
	Check() []Violation
}

// Adviser is a game that bots can play.
type Adviser interface {
	// Moves returns what a player could do now, and changes nothing. It
	// returns none while the player can only wait.
	Moves() []Move
}

// Positioner is a game whose position can be written as a level, which lets a
// failing recording be cut down to its last few inputs.
type Positioner interface {
	// Position returns a level that starts as nearly as a level can from
	// where the game now stands, and changes nothing. It is given the level
	// that the game began on.
	Position(level field.Value) field.Value
}

// Input is one thing that a player does.
type Input struct {
	Action string
	Args   []int64
}

// Outcome is how a game ended. It is empty while the game goes on.
type Outcome string

// The rules end a game as won or lost. The other two come from its host.
const (
	Won     Outcome = "won"
	Lost    Outcome = "lost"
	Quit    Outcome = "quit"
	Crashed Outcome = "crashed"
)

// Status is how a game stands.
type Status struct {
	Tick    int64
	Score   int64
	Outcome Outcome
	// Busy says that a turn has begun and has not settled.
	Busy bool
	// Danger is how near the game is to being lost, from 0 to 100, and
	// PeakDanger the most that it has been.
	Danger, PeakDanger int
}

// Violation is an invariant that does not hold.
type Violation struct {
	// Invariant is a fixed name, such as "loose-piece", by which failures are
	// grouped.
	Invariant string
	// Message says what is wrong here, as a clause: "the piece at row 3,
	// column 1 hangs from nothing".
	Message string
	// Marks show where.
	Marks []Mark
}

// Move is a candidate for a player's next turn.
type Move struct {
	// Inputs make the move when applied in order at the current tick.
	Inputs []Input
	// Worth ranks the moves of one position: a greedy player takes the first
	// of the highest.
	Worth int64
	// Points is what the move is expected to score.
	Points int64
	// Path is the way that its shot would take, if it has one.
	Path []Point
}

// BestMove returns the first move of the highest worth. There must be a move.
func BestMove(moves []Move) *Move {
	best := &moves[0]
	for i := range moves {
		if moves[i].Worth > best.Worth {
			best = &moves[i]
		}
	}
	return best
}
