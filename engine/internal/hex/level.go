package hex

import (
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/level"
)

const (
	defaultColumns = 10
	defaultKinds   = 6
	maxQueue       = 1000
)

// Rules are the figures in which the hex games differ.
type Rules struct {
	// Rows is the board's height, and OpeningRows how many are filled unless
	// the level says otherwise.
	Rows, OpeningRows int
	// A piece scores PopPoints or FallPoints, and an emptied board ClearPoints.
	PopPoints, FallPoints, ClearPoints int64
	// Rams says whether the game has them.
	Rams bool
}

// Level is the part of a level that both games have.
type Level struct {
	// Puzzle says that clearing the board wins the game.
	Puzzle bool

	rules              Rules
	kinds, openingRows int
	// laidOut says that the level gives its own rows, which may be none.
	laidOut bool
	board   board
	queue   []int
}

// Columns returns the number of pieces in a long row.
func (l *Level) Columns() int { return l.board.columns }

// Kinds returns the number of kinds in play, Rams apart.
func (l *Level) Kinds() int { return l.kinds }

// LevelFields describes the fields that [Rules.Read] reads, as shooter.Describe takes them.
func (rules Rules) LevelFields() string {
	cells := `"0","1","2","3","4","5","6","7"`
	if rules.Rams {
		cells += `,"R"`
	}
	return `
{"path":"columns","type":"integer","min":6,"max":16,"default":10,"title":"Columns","help":"Cells in a long row."},
{"path":"kinds","type":"integer","min":1,"max":8,"default":6,"title":"Kinds","help":"Kinds of piece in play."},
{"path":"rows","type":"rows","max":` + strconv.Itoa(rules.Rows) + `,"cells":[` + cells + `],"kind_count":"kinds","title":"Starting board",
	"help":"Top row first, as in [\"0 1 - 2 2 0\", \"3 - - 1 0\"]. A cell is a kind's digit, or - if empty. Long and short rows take turns."},
{"path":"opening_rows","type":"integer","min":1,"max":` + strconv.Itoa(rules.Rows-1) + `,"default":` + strconv.Itoa(rules.OpeningRows) + `,
	"title":"Opening rows","help":"Random rows to start with if there is no starting board, and after the board is cleared."},
{"path":"queue","type":"kinds","max":1000,"kind_count":"kinds",
	"title":"Queue","help":"The kinds of the first pieces loaded, as in [1, 3]. The rest are random."}`
}

// Read reads the shared fields of a level that may also have the game's own
// fields. The game reads those from the node and then checks its Err.
func (rules Rules) Read(value field.Value, own ...string) (*Level, level.Node) {
	node := level.Open(value, append([]string{"name", "columns", "kinds", "rows", "queue", "opening_rows"}, own...)...)
	node.Name()
	l := &Level{rules: rules, laidOut: node.Field("rows").Present()}
	l.board.grid = grid{rows: rules.Rows, columns: node.Field("columns").Int(defaultColumns, minColumns, maxColumns)}
	l.kinds = node.Field("kinds").Int(defaultKinds, 1, MaxKinds)
	l.openingRows = node.Field("opening_rows").Int(rules.OpeningRows, 1, rules.Rows-1)
	l.readRows(node.Field("rows").Items(rules.Rows))
	l.queue = node.Field("queue").Kinds(l.kinds, maxQueue)
	return l, node
}

func (l *Level) readRows(rows []level.Node) {
	b := &l.board
	for row, node := range rows {
		text := node.Text()
		if row == 0 && len(strings.Fields(text)) == b.columns-1 {
			b.parity = 1
		}
		var pieces Row
		if cause := pieces.parse(text, b.width(row), l.advice(row)); cause != "" {
			node.Fail(cause)
			return
		}
		b.putRow(row, &pieces)
	}
	loose := b.unheld()
	for c := range b.filled.all() {
		if cause := l.fault(c, &loose); cause != "" {
			rows[c.row].Fail("column " + strconv.Itoa(c.column) + " " + cause)
			return
		}
	}
}

// advice ends the complaint about a row of the wrong length.
func (l *Level) advice(row int) string {
	if row == 0 {
		return ", or " + strconv.Itoa(l.board.columns-1) + ` if short; to change that, set "columns"`
	}
	return `; long and short rows take turns, and "-" is an empty cell`
}

// fault says why a level may not have its piece in a cell, if it may not.
func (l *Level) fault(c cell, loose *cells) (cause string) {
	switch kind := l.board.kind(c); {
	case kind == Ram && !l.rules.Rams:
		return "is a Ram, which this game does not have"
	case kind != Ram && kind >= l.kinds:
		return "is kind " + strconv.Itoa(kind) + ", but the level's kinds are 0 to " + strconv.Itoa(l.kinds-1) +
			`; change it or raise "kinds"`
	case c.row == l.rules.Rows-1:
		return "has a piece in the last row, where the game is already lost"
	case loose.has(c):
		return "has a loose piece; join it to the top row or remove it"
	}
	return ""
}
