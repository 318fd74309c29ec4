package problem

import (
	"fmt"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// BenchmarkBySize reads all that the inbox and a problem's page read, and counts one
// more recording, for a problem of each size. Both should cost the same at any size.
func BenchmarkBySize(b *testing.B) {
	for _, size := range []int{1000, 1_000_000} {
		w, ctx := newWorld(b), b.Context()
		for range 20 {
			w.add(withReport(w.play("leaky", 7), "it leaks"))
		}
		const numbers = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) `
		w.exec(numbers+`INSERT INTO occurrences SELECT 100 + i, 1, i, source, evidence, counted FROM n, occurrences WHERE recording = 1`, size)
		w.exec(numbers+`INSERT INTO problem_players SELECT 1, 'player ' || i, 1 FROM n`, size)
		w.exec(numbers+`INSERT INTO reports (recording, ordinal, line, received, tick, turn, body, picture_type) SELECT 100 + i, 1, 1, i, 0, 0, '', '' FROM n`, size)

		b.Run(fmt.Sprint("read/", size), func(b *testing.B) {
			for b.Loop() {
				must(w.Count(ctx, Filter{}))
				must(w.List(ctx, Filter{Status: Open, Having: map[Facet]string{ByGame: "leaky"}}, MostPlayers, 0, 50))
				must(w.Trends(ctx, []int64{1}, Days, 30, time.Now()))
				must(w.CountReports(ctx, "", Unread))
				must(w.OpenTallies(ctx, ByBuild))
				must(w.OfRecording(ctx, 1))
				for _, facet := range Facets {
					must(w.Tallies(ctx, 1, facet))
				}
				for _, from := range []Cursor{"", cursorAt(500, 0)} {
					_, _, err := w.Examples(ctx, 1, from, 10)
					check(err)
					_, _, err = w.Reports(ctx, "", Unread, from, 24)
					check(err)
					_, _, err = w.Joined(ctx, 1, from, 6)
					check(err)
				}
			}
		})
		b.Run(fmt.Sprint("count/", size), func(b *testing.B) {
			recording := &store.Summary{Seq: 99, Player: "new", Received: time.Now()}
			check(w.store.Write(ctx, func(tx *store.Tx) error {
				for b.Loop() {
					check(reconcile(ctx, tx, recording, []occurrence{{problem: 1, source: FromRerun, evidence: "{}"}}))
					must(Spared(time.Now())(ctx, tx, []int64{recording.Seq}))
					check(Deriver{}.Forget(ctx, tx, []int64{recording.Seq}))
				}
				return nil
			}))
		})
	}
}
