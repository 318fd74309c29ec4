package compat

import (
	"encoding/csv"
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// An upgrade is a release's database in a server that answers requests, but whose
// background work has not begun.
type upgrade struct {
	*server.Server
	t     *testing.T
	token string
}

// eachBackfilledRelease is [eachRelease] for those that stored no turn tables.
func eachBackfilledRelease(t *testing.T, test func(*testing.T, *release)) {
	eachRelease(t, func(t *testing.T, r *release) {
		if !r.HasTurnTables {
			test(t, r)
		}
	})
}

func (r *release) upgrade(t *testing.T) *upgrade {
	s := must(server.Open(t.Context(), server.Config{DB: r.database(t)}))
	t.Cleanup(func() { s.Close() })
	return &upgrade{s, t, r.Token}
}

func (u *upgrade) get(path string) string {
	request, response := httptest.NewRequestWithContext(u.t.Context(), http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+u.token)
	u.Router.ServeHTTP(response, request)
	if response.Code != http.StatusOK {
		u.t.Fatalf("%s: status %d: %.500s", path, response.Code, response.Body)
	}
	return response.Body.String()
}

func (u *upgrade) figures(game string) (report map[string]any) {
	check(json.Unmarshal([]byte(u.get("/api/v1/analytics?players=all&game="+game)), &report))
	return report
}

func TestAnUpgradeKeepsItsFiguresWhileTheTurnTablesFill(t *testing.T) {
	eachBackfilledRelease(t, func(t *testing.T, r *release) {
		u := r.upgrade(t)
		const page, notice = "/dashboard/analytics/heatmaps?game=rail", "After an upgrade"
		if got := u.get(page); !strings.Contains(got, notice) || !strings.Contains(got, "not ready yet") {
			t.Errorf("before the backfill, the page says\n%s", got)
		}
		before := u.figures("rail")

		check(u.Store.Write(t.Context(), func(tx *store.Tx) error { return u.Store.EnqueueAll(t.Context(), tx) }))
		check(u.Drain(t.Context(), nil))
		if got := u.get(page); strings.Contains(got, notice) || !strings.Contains(got, "Landings") {
			t.Errorf("after the backfill, the page says\n%s", got)
		}
		after := u.figures("rail")
		if before["upgrading"] != true || after["upgrading"] != nil || after["heatmap"] == nil {
			t.Errorf("upgrading went from %v to %v, and the heatmap is %v", before["upgrading"], after["upgrading"], after["heatmap"])
		}
		for _, name := range []string{"games", "turns", "score", "outcomes", "days", "survival", "quality"} {
			if diff := cmp.Diff(after[name], before[name]); diff != "" || after[name] == nil {
				t.Errorf("%s is missing, or differed during the backfill:\n%s", name, diff)
			}
		}

		// The release's rollups must be those that the turn tables give.
		kept := map[string]any{}
		for game := range r.Counts {
			kept[game] = u.figures(game)
		}
		check(u.Maintenance.Reindex(t.Context()))
		check(u.Drain(t.Context(), nil))
		for game := range r.Counts {
			if diff := cmp.Diff(kept[game], any(u.figures(game))); diff != "" {
				t.Errorf("a reindex changes the figures of %s:\n%s", game, diff)
			}
		}
	})
}

var countedMark = regexp.MustCompile(`href="/dashboard/analytics/(games|turns)(\?[^"]*)"[^>]* aria-label="[^"]*Lists (\d+) (?:game|turn)s?"`)

// A mark's count comes from the release's rollups, and its rows from the turn tables.
func TestAfterAnUpgradeEachMarkCountsItsOwnRows(t *testing.T) {
	eachBackfilledRelease(t, func(t *testing.T, r *release) {
		s := r.serve(t)
		s.WaitIdle()
		for game := range r.Counts {
			for _, tab := range []string{"", "/levels", "/survival", "/facts"} {
				marks := countedMark.FindAllStringSubmatch(s.Get("/dashboard/analytics"+tab+"?players=all&game="+game), -1)
				if len(marks) == 0 {
					t.Errorf("%q of %s has no marks", tab, game)
				}
				for _, mark := range marks {
					file := "/dashboard/export/" + mark[1] + ".csv" + html.UnescapeString(mark[2])
					if rows := len(must(csv.NewReader(strings.NewReader(s.Get(file))).ReadAll())) - 1; strconv.Itoa(rows) != mark[3] {
						t.Errorf("%s has %d rows, and its mark says %s", file, rows, mark[3])
					}
				}
			}
		}
	})
}

func TestAGameCanBeDeletedBeforeTheBackfillReachesIt(t *testing.T) {
	eachBackfilledRelease(t, func(t *testing.T, r *release) {
		u := r.upgrade(t)
		if deleted := must(u.Maintenance.Delete(t.Context(), store.Filter{Game: "rail"}, nil)); deleted != 2 {
			t.Errorf("deleted %d", deleted)
		}
		left := must(store.Collect(t.Context(), u.Store.Reader(), store.ScanOne[string], `SELECT level FROM analytics_series WHERE game = 'rail'`))
		if games := u.figures("rail")["games"]; games != 0.0 || len(left) > 0 {
			t.Errorf("the rollups still have %v games, on the levels %q", games, left)
		}
	})
}
