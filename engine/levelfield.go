package engine

import "github.com/tidemark-replay/tidemark/engine/field"

// LevelField describes one field of a game's levels, so that a page can document it
// and give it a control. [Definition.Load] still decides what is accepted.
type LevelField struct {
	// Path leads to the field through the objects that hold it: "tide.first".
	Path string
	// Title labels its control, and Help explains it in a sentence or two.
	Title, Help string
	Type        FieldType
	// Unit follows a value: "s", "px/s".
	Unit string
	// Required says that the object which holds the field must give it.
	Required bool
	// Default is what an absent field stands for, or null if that is no fixed value.
	Default field.Value
	// Min and Max are inclusive bounds, or null. They bound a number, each coordinate
	// of a point, the characters of a text and the items of any list.
	Min, Max field.Value
	// AtMost is the path of another number, which this one may not exceed.
	AtMost string
	// Choices, if there are any, are the only values allowed.
	Choices []field.Value
	// Cells lets an editor paint a [TypeRows] board. It has the word for each kind of piece, by number. A row
	// is then its cells' words with spaces between, "-" is an empty cell, and a cell's place is [row, column].
	Cells []string
	// KindCount is the path of the number of kinds in play, for a [TypeKinds] or a [TypeRows]. An editor
	// offers only the kinds below it, and those whose word in Cells is not a number.
	KindCount string
}

// FieldType is the type of a [LevelField].
type FieldType string

// The types of a level's fields.
const (
	TypeInteger FieldType = "integer"
	TypeNumber  FieldType = "number"
	TypeBoolean FieldType = "boolean"
	TypeText    FieldType = "text"
	TypePoint   FieldType = "point"  // [x, y] in the scene's pixels
	TypePoints  FieldType = "points" // a list of points
	TypeKinds   FieldType = "kinds"  // a list of kinds of piece, by number
	TypeRows    FieldType = "rows"   // a board as a list of texts, top row first
	TypeList    FieldType = "list"   // any other list
	TypeObject  FieldType = "object" // holds the fields whose paths continue its own
)
