package explore

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidemark-replay/tidemark/cmd/internal/server"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/explore"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/testkit/browsertest"
	"github.com/tidemark-replay/tidemark/internal/testkit/testenv"
	"github.com/tidemark-replay/tidemark/internal/testkit/toygame"
	"github.com/tidemark-replay/tidemark/replay"
)

// A gate is the toy's engine, on which a game does not start while its seed is at most heldSeeds.
type gate struct {
	replay.Engine
	heldSeeds atomic.Uint64
	// failingSeed is that of a game which cannot start.
	failingSeed atomic.Uint64
}

func (g *gate) Machine(ctx context.Context) (engine.Machine, error) {
	machine, err := g.Engine.Machine(ctx)
	return gatedMachine{machine, g, ctx}, err
}

type gatedMachine struct {
	engine.Machine
	gate *gate
	ctx  context.Context
}

func (m gatedMachine) Start(game string, seed uint64, level field.Value) (engine.Status, error) {
	for seed <= m.gate.heldSeeds.Load() && m.gate.heldSeeds.Load() > 0 && m.ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
	if seed == m.gate.failingSeed.Load() && seed > 0 {
		return engine.Status{}, errors.New("out of memory")
	}
	return m.Machine.Start(game, seed, level)
}

// startGated stores 40 games of one turn, with seeds that rise with their dates, and holds the oldest 24.
func startGated(t *testing.T) (*site, *gate) {
	g := &gate{Engine: replay.Native(toygame.Definition(toygame.Sound))}
	s := start(t, func(c *server.Config) { c.Builds = &replay.Builds{Module: []byte("gated"), Native: g} })
	var games []*replay.Recording
	for id := 1; id <= 40; id++ {
		games = append(games, s.toy(id, id, daysAgo(50-id), 1+id%2))
	}
	s.store(games...)
	// Soon after an upload a batch takes two slots, so a held one could keep a newer one from starting.
	browsertest.Until(t, "a second with no upload", func() bool { return time.Since(s.Store.LastUpload()) > time.Second })
	g.heldSeeds.Store(24)
	t.Cleanup(func() { g.heldSeeds.Store(0) })
	return s, g
}

const aboutState = "state.fill > before.fill"

func TestAJobGrowsFromTheNewestGameAndCanBeStopped(t *testing.T) {
	s, g := startGated(t)
	jobs, q := explore.NewJobs(s.Explorer), must(explore.ParseQuestion(params("game", "toy", "where", aboutState)))
	await := func(what string, done func(explore.Status) bool) (status explore.Status) {
		browsertest.Until(t, what, func() bool {
			status = must(jobs.Ask(t.Context(), q, time.Now()))
			return done(status)
		})
		return status
	}
	part := await("the newest games", func(status explore.Status) bool { return status.Answer.Progress.Read == 16 })
	list, _ := part.Answer.List(explore.AllMark)
	if got := places(list.Rows); !part.Running || part.Answer.Progress.Total != 40 || len(got) != 16 || got[0] != "40/1" || got[15] != "25/1" {
		t.Errorf("it has %v, and is %+v", got, part)
	}
	if route := s.ask("game", "toy", "where", "state.tick > 0 && game.seed == 40 || game.seed == 1 && state.tick > 0", "wait", "0.2"); route.Progress.Complete {
		t.Errorf("the route gave %+v", route.Progress)
	}

	jobs.Stop(q)
	stopped := await("the stop", func(status explore.Status) bool { return !status.Running })
	if !errors.Is(stopped.Err, explore.ErrStopped) || stopped.Answer.Progress.Complete || stopped.Answer.Coverage.Games != 16 {
		t.Errorf("it is %+v, with %+v", stopped, stopped.Answer)
	}
	g.heldSeeds.Store(0)
	jobs.Forget(q)
	if whole := await("the end", func(status explore.Status) bool { return !status.Running }); whole.Answer.Chart.Matches.Count != 40 || whole.Err != nil {
		t.Errorf("it is %+v, with %+v", whole, whole.Answer.Chart)
	}
}

func TestAJobWaitsForVerification(t *testing.T) {
	s := start(t, withToy(toygame.Sound))
	s.store(s.toy(1, 1, daysAgo(2), 1))
	waiting := s.toy(2, 1, daysAgo(1), 1)
	s.Stop()
	// A backend verifies only when it is told to.
	backend := must(server.OpenBackend(t.Context(), s.Config))
	defer backend.Close()
	must(backend.Store.Append(t.Context(), store.Upload{Recording: waiting}))

	jobs := explore.NewJobs(backend.Explorer)
	ask := func(where string, wait time.Duration) explore.Status {
		return must(jobs.Ask(t.Context(), must(explore.ParseQuestion(params("game", "toy", "where", where))), time.Now().Add(wait)))
	}
	browsertest.Until(t, "the job to wait", func() bool { return ask(aboutState, 0).Answer.Progress.Held })
	if c := ask("turn.points > 0", time.Minute).Answer.Coverage; c.Games != 1 || c.Pending != 1 || ask(aboutState, 0).Answer.Coverage.Rerun > 0 {
		t.Errorf("meanwhile a question about turns covers %+v", c)
	}
	must(0, backend.Drain(t.Context(), nil))
	if status := ask(aboutState, time.Minute); !status.Answer.Progress.Complete || status.Answer.Coverage.Rerun == 0 {
		t.Errorf("afterwards it is %+v", status.Answer)
	}
}

func TestThePageShowsAJobAsItGrows(t *testing.T) {
	testenv.Slow(t)
	s, g := startGated(t)
	p := s.open(browsertest.Phone, s.ReadToken, "/dashboard/explore?"+params("game", "toy", "where", aboutState, "group_by", "turn.piece").Encode()+"#answer")
	p.WaitText("#running", "16 of 40 games")
	p.WaitText("#coverage", "So far the answer covers 16 games")
	p.CheckAccessibility()
	p.Screenshot("explore-running")
	follow(p, "#stop")
	p.WaitText("#stopped", "Stopped after 16 of 40 games")
	p.Reload()
	p.WaitText("#stopped", "Stopped after 16 of 40 games")
	p.Screenshot("explore-stopped")

	follow(p, "#again")
	p.WaitText("#running", "16 of 40 games")
	p.Click(".chart summary")
	second := p.NewTab()
	second.Go(browsertest.Eval[string](p, "location.href"))
	g.heldSeeds.Store(0)
	for _, tab := range []*browsertest.Page{second, p} {
		tab.WaitText("#headline", "40 of 40 turns meet the condition")
		tab.Wait(`document.querySelector("#download-rows") && !document.querySelector("#stop")`)
	}
	if got := texts(p, ".chart details[open] tbody tr"); !slices.Equal(got, []string{"1 20", "2 20"}) || !strings.Contains(p.Text("#coverage"), "rerunning 40 games") {
		t.Errorf("the open table has %q", got)
	}
}
