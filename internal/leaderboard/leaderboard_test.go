package leaderboard

import (
	"cmp"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/dbtest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestOnPostgreSQL(t *testing.T) {
	testenv.Slow(t)
	dbtest.RerunOnPostgreSQL(t, "Places")
}

func open(tb testing.TB) *Boards {
	db := must(store.Open(tb.Context(), dbtest.New(tb)))
	tb.Cleanup(func() { db.Close() })
	return New(db, nil, nil)
}

const allSeeds = 1

// put stores an entry whose id is its recording's number.
func put(tb testing.TB, tx *store.Tx, e *Entry) {
	must(tx.ExecContext(tb.Context(), `INSERT INTO entries (id, recording, game, level, seed, board, seed_board, daily, player, name, name_key, score, entered,
		moves, trace, checked, holds) VALUES ($1, $1, '', '', 0, $2, $3, 0, $4, $4, $4, $5, 0, 0, $6, '', 1)`, e.ID, e.board, e.seedBoard, e.player, e.Score, []byte{}))
}

func TestPlacesAreThoseOfASortedList(t *testing.T) {
	b, ctx, random := open(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	var all []*Entry
	for step := range 240 {
		if i := random.IntN(3*len(all) + 1); i >= len(all) {
			// Scores crowd round the places at which a digit carries.
			score := []int64{0, 16, 4096, 1 << 40, maxScore - 3, -256, 3 - maxScore}[random.IntN(7)] + random.Int64N(7) - 3
			e := &Entry{ID: int64(step + 1), Score: score, player: fmt.Sprint(random.IntN(40)), board: allSeeds, seedBoard: 2 + random.Int64N(2)}
			must(0, b.store.Write(ctx, func(tx *store.Tx) error { put(t, tx, e); return updateStandings(ctx, tx, e) }))
			all = append(all, e)
		} else if step%2 == 0 {
			all[i].Hidden = !all[i].Hidden
			must(0, b.Hide(ctx, all[i].ID, all[i].Hidden))
		} else {
			must(0, b.store.Write(ctx, func(tx *store.Tx) error { return Deriver{}.Forget(ctx, tx, []int64{all[i].ID}) }))
			all = slices.Delete(all, i, i+1)
		}

		board, player := 1+random.Int64N(3), fmt.Sprint(random.IntN(40))
		want, own := sorted(all, board, player)
		got := must(b.read(ctx, board, player, TopPlaces))
		wantAround := want[max(own-neighbours, 0):min(own+neighbours+1, len(want))]
		if own < 0 {
			wantAround = nil
		}
		if got.Players != int64(len(want)) || !slices.Equal(rows(got.Entries), want[:min(len(want), TopPlaces)]) || !slices.Equal(rows(got.Around), wantAround) {
			t.Fatalf("step %d, player %s: got %d, %v and %v; the board is %v", step, player, got.Players, rows(got.Entries), rows(got.Around), want)
		}
	}
	for _, e := range all {
		must(0, b.store.Write(ctx, func(tx *store.Tx) error { return Deriver{}.Forget(ctx, tx, []int64{e.ID}) }))
	}
	if left := must(store.Collect(ctx, b.store.Reader(), store.ScanOne[int64], `SELECT board FROM standings UNION SELECT board FROM standing_counts`)); left != nil {
		t.Errorf("the boards %v have rows and no entries", left)
	}
}

func rows(entries []Entry) (list []string) {
	for _, e := range entries {
		list = append(list, fmt.Sprint(e.Place, ":", e.ID, ":", e.Own))
	}
	return list
}

// sorted is the plain way: it returns a whole board, and where a player is on it or -1.
func sorted(all []*Entry, board int64, player string) (_ []string, own int) {
	var best []Entry
	for _, e := range slices.SortedFunc(slices.Values(all), func(a, b *Entry) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.ID, b.ID)) }) {
		if !e.Hidden && (e.board == board || e.seedBoard == board) && !slices.ContainsFunc(best, func(b Entry) bool { return b.player == e.player }) {
			best = append(best, *e)
			last := &best[len(best)-1]
			last.Place, last.Own = int64(1+slices.IndexFunc(best, func(b Entry) bool { return b.Score == e.Score })), e.player == player
		}
	}
	return rows(best), slices.IndexFunc(best, func(e Entry) bool { return e.Own })
}

func TestNames(t *testing.T) {
	for typed, want := range map[string]string{
		"  Fox \t cub\n": "Fox cub", "O'Neil_7": "O’Neil_7", "ＷＩＤＥ": "WIDE", "Zoe\u0308": "Zoë", "きつね": "きつね", "लोमड़ी": "लोमड़ी",
		"می\u200cروم": "می\u200cروم", "👩🏽\u200d🚀": "👩🏽\u200d🚀", "❤️": "❤️",
		"": "", "...": "", "\u200d": "", "\u3164": "", "<b>x</b>": "", "＜b＞": "", "a&amp;": "", `"x"`: "", "[a](b)": "", "=1+1": "", "@all": "", "{{x}}": "",
		"a\x1b[2J": "", "\u202eevil": "", "a\xff": "", "a" + strings.Repeat("\u0316", 4): "", strings.Repeat("a", 21): "",
	} {
		if got, err := cleanName(typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q and %v, want %q", typed, got, err, want)
		}
	}
	if nameKey("B.a-d  Wörd") != nameKey("badword") || nameKey("bad") == nameKey("bat") {
		t.Error("a hidden name is told by the wrong things")
	}
}

func FuzzName(f *testing.F) {
	for _, typed := range []string{"  Fox \t cub\n", "O'Neil_7", "Zoe\u0308", "＜b＞", "👩🏽\u200d🚀", "a\u00b4", "a\xff"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		name, err := cleanName(typed)
		if err != nil {
			return
		}
		if html.EscapeString(name) != name || strings.ContainsFunc(name, unicode.IsControl) || !utf8.ValidString(name) {
			t.Errorf("%q is not safe to show unescaped", name)
		}
		// A moderator hides a name by sending it back as it is shown.
		if again, err := cleanName(name); err != nil || again != name || nameKey(name) == "" {
			t.Errorf("%q is cleaned again as %q, %v", name, again, err)
		}
	})
}

// fill gives a board so many players at once, with scores spread as a game's are.
func fill(tb testing.TB, b *Boards, players int) {
	ctx, random, counts := tb.Context(), rand.New(rand.NewPCG(3, 4)), map[int64]int64{}
	must(0, b.store.WriteBulk(ctx, func(tx *store.Tx) error {
		for i := range players {
			e := &Entry{ID: int64(i + 1), Score: 10 * int64(800*random.ExpFloat64()), player: fmt.Sprintf("%032x", i), board: allSeeds}
			put(tb, tx, e)
			must(tx.ExecContext(ctx, `INSERT INTO standings (board, behind, entry, player) VALUES ($1, $2, $3, $4)`, allSeeds, -e.Score, e.ID, e.player))
			for cut := range scoreDigits {
				counts[prefixOf(digitsOf(e.Score), cut)]++
			}
		}
		for prefix, n := range counts {
			must(tx.ExecContext(ctx, `INSERT INTO standing_counts (board, prefix, standings) VALUES ($1, $2, $3)`, allSeeds, prefix, n))
		}
		return nil
	}))
}

func BenchmarkRead(b *testing.B) {
	for _, players := range []int{20_000, 200_000} {
		boards := open(b)
		fill(b, boards, players)
		b.Run(fmt.Sprint("top/", players), func(b *testing.B) {
			for b.Loop() {
				must(boards.read(b.Context(), allSeeds, "", TopPlaces))
			}
		})
		b.Run(fmt.Sprint("place/", players), func(b *testing.B) {
			for i := 0; b.Loop(); i += 7919 {
				if len(must(around(b.Context(), boards.store.Reader(), allSeeds, fmt.Sprintf("%032x", i%players)))) == 0 {
					b.Fatal("the player has no place")
				}
			}
		})
	}
}
