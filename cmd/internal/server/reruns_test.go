package server_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/builtin"
	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/cmd/internal/servertest"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/replay"
	"github.com/tidemark-replay/tidemark/web"
)

// watched is the compiled-in rules, with a function that is called whenever they are started.
type watched struct {
	replay.Engine
	started *atomic.Pointer[func(context.Context)]
}

func (w watched) Machine(ctx context.Context) (engine.Machine, error) {
	if started := w.started.Load(); started != nil {
		(*started)(ctx)
	}
	return w.Engine.Machine(ctx)
}

// watchedBuild returns the setting for a current build of that name, and a way to watch it.
func watchedBuild(name string) (servertest.Option, func(started func(context.Context))) {
	w := watched{builtin.Native(), new(atomic.Pointer[func(context.Context)])}
	builds := &replay.Builds{Module: modulefile.Stamp(slices.Clone(web.Module()), name), Native: w}
	return func(c *server.Config) { c.Builds = builds }, func(started func(context.Context)) { w.started.Store(&started) }
}

func execute(t *testing.T, s *servertest.Server, statement string, args ...any) {
	t.Helper()
	must(0, s.Store.Write(t.Context(), func(tx *store.Tx) error {
		_, err := tx.ExecContext(t.Context(), statement, args...)
		return err
	}))
}

// importGames stores games of two kinds, on each side of midnight in Kolkata.
func importGames(t *testing.T, s *servertest.Server, firstSeed uint64) {
	for i := range uint64(6) {
		recording := s.Play([]string{"marshfall", "rail"}[i%2], firstSeed+i)
		recording.Start.Received = time.Date(2026, 3, 10, 16+int(i), 0, 0, 0, time.UTC)
		must(0, must(s.Store.Append(t.Context(), store.Upload{Recording: recording}))[0].Refusal)
	}
	s.WaitIdle()
}

func TestChartsExportsAndDeletionStartNoEngine(t *testing.T) {
	older, _ := watchedBuild("older")
	s := servertest.Start(t, older)
	olderID := s.Builds.CurrentID()
	importGames(t, s, 1)
	current, watch := watchedBuild("current")
	s.Restart(current)
	importGames(t, s, 11)

	var paths []string
	for _, filter := range []string{"game=marshfall", "game=rail&build=" + olderID, "game=marshfall&tz=Asia/Kolkata&from=2026-03-11&to=2026-03-12"} {
		for _, page := range []string{"", "/levels", "/survival", "/heatmaps", "/facts", "/quality", "/frames", "/compare", "/turns"} {
			paths = append(paths, "/dashboard/analytics"+page+"?"+filter)
		}
		paths = append(paths, "/dashboard/analytics/turns?sort=missed&"+filter, "/api/v1/analytics?"+filter,
			"/dashboard/export/turns.csv?"+filter, "/dashboard/export/turns.parquet?"+filter)
	}
	want := map[string]string{}
	for _, path := range paths {
		want[path] = s.Get(path)
	}

	// Now the older build cannot be run at all, and the current one tells.
	execute(t, s, `UPDATE builds SET module = $2 WHERE id = $1`, olderID, []byte("gone"))
	s.Restart()
	watch(func(context.Context) { t.Error("an engine was started") })
	for _, path := range paths {
		if s.Get(path) != want[path] {
			t.Errorf("%s needs the older build's module", path)
		}
	}
	if csv := want["/dashboard/export/turns.csv?game=rail&build="+olderID]; strings.Count(csv, olderID) < 3 {
		t.Errorf("the export has no turns of the older build:\n%s", csv)
	}
	deleted := must(s.Prune(t.Context(), time.Now()))
	if left := figuresOf(s, "players=all"); deleted != 12 || left.Games != 0 || left.Turns != 0 {
		t.Errorf("%d games were deleted, which left %+v", deleted, left.Totals)
	}
}

func TestNoWriteWaitsForAnEngine(t *testing.T) {
	current, watch := watchedBuild("current")
	s := servertest.Start(t, current)
	var starts atomic.Int64
	// There is one writer, so an engine that it has started can never get a write of its own done.
	watch(func(ctx context.Context) {
		starts.Add(1)
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
		defer cancel()
		if err := s.Store.Write(limited, func(*store.Tx) error { return nil }); err != nil {
			t.Errorf("an engine was started inside a write: %v", err)
		}
	})
	growing, outdated := s.Play("marshfall", 1), s.Play("rail", 2)
	for _, recording := range []*replay.Recording{growing, outdated} {
		s.Upload(&replay.Recording{Start: recording.Start, Lines: recording.Lines[:10]})
	}
	s.WaitIdle()
	s.Upload(growing)
	s.WaitIdle()
	execute(t, s, `DELETE FROM turn_tables`)
	before := starts.Load()
	if deleted := must(s.Maintenance.Delete(t.Context(), store.Filter{}, nil)); deleted != 2 || starts.Load() == before {
		t.Errorf("%d games were deleted, with %d reruns for their missing tables", deleted, starts.Load()-before)
	}
}

// withMessages adds an error and a report to a game.
func withMessages(recording *replay.Recording) string {
	n, tick := len(recording.Lines), recording.Lines[len(recording.Lines)-1].Tick
	return servertest.Text(recording) +
		fmt.Sprintf(`{"type":"error","n":%d,"tick":%d,"message":"TypeError: the lamp is null"}`+"\n", n+1, tick) +
		fmt.Sprintf(`{"type":"report","n":%d,"tick":%d,"text":"the lamp went out"}`+"\n", n+2, tick)
}

func waitForText(t *testing.T, s *servertest.Server, path, text string) {
	t.Helper()
	browsertest.Until(t, text+" at "+path, func() bool { return strings.Contains(s.Get(path), text) })
}

func TestReportsAndErrorsReachTheInboxWithoutARerun(t *testing.T) {
	current, watch := watchedBuild("current")
	s := servertest.Start(t, current)
	recording, release := s.Play("marshfall", 1), make(chan struct{})
	watch(func(ctx context.Context) {
		select {
		case <-release:
		case <-ctx.Done():
		}
	})
	expect(t, "the upload", s.Post(servertest.Key, withMessages(recording)), http.StatusOK, "have")
	waitForText(t, s, "/dashboard/reports", "the lamp went out")
	waitForText(t, s, "/dashboard", "the lamp is null")
	if got := must(s.Store.Summary(t.Context(), recording.Start.ID)); got.Verdict != store.Pending {
		t.Errorf("it is %s already", got.Verdict)
	}
	if got := s.Get("/dashboard/reports/1"); !strings.Contains(got, "the lamp went out") {
		t.Errorf("the report's page is\n%s", got)
	}

	// The start line names no level, so the problem learns it from the rerun.
	close(release)
	level := s.Summary(recording.Start.ID).Level
	levels := must(store.Collect(t.Context(), s.Store.Reader(), store.ScanOne[string], `SELECT label FROM problem_tallies WHERE facet = 'level'`))
	if level == "" || !slices.Equal(levels, []string{level}) {
		t.Errorf("the problem's levels are %q, want %q", levels, level)
	}
}

func TestDamagedTablesKeepNothingElseOut(t *testing.T) {
	for step, c := range map[string]struct{ damage, mend, shows, text string }{
		"analytics": {`UPDATE analytics_rollups SET tally = 'damaged'`, "", "/dashboard", "the lamp is null"},
		"inbox":     {`ALTER TABLE problem_players RENAME TO away`, `ALTER TABLE away RENAME TO problem_players`, "/dashboard/analytics", "2 verified games"},
	} {
		t.Run(step, func(t *testing.T) {
			s := servertest.Start(t)
			s.Upload(s.Play("marshfall", 1))
			s.WaitIdle()
			execute(t, s, c.damage)
			recording := s.Play("marshfall", 2)
			expect(t, "the upload", s.Post(servertest.Key, withMessages(recording)), http.StatusOK, "have")
			waitForText(t, s, "/dashboard/reports", "the lamp went out")
			waitForText(t, s, c.shows, c.text)
			waitForText(t, s, "/dashboard/export/turns.csv", recording.Start.ID)
			browsertest.Until(t, "the failure to be counted", func() bool {
				return !strings.Contains(s.Get("/metrics"), `tidemark_failures_total{step="`+step+`"} 0`)
			})

			if c.mend == "" {
				must(0, s.Maintenance.Reindex(t.Context()))
			} else {
				execute(t, s, c.mend)
			}
			s.WaitIdle()
			waitForText(t, s, "/dashboard", "the lamp is null")
			waitForText(t, s, "/dashboard/analytics", "2 verified games")
			waitForText(t, s, "/metrics", "tidemark_reruns_retrying 0")
			waitForText(t, s, "/metrics", "tidemark_inbox_waiting 0")
		})
	}
}

// A first-release server counts games without turn tables, and leaves its rollups as they are if a rerun fails.
func TestWhatAFirstReleaseServerLeavesIsMended(t *testing.T) {
	s := servertest.Start(t)
	whole := s.Play("marshfall", 1)
	s.Upload(&replay.Recording{Start: whole.Start, Lines: whole.Lines[:10]})
	s.WaitIdle()
	s.Stop()
	db := must(store.Open(t.Context(), s.Config.DB))
	must(0, must(db.Append(t.Context(), store.Upload{Recording: whole}))[0].Refusal)
	must(0, db.Write(t.Context(), func(tx *store.Tx) error {
		for _, statement := range []string{`DELETE FROM turn_tables`, `DELETE FROM queue`, `UPDATE recordings SET verdict = 'unchecked', judged = lines`} {
			must(tx.ExecContext(t.Context(), statement))
		}
		return nil
	}))
	must(0, db.Close())

	s.Restart()
	summary, got := s.Summary(whole.Start.ID), figuresOf(s, "game=marshfall")
	if summary.Verdict != replay.Verified || got.Games != 1 || got.Turns != int64(summary.Turns) || got.Outcomes.Playing != 0 {
		t.Errorf("it is %+v, and the charts have %+v", summary.Judgement, got.Totals)
	}
}
