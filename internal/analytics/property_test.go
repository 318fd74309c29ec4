package analytics

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

func pick[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

// The games fall on either side of the night when Europe's clocks go forward, and of
// the start of a block.
var firstDay = time.Date(2026, 3, 27, 0, 0, 0, 0, time.UTC)

func randomDay(dice *rand.Rand) time.Time {
	return firstDay.AddDate(0, 0, pick(dice, 0, 1, 2, 2, 2, 3, 4, 10, 11, 12, 40))
}

func randomGame(t *testing.T, dice *rand.Rand, id int) *replay.Recording {
	game, level := pick(dice, "marshfall", "marshfall", "rail", "chimpchain", "toy"), field.Value{}
	switch {
	case game == "chimpchain":
		level = pick(dice, field.StringValue("s-bend"), builtIn(game, 1), builtIn(game, 1).With("speed", field.IntValue(150)))
	case game == "marshfall" && dice.IntN(3) > 0:
		level = builtIn(game, 0).With("opening_rows", field.IntValue(16))
	}
	b := pick(dice, bot.Random, bot.Random, bot.Casual)
	r := play(t, b, game, level, dice.Uint64(), 1+dice.Int64N(90))
	r = copyOf(r, id, dice.IntN(12), randomDay(dice).Add(time.Duration(dice.Int64N(int64(24*time.Hour)))))
	r.Start.Bot = pick(dice, "", "", b.Name)
	r.Start.Client.Device, r.Start.Release = pick(dice, "phone", "phone", "phone", ""), pick(dice, "", "v1", "v2")
	switch last := &r.Lines[len(r.Lines)-1]; dice.IntN(14) {
	case 0:
		last.Claim.Score++ // verified until its last line comes
	case 1:
		r.Start.Sandbox = "lab"
	case 2:
		r.Start.Build, r.Start.Level = strings.Repeat("e", 64), field.Value{}
	case 3, 4, 5:
		r.Lines = r.Lines[:dice.IntN(len(r.Lines))]
	case 6, 7, 8:
		perf := replay.Line{Type: replay.PerfLine, N: last.N, Tick: last.Tick}
		perf.Raw = fmt.Sprintf(`{"type":"perf","n":%d,"tick":%d,"frames":%d,"p50_ms":16.5,"p95_ms":%d.25,"long":[[1,80]]}`,
			perf.N, perf.Tick, 1+dice.IntN(900), 17+dice.IntN(20))
		last.N++
		r.Lines = slices.Insert(r.Lines, len(r.Lines)-1, perf)
	}
	return r
}

func randomQuery(dice *rand.Rand, games []*slowGame) string {
	g, query := pick(dice, games...), url.Values{}
	query.Set("game", pick(dice, g.Game, g.Game, g.Game, g.Game, ""))
	query.Set("players", pick(dice, People, Bots, Everyone, Everyone, Everyone, "random"))
	query.Set("tz", pick(dice, "", "Europe/London", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati", "Pacific/Pago_Pago"))
	dates := []string{randomDay(dice).Format(time.DateOnly), randomDay(dice).Format(time.DateOnly)}
	slices.Sort(dates)
	for _, filter := range [][2]string{{"level", g.Level}, {"revision", g.revision}, {"device", "phone"}, {"build", build[:8]}} {
		if dice.IntN(6) == 0 {
			query.Set(filter[0], filter[1])
		}
	}
	query.Set("from", pick(dice, "", dates[0]))
	query.Set("to", pick(dice, "", dates[1]))
	return query.Encode()
}

// TestFiguresEqualTheSlowWay sends games in parts, again and late, deletes some and
// reindexes.
func TestFiguresEqualTheSlowWay(t *testing.T) {
	seeds := uint64(2)
	if testenv.Long() {
		seeds = 40
	}
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			dice, w := rand.New(rand.NewPCG(seed, 5)), newWorld(t)
			w.limits.coarseGames = int64(seed%3 + 1)
			var games []*replay.Recording
			for id := range 90 {
				games = append(games, randomGame(t, dice, id+1))
			}
			sent := make([]int, len(games))
			for round := range 4 {
				for i, r := range games {
					if round == 3 || dice.IntN(2) == 0 {
						upTo := max(dice.IntN(len(r.Lines)+1), int(store.OneIf(round == 3))*len(r.Lines))
						w.append(part(r, dice.IntN(min(sent[i], upTo)+1), upTo))
						sent[i] = max(sent[i], upTo)
					}
				}
				if w.drain(); round == 1 {
					w.mustEqualSlowWay(t, dice, 4)
				}
			}
			for range 10 {
				w.delete(pick(dice, games...).Start.ID)
			}
			reports := w.mustEqualSlowWay(t, dice, 16, "sign", "sample", "frames", "left", "returning")

			w.reindex()
			for query, before := range reports {
				if after := asJSON(t, w.report(query, time.Now())); after != before {
					t.Fatalf("%s: a reindex changed the report from\n%s\nto\n%s", query, before, after)
				}
			}

			w.delete("")
			for _, table := range []string{"analytics_series", "analytics_rollups", "analytics_games"} {
				if n := w.rows(table); n != 0 {
					t.Errorf("with every recording deleted, %s has %d rows", table, n)
				}
			}
		})
	}
}

// mustEqualSlowWay returns the reports of the selections that it tried. Among their
// figures must be the commoner kinds, and any rare ones that are named.
func (w *world) mustEqualSlowWay(t *testing.T, dice *rand.Rand, tries int, rare ...string) map[string]string {
	games, reports, kinds := w.slowGames(), map[string]string{}, map[string]bool{}
	queries := []string{"game=marshfall&players=all", "game=chimpchain&players=all"}
	for range tries {
		queries = append(queries, randomQuery(dice, games))
	}
	for _, query := range queries {
		now := pick(dice, time.Now(), later)
		report := w.report(query, now)
		want := slowFigures(t, games, report, now)
		reported(report).mustEqual(t, want, query)
		reports[query] = asJSON(t, w.report(query, time.Now()))
		for name, n := range want {
			if n != 0 {
				kinds[strings.Fields(name)[0]] = true
			}
		}
	}
	for _, kind := range append(strings.Fields("total day players figure stop danger band level heat aim"), rare...) {
		if !kinds[kind] {
			t.Errorf("no figure of the kind %q was compared", kind)
		}
	}
	return reports
}

func asJSON(t testing.TB, value any) string {
	text, err := json.Marshal(value)
	check(t, err)
	return string(text)
}
