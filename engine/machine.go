package engine

import (
	"errors"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// Machine runs one game at a time. It is the contract as a host sees it, the
// same whether the rules are compiled in or live in a WASM module. A Machine is
// not safe for concurrent use.
//
// A method returns a [*PanicError] if the game panics, after which only Start is of
// use, and [errors.ErrUnsupported] if the game lacks that optional part.
type Machine interface {
	// Start drops any game in progress and starts another. The level is as
	// [Info.Level] takes it.
	Start(game string, seed uint64, level field.Value) (Status, error)
	// Input is [Game.Input]. It refuses an input that [Info.CheckInput] does.
	Input(in Input, log *Log) (Status, error)
	// Advance is [Game.Advance].
	Advance(to int64, log *Log) (Status, error)
	// State returns the encoded state, which is valid until the next call.
	State(pose bool) ([]byte, error)
	// Restore puts the game into a state, taken with its pose from a game on
	// the same level. If it refuses the state, the game stays as it was.
	Restore(state []byte) (Status, error)
	// Scene is [Drawer.Scene].
	Scene(view View) (Scene, error)
	// Check is [Checker.Check].
	Check() ([]Violation, error)
	// Moves is [Adviser.Moves].
	Moves() ([]Move, error)
	// Position is [Positioner.Position].
	Position() (field.Value, error)
	// Close frees the machine.
	Close() error
}

// PanicError is the error of a game that panicked, or of a module that trapped.
type PanicError struct{ Message string }

func (p *PanicError) Error() string { return "the engine panicked: " + p.Message }

// NewMachine returns a machine that runs the given games in this process.
func NewMachine(games ...*Definition) Machine {
	m := &machine{games: games}
	m.fields = func(c *field.Codec) { m.game.Fields(c) }
	return m
}

type machine struct {
	games []*Definition

	definition *Definition
	levelValue field.Value
	level      Level
	game       Game

	codec field.Codec
	// fields is made once, because a method value would be allocated for
	// every hash.
	fields func(*field.Codec)
}

var errNoGame = errors.New("no game has been started")

// catch turns a panic into an error.
func catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case error:
		*err = &PanicError{cause.Error()}
	case string:
		*err = &PanicError{cause}
	default:
		*err = &PanicError{"with a value that is neither text nor an error"}
	}
}

func (m *machine) Start(game string, seed uint64, ref field.Value) (_ Status, err error) {
	defer catch(&err)
	m.game = nil
	definition, err := m.find(game)
	if err != nil {
		return Status{}, err
	}
	value, err := definition.Level(ref)
	if err != nil {
		return Status{}, err
	}
	if definition != m.definition || !value.Equal(m.levelValue) {
		level, err := definition.Load(value)
		if err != nil {
			return Status{}, errors.New("level: " + err.Error())
		}
		m.definition, m.levelValue, m.level = definition, value, level
	}
	m.game = m.level.Start(seed)
	return m.game.Status(), nil
}

func (m *machine) find(game string) (*Definition, error) {
	for _, definition := range m.games {
		if definition.Name == game {
			return definition, nil
		}
	}
	infos := make([]Info, len(m.games))
	for i, definition := range m.games {
		infos[i] = definition.Info
	}
	return nil, UnknownGame(game, infos)
}

// UnknownGame returns the error for a game that is not among an engine's games.
func UnknownGame(game string, games []Info) error {
	names := make([]string, len(games))
	for i := range games {
		names[i] = games[i].Name
	}
	return errors.New("there is no game " + field.StringValue(game).String() +
		"; this engine has " + strings.Join(names, ", "))
}

func (m *machine) Input(in Input, log *Log) (_ Status, err error) {
	defer catch(&err)
	if m.game == nil {
		return Status{}, errNoGame
	}
	if err := m.definition.CheckInput(in); err != nil {
		return Status{}, err
	}
	m.game.Input(in, log)
	return m.game.Status(), nil
}

func (m *machine) Advance(to int64, log *Log) (_ Status, err error) {
	defer catch(&err)
	if m.game == nil {
		return Status{}, errNoGame
	}
	m.game.Advance(to, log)
	return m.game.Status(), nil
}

func (m *machine) State(pose bool) (_ []byte, err error) {
	defer catch(&err)
	if m.game == nil {
		return nil, errNoGame
	}
	m.codec.Pose = pose
	return m.codec.Write(m.fields), nil
}

func (m *machine) Restore(state []byte) (_ Status, err error) {
	defer catch(&err)
	if m.game == nil {
		return Status{}, errNoGame
	}
	game := m.level.Start(0)
	value, err := field.Decode(state)
	if err == nil {
		m.codec.Pose = true
		err = m.codec.Read(value, game.Fields)
	}
	if err != nil {
		return Status{}, errors.New("state: " + err.Error())
	}
	m.game = game
	return game.Status(), nil
}

func (m *machine) Scene(view View) (Scene, error) {
	return optional(m, func(game Drawer) Scene { return game.Scene(view) })
}

func (m *machine) Check() ([]Violation, error) { return optional(m, Checker.Check) }

func (m *machine) Moves() ([]Move, error) { return optional(m, Adviser.Moves) }

func (m *machine) Position() (field.Value, error) {
	return optional(m, func(game Positioner) field.Value { return game.Position(m.levelValue) })
}

func (m *machine) Close() error { return nil }

// optional calls a part of the contract that a game need not have.
func optional[Part, Result any](m *machine, call func(Part) Result) (result Result, err error) {
	defer catch(&err)
	if m.game == nil {
		return result, errNoGame
	}
	part, ok := m.game.(Part)
	if !ok {
		return result, errors.ErrUnsupported
	}
	return call(part), nil
}
