package engine

import (
	"errors"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
)

// Info describes a game to the platform.
type Info struct {
	// Name is the game's name in recordings and addresses: "marshfall".
	Name string
	// Title is its name for people: "Marshfall".
	Title string
	// Endless says that the game cannot be won, only survived, unless a level gives
	// the field that GoalField names. [Info.EndlessOn] answers for one level.
	Endless   bool
	GoalField string
	Actions   []Action
	// Kinds describes each kind of piece, by number.
	Kinds []Kind
	// Facts describes the facts that its turns carry.
	Facts []FactInfo
	// Levels are the built-in levels in order of play, each an object with a
	// "name". The first is the default.
	Levels []field.Value

	// Words and Measures say how to speak of the game's turns. Both are optional;
	// [Info.Nouns] and [Info.Measure] give them with their defaults.
	Words    Words
	Measures []Measure
	// LevelFields describes the fields that a level may have. It is optional.
	LevelFields []LevelField
	// FactLabels and Invitations put the facts in a designer's terms. Both are optional.
	FactLabels  []FactLabel
	Invitations []Invitation
}

// Action describes one kind of input.
type Action struct {
	Name string
	Args []Arg
	// Pose says that the action changes only the scene, never the state.
	Pose bool
}

// Arg describes an action's argument. A game takes any value, and clamps or
// wraps one outside Min to Max.
type Arg struct {
	Name     string
	Min, Max int64
	// Angle says that the argument is an aim, in ten-thousandths of a radian,
	// 0 straight up and positive to the right.
	Angle bool
}

// Kind describes a kind of piece.
type Kind struct {
	Name string
	// Symbol is one character that stands for it where there is no artwork.
	Symbol string
}

// FactInfo describes a fact.
type FactInfo struct {
	Name, Title, Unit string
	// Step is the width of the bands in which charts group a numeric fact.
	// Zero gives each value its own.
	Step int64
	// Edition is 0 for the game's first facts, and higher for those added after a release.
	// Exports put their columns last, so that no earlier column moves.
	Edition int64
}

// Level returns the level that a recording's "level" field stands for: the
// default for null, a built-in level for its name, or else the value itself.
func (info *Info) Level(ref field.Value) (field.Value, error) {
	switch {
	case ref.IsZero() && len(info.Levels) == 0:
		return field.ObjectValue(), nil
	case ref.IsZero():
		return info.Levels[0], nil
	case ref.Kind() != field.KindString:
		return ref, nil
	}
	names := make([]string, len(info.Levels))
	for i, level := range info.Levels {
		names[i] = level.Get("name").Text()
		if strings.EqualFold(names[i], strings.TrimSpace(ref.Text())) {
			return level, nil
		}
	}
	return field.Value{}, errors.New(info.Name + " has no level " + ref.String() + "; it has " + strings.Join(names, ", "))
}

// LevelName returns the name of the level that [Info.Level] gives, or "" if it
// has none. It may be called on a nil Info, for a game that is not known.
func (info *Info) LevelName(ref field.Value) string {
	if info != nil {
		if level, err := info.Level(ref); err == nil {
			ref = level
		}
	}
	for _, f := range ref.Fields() {
		if strings.EqualFold(strings.TrimSpace(f.Name), "name") {
			ref = f.Value
		}
	}
	return strings.TrimSpace(ref.Text())
}

// EndlessOn reports whether the level that [Info.Level] gives cannot be won.
func (info *Info) EndlessOn(ref field.Value) bool {
	level, _ := info.Level(ref)
	for _, f := range level.Fields() {
		if info.GoalField != "" && strings.EqualFold(strings.TrimSpace(f.Name), info.GoalField) && !f.Value.IsZero() {
			return false
		}
	}
	return info.Endless
}

// Action returns the action of that name, or nil.
func (info *Info) Action(name string) *Action {
	for i := range info.Actions {
		if info.Actions[i].Name == name {
			return &info.Actions[i]
		}
	}
	return nil
}

// CheckInput returns an error unless the game has the input's action and that
// action takes so many arguments.
func (info *Info) CheckInput(in Input) error {
	action := info.Action(in.Action)
	var names []string
	switch {
	case action == nil:
		for _, a := range info.Actions {
			names = append(names, a.Name)
		}
		return errors.New(info.Name + " has no action " + field.StringValue(in.Action).String() +
			"; it has " + strings.Join(names, ", "))
	case len(in.Args) != len(action.Args):
		for _, arg := range action.Args {
			names = append(names, arg.Name)
		}
		return errors.New(action.Name + " takes the args [" + strings.Join(names, ", ") + "], but has " +
			strconv.Itoa(len(in.Args)))
	}
	return nil
}
