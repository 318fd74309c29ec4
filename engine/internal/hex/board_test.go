package hex

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

func boardOf(t testing.TB, rows ...string) *board {
	t.Helper()
	level, err := json.Marshal(map[string]any{"rows": rows})
	if err != nil {
		t.Fatal(err)
	}
	return &newGame(t, string(level), 0).board
}

func TestRowsAreLongAndShortInTurn(t *testing.T) {
	for parity, widths := range [][]int{{10, 9, 10}, {9, 10, 9}} {
		g := grid{rows: 22, columns: 10, parity: parity}
		for row, width := range widths {
			// A short row is set in by half a piece, and rows are 1.732 × 17 px apart.
			want := engine.Point{X: engine.Length(1700 * (11 - width)), Y: []engine.Length{1700, 4644, 7589}[row]}
			if got := g.centre(cell{row, 0}).Scene(); g.width(row) != width || got != want {
				t.Errorf("parity %d, row %d: %d cells from %v, want %d from %v", parity, row, g.width(row), got, width, want)
			}
		}
	}
}

func TestDiagonalsOfLongAndShortRows(t *testing.T) {
	g, column := grid{rows: 22, columns: 10}, uint16(1<<4)
	if long, short := g.diagonals(2, column), g.diagonals(3, column); long != 1<<3|1<<4 || short != 1<<4|1<<5 {
		t.Errorf("column 4 touches %b from a long row and %b from a short one, want columns 3, 4 and 4, 5", long, short)
	}
}

func TestNeighboursAreMutualAndOneDiameterApart(t *testing.T) {
	for _, g := range []grid{{22, 10, 0}, {22, 10, 1}, {13, 6, 1}, {5, 16, 0}, {5, 16, 1}} {
		var whole cells
		for row := range g.rows {
			whole[row] = g.span(row)
		}
		joins := func(from, to cell) bool {
			reached, pair := setOf(from), setOf(from, to)
			return g.flood(&reached, from.row, &pair, &pair) == 2
		}
		for a := range whole.all() {
			for b := range whole.all() {
				touch := fixed.Abs(g.centre(a).Sub(g.centre(b)).Length()-diameter) < fixed.Pixel/100
				if joins(a, b) != touch || joins(b, a) != touch {
					t.Fatalf("%+v: %v and %v: joined %v and %v, touching %v", g, a, b, joins(a, b), joins(b, a), touch)
				}
			}
		}
	}
}

func TestLabelledBoards(t *testing.T) {
	data, err := os.ReadFile("testdata/hex-pops.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	toSet := func(places [][2]int) (set cells) {
		for _, p := range places {
			set[p[0]] |= 1 << p[1]
		}
		return set
	}
	n := 0
	for line := range bytes.Lines(data) {
		var c struct {
			Rows           []string
			Place          [2]int
			Piece          int
			Popped, Fallen [][2]int
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		n++
		var got clearance
		boardOf(t, c.Rows...).clearance(cell{c.Place[0], c.Place[1]}, c.Piece, &got)
		if want := (clearance{toSet(c.Popped), toSet(c.Fallen), len(c.Popped), len(c.Fallen)}); got != want {
			t.Errorf("line %d: cleared %v, want %v", n, got, want)
		}
	}
	if n != 600 {
		t.Errorf("read %d boards, want 600", n)
	}
}

func TestFallsEqualRepeatUntilStable(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	withLoose := 0
	for range 500 {
		b := scatteredBoard(r)
		plain, want := newPlain(b), b.filled
		for changed := true; changed; {
			changed = false
			for c := range want.all() {
				held := func(n cell) bool { return b.filled.has(n) && !want.has(n) }
				if c.row == 0 || slices.ContainsFunc(plain.neighbours(c), held) {
					want[c.row] &^= c.bit()
					changed = true
				}
			}
		}
		pieces := b.picture(&b.filled)
		unheld := pieces.unheld()
		if got := b.loose(&b.filled); got != want || unheld.cells() != want {
			t.Fatalf("%q: the rules find %v loose and the invariant %v, want %v", b.text(), got, unheld.cells(), want)
		}
		withLoose += min(want.count(), 1)
	}
	if withLoose < 100 || withLoose > 400 {
		t.Errorf("%d of 500 boards had loose pieces, want a fair mix", withLoose)
	}
}

func TestNewRowLosesNoPiece(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	anchors := 0
	for range 500 {
		g := newGame(t, `{"rows":[]}`, 0)
		g.board = *randomBoard(r)
		before, b := g.board, &g.board
		var pieces Row
		for column := range pieces {
			pieces[column] = int8(max(r.IntN(8)-5, Gap))
		}
		g.AddRow(pieces, new(engine.Log))

		if b.parity == before.parity {
			t.Fatal("the parity did not flip")
		}
		for c := range before.filled.all() {
			moved := cell{c.row + 1, c.column}
			if !b.filled.has(moved) || b.kind(moved) != before.kind(c) || b.centre(moved).X != before.centre(c).X {
				t.Fatalf("%q became %q: the piece at %v did not move straight down", before.text(), b.text(), c)
			}
		}
		for column, kind := range pieces[:b.width(0)] {
			if c := (cell{0, column}); kind == Gap && b.filled.has(c) {
				anchors++
			} else if b.row(0)[column] != kind {
				t.Fatalf("the new row %v became %q", pieces, b.text()[0])
			}
		}
		if loose := b.loose(&b.filled); loose.count() > 0 {
			t.Fatalf("%q became %q, with loose pieces", before.text(), b.text())
		}
	}
	if anchors < 50 {
		t.Errorf("only %d gaps were filled as anchors", anchors)
	}
}

func TestNewRowFillsOnlyTheGapsThatMustHold(t *testing.T) {
	g := newGame(t, `{"kinds":1,"rows":["0 0 - - 0 0 0 - - 0"]}`, 0)
	g.AddRow(Row{Ram, Gap, Gap, Gap, Gap, Gap, Gap, Gap, Gap, Ram}, new(engine.Log))
	want := []string{
		"R - - 0 - - - - 0", // a short row drops its last cell
		"0 0 - - 0 0 0 - - 0",
	}
	if got := g.board.text(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestClusterFallsWithItsLastSupport(t *testing.T) {
	for _, order := range [][2]int{{0, 1}, {1, 0}} {
		b := boardOf(t,
			"- 0 - - - - 1 - - -",
			" - 0 - - - 1 - - -",
			"- - 2 3 4 5 - - - -",
			" - - - 2 - - - - -")
		for i, kind := range order {
			var gone clearance
			b.clearance([]cell{{0, 0}, {0, 7}}[kind], kind, &gone)
			b.remove(&gone)
			if want := 5 * i; gone.nPopped != 3 || gone.nFallen != want {
				t.Errorf("cut %d popped %d and dropped %d, want 3 and %d", i+1, gone.nPopped, gone.nFallen, want)
			}
		}
	}
}

func TestTiesGoUpThenLeft(t *testing.T) {
	g := grid{rows: 22, columns: 10}
	for i, pair := range [][2]cell{{{2, 4}, {2, 5}}, {{3, 0}, {3, 1}}, {{2, 5}, {3, 4}}, {{3, 4}, {4, 4}}} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			if got := g.nearest(g.centre(pair[0]).Add(g.centre(pair[1])).Scale(1, 2)); got != pair[0] {
				t.Errorf("halfway from %v to %v is nearest to %v", pair[0], pair[1], got)
			}
		})
	}
}
