package hex

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/engine/internal/fixed"
)

func TestJoinedEqualsAPlainFlood(t *testing.T) {
	r := rand.New(rand.NewPCG(9, 10))
	for range 1000 {
		b := scatteredBoard(r)
		all := slices.Collect(b.filled.all())
		if len(all) == 0 {
			continue
		}
		from := all[r.IntN(len(all))]
		found, _ := newPlain(b).flood([]cell{from}, func(*plainPiece) bool { return true })
		pieces := b.picture(&b.filled)
		group := pieces.joined(from.row, b.pictureRow(from.row, from.bit()))
		if want := setOf(found...); group.cells() != want || group.count() != len(found) || want.count() != len(found) {
			t.Fatalf("%q: %v is joined to %v, want %v", b.text(), from, group.cells(), want)
		}
	}
}

// plainFlightFaults sets every piece against every leg.
func plainFlightFaults(b *board, path []engine.Point) (crossed []cell, early bool) {
	stop := vector(path[len(path)-1])
	early = stop.Y > int64(sceneRadius)+slack
	for c := range b.filled.all() {
		centre := vector(b.centre(c).Scene())
		early = early && !within(centre.Sub(stop), touchDistance+slack)
		for i := range path[1:] {
			from, to := vector(path[i]), vector(path[i+1])
			if leg := to.Sub(from); nearLeg(centre.Sub(from), leg, leg.Length()) {
				crossed = append(crossed, c)
				break
			}
		}
	}
	return crossed, early
}

func TestCheckingAFlightEqualsLookingAtEveryPiece(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	var withCrossed, withEarly int
	for range 3000 {
		b := randomBoard(r)
		f := b.resolve(r.Int64N(2*maxAngle+1) - maxAngle)
		f.steps = max(f.steps+[]int64{0, -1, -2, 1, 3, 12}[r.IntN(6)], 1)
		path := b.course(f).Path
		var found findings
		b.checkFlight(&found, path, f.steps, f.cell)
		var crossed []cell
		var early bool
		for _, v := range found {
			early = early || v.Invariant == "early-stop"
			for i := 0; i < len(v.Marks) && v.Invariant == "shot-through-piece"; i++ {
				crossed = append(crossed, cell{v.Marks[i].Place[0], v.Marks[i].Place[1]})
			}
		}
		wantCrossed, wantEarly := plainFlightFaults(b, path)
		if !slices.Equal(crossed, wantCrossed) || early != wantEarly {
			t.Fatalf("%q, %+v: crossed %v, early %v; want %v, %v", b.text(), f, crossed, early, wantCrossed, wantEarly)
		}
		if withCrossed += min(len(crossed), 1); early {
			withEarly++
		}
	}
	if withCrossed < 100 || withEarly < 100 {
		t.Errorf("%d flights crossed a piece and %d stopped early, want a fair number of each", withCrossed, withEarly)
	}
}

func TestSweptShotsEqualResolvedOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(13, 14))
	for range 20 {
		b := randomBoard(r)
		for angle := int64(-maxAngle); angle <= maxAngle; angle += sweepStep {
			if got, want := b.swept(angle), b.resolve(angle); got != want {
				t.Fatalf("%q: swept %+v, want %+v", b.text(), got, want)
			}
		}
	}
	if last := sweep[len(sweep)-1]; last != fixed.Heading(maxAngle, stepLength) {
		t.Errorf("the sweep ends at %v, not at the widest aim", last)
	}
}

func TestRowsAreWrittenCellByCell(t *testing.T) {
	r := rand.New(rand.NewPCG(15, 16))
	for range 300 {
		b := scatteredBoard(r)
		// A piece that has gone leaves its kind behind.
		b.filled[r.IntN(max(b.height, 1))] &= uint16(r.Uint32())
		state, err := field.Decode(new(field.Codec).Write(func(c *field.Codec) { b.fields(c, true) }))
		if rows := state.Get("rows").Items(); err != nil || len(rows) != b.height {
			t.Fatalf("the state is %v, %v", state, err)
		}
		for row, got := range state.Get("rows").Items() {
			words := slices.Repeat([]string{"-"}, b.width(row))
			for column := range words {
				if c := (cell{row, column}); b.filled.has(c) {
					words[column] = "01234567R"[b.kind(c):][:1]
				}
			}
			if want := strings.Join(words, " "); got.Text() != want {
				t.Fatalf("row %d is %v, want %q", row, got, want)
			}
		}
	}
}

func TestKeptPiecesEqualThoseListedAfresh(t *testing.T) {
	r := rand.New(rand.NewPCG(17, 18))
	var log engine.Log
	for seed := range uint64(50) {
		for g := newGame(t, `{"kinds":2}`, seed); !g.lost && g.tick < 3000; log.Reset() {
			switch {
			case g.flying:
				g.Fly(g.tick+r.Int64N(100), &log)
			case g.Height() == 0:
				g.Refill(&log)
			case r.IntN(5) == 0:
				g.AddRow(g.MixedRow(), &log)
			default:
				g.fire(r.Int64N(2*maxAngle)-maxAngle, &log)
			}
			// Several changes may come between two scenes.
			if r.IntN(3) == 0 && !reflect.DeepEqual(g.pieces(), g.listPieces()) {
				t.Fatalf("seed %d, tick %d: the scene has %v, want %v", seed, g.tick, g.pieces(), g.listPieces())
			}
		}
	}
}
