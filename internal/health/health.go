// Package health owns the figures by which a game's releases are compared. It stores nothing: each
// release is judged by its newest games, so the cost does not grow with the database.
package health

import (
	"context"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// sampleGames is how many of a release's newest recordings are read.
	sampleGames = 2000
	// MinPlayers is how many a release needs before it is compared with another.
	MinPlayers = 20
	// trendMargin is how far a share must surely have fallen to be clearly worse. It keeps the many
	// looks that an alert takes from adding up to a false alarm.
	trendMargin = 0.01
	// maxRead bounds the releases that are read for a game that few people play.
	maxRead = 50
)

// Release is how one release of a game is doing, in people's games outside the lab.
type Release struct {
	Game, Name string
	// Since is when it was first served, or first seen if it is hosted elsewhere.
	Since time.Time
	// Games and Players count those that were read. Sampled says that there are more.
	Games, Players int
	Sampled        bool
	// CrashFree is the share of the games with no panic, script error or load failure, apart from
	// those of ignored problems. Verified is that of the games which a rerun has checked.
	CrashFree, Verified analytics.Estimate
	// Before is the nearest earlier release with [MinPlayers], or failing that the nearest of all. It may be nil.
	Before *Release
}

// Reader reads the health of one environment.
type Reader struct {
	Store       *store.Store
	Environment string
	// Demo has it read the demo's releases and their bots' games, in place of people's.
	Demo bool
}

// Releases returns those of a game that people have played, newest first. It stops after so many that have [MinPlayers].
func (h Reader) Releases(ctx context.Context, game string, most int) (releases []*Release, _ error) {
	known, err := h.known(ctx, game)
	for i := 0; i < min(len(known), maxRead) && most > 0 && err == nil; i++ {
		r := known[i]
		if err = h.measure(ctx, r); r.Games > 0 {
			releases = append(releases, r)
		}
		if r.hasEnough() {
			most--
		}
	}
	for i, r := range releases[:max(len(releases)-1, 0)] {
		earlier := releases[i+1:]
		r.Before = earlier[max(slices.IndexFunc(earlier, (*Release).hasEnough), 0)]
	}
	return releases, err
}

// known lists, newest first, the game's hosted releases and the served ones whose build has it.
// There are only so many of either, whatever clients invent.
func (h Reader) known(ctx context.Context, game string) (known []*Release, _ error) {
	if h.Demo {
		return []*Release{{Game: game, Name: problem.DemoRelease}, {Game: game, Name: problem.EarlierDemoRelease}}, nil
	}
	hosted, err := store.HostedReleases(ctx, h.Store.Reader(), h.Environment, game)
	if err != nil {
		return nil, err
	}
	for _, r := range hosted {
		known = append(known, &Release{Game: game, Name: r.Name, Since: r.FirstSeen})
	}
	builds, err := h.Store.Builds(ctx)
	if err != nil {
		return nil, err
	}
	served, err := store.ServedReleases(ctx, h.Store.Reader())
	for _, r := range served {
		if slices.ContainsFunc(builds, func(b store.Build) bool { return b.ID == r.Build && slices.Contains(b.Games, game) }) {
			known = append(known, &Release{Game: game, Name: r.Name, Since: r.Served})
		}
	}
	slices.SortStableFunc(known, func(a, b *Release) int { return b.Since.Compare(a.Since) })
	return known, err
}

// Games lists the games that have a release.
func (h Reader) Games(ctx context.Context) (games []string, _ error) {
	hosted, err := store.HostedReleases(ctx, h.Store.Reader(), h.Environment, "")
	if err != nil {
		return nil, err
	}
	for _, r := range hosted {
		games = append(games, r.Game)
	}
	builds, err := h.Store.Builds(ctx)
	for _, b := range builds {
		games = append(games, b.Games...)
	}
	slices.Sort(games)
	return slices.Compact(games), err
}

// newest returns the people's games among the newest recordings that a filter chooses.
func (h Reader) newest(ctx context.Context, filter store.Filter) (games []store.Summary, sampled bool, _ error) {
	filter.Environment = h.Environment
	page, err := h.Store.List(ctx, filter, "", sampleGames)
	return slices.DeleteFunc(page.Recordings, func(r store.Summary) bool {
		if h.Demo {
			return !problem.IsDemo(r.Release)
		}
		return r.Bot != "" || r.Sandbox != "" || r.Device == store.Crawler
	}), page.Older != "", err
}

func (h Reader) measure(ctx context.Context, r *Release) error {
	games, sampled, err := h.newest(ctx, store.Filter{Game: r.Game, Release: r.Name})
	if len(games) == 0 {
		return err
	}
	if h.Demo {
		r.Since = games[len(games)-1].Received
	}
	problems, err := problem.NewInbox(h.Store).OfRecordings(ctx, store.SeqsOf(games))
	var crashFree, verified analytics.Sample
	players, checkedPlayers := map[int64]bool{}, map[int64]bool{}
	for i := range games {
		g := &games[i]
		player := analytics.PlayerHash(g)
		players[player] = true
		crashFree.Add(player, float64(store.OneIf(!crashed(g, problems[g.Seq]))), 1)
		if g.Verdict == replay.Verified || g.Verdict.Failed() {
			checkedPlayers[player] = true
			verified.Add(player, float64(store.OneIf(g.Verdict == replay.Verified)), 1)
		}
	}
	r.Games, r.Players, r.Sampled = len(games), len(players), sampled
	r.CrashFree, r.Verified = crashFree.ShareAmong(len(players)), verified.ShareAmong(len(checkedPlayers))
	return err
}

func crashed(game *store.Summary, problems []problem.Problem) bool {
	if len(problems) == 0 {
		return game.Outcome == engine.Crashed
	}
	return slices.ContainsFunc(problems, func(p problem.Problem) bool {
		isCrash := p.Kind == problem.Panic || p.Kind == problem.Script || p.Kind == problem.Load || game.Outcome == engine.Crashed
		return isCrash && p.Status != problem.Ignored
	})
}

func (r *Release) hasEnough() bool { return r.Players >= MinPlayers }

// NewProblems returns a game's problems by the oldest of its releases that has had each.
func (h Reader) NewProblems(ctx context.Context, game string) (map[string][]problem.Problem, error) {
	inbox := problem.NewInbox(h.Store)
	known, err := h.known(ctx, game)
	if err != nil {
		return nil, err
	}
	age := map[string]int{}
	for i, r := range known {
		age[r.Name] = i + 1
	}
	tallies, err := inbox.AllTallies(ctx, h.Environment, problem.ByRelease)
	if err != nil {
		return nil, err
	}
	oldest := map[int64]string{}
	for _, t := range tallies {
		if age[t.Label] > age[oldest[t.Problem]] {
			oldest[t.Problem] = t.Label
		}
	}
	problems, err := inbox.List(ctx, problem.Filter{Environment: h.Environment, Having: map[problem.Facet]string{problem.ByGame: game}},
		problem.MostPlayers, 0, len(tallies))
	byRelease := map[string][]problem.Problem{}
	for _, p := range problems {
		byRelease[oldest[p.ID]] = append(byRelease[oldest[p.ID]], p)
	}
	return byRelease, err
}
