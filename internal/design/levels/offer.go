package levels

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// Offer is a published level as one player gets it.
type Offer struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	// Trial says that it is a trial's new revision.
	Trial bool        `json:"trial"`
	Level field.Value `json:"level"`
}

// Offers returns what is published for a player, who may be "" and is then in no trial. The build is by default
// the game's newest. A revision that the build cannot load is left out, and so is everything if the build is
// not stored or lacks the game. It returns [store.ErrNotFound] if no build was named and none has the game.
func (p *Publisher) Offers(ctx context.Context, game, player, build string) (offers []Offer, err error) {
	if build == "" {
		newest, err := p.newestBuild(ctx, game)
		if err != nil {
			return nil, err
		}
		build = newest.ID
	}
	all, err := p.current(ctx, game)
	if err != nil {
		return nil, err
	}
	for _, l := range all.Levels {
		var choices []Offer
		if t := l.Trial(); t != nil && player != "" && t.Includes(store.HashPlayer(player), t.Share()) {
			choices = append(choices, Offer{Name: l.Name, Revision: t.Revision, Trial: true})
		}
		if l.Live() != "" {
			choices = append(choices, Offer{Name: l.Name, Revision: l.Live()})
		}
		for _, offer := range choices {
			c, err := p.candidate(ctx, candidateKey{build, game, offer.Revision})
			if err != nil {
				return nil, err
			} else if errors.Is(c.refused, errNoSuchGame) {
				return nil, nil
			}
			if c.refused == nil {
				offer.Level = c.level
				offers = append(offers, offer)
				break
			}
		}
	}
	return offers, nil
}

type cachedLog struct {
	last int64
	*Published
}

// current is [Read] at the cost of one row while the log has not grown. So all servers agree at once.
func (p *Publisher) current(ctx context.Context, game string) (*Published, error) {
	var last int64
	err := p.Store.Reader().QueryRowContext(ctx, `SELECT COALESCE(MAX(id), 0) FROM level_changes WHERE game = $1`, game).Scan(&last)
	if last == 0 || err != nil {
		return &Published{Game: game}, err
	}
	if cached, ok := p.logs.Load(game); ok && cached.(*cachedLog).last == last {
		return cached.(*cachedLog).Published, nil
	}
	all, err := Read(ctx, p.Store.Reader(), game)
	if err == nil {
		p.logs.Store(game, &cachedLog{last, all})
	}
	return all, err
}

type candidateKey struct{ build, game, revision string }

// A candidate is a revision, and why a build cannot load it, if it cannot.
type candidate struct {
	level   field.Value
	refused error
	// expires is zero unless the load ran out of time, which a busy machine may have caused.
	expires time.Time
}

var errNoSuchGame = errors.New("the build is not stored, or lacks the game")

// candidate keeps its answers only for stored builds, so a client cannot make them grow.
func (p *Publisher) candidate(ctx context.Context, key candidateKey) (*candidate, error) {
	if known, ok := p.offered.Load(key); ok {
		if c := known.(*candidate); c.expires.IsZero() || time.Now().Before(c.expires) {
			return c, nil
		}
	}
	// Concurrent callers share the result, so the first caller's context must not cancel it.
	c, err, _ := p.loading.Do(key.build+" "+key.revision+" "+key.game, func() (any, error) { return p.newCandidate(context.WithoutCancel(ctx), key) })
	return c.(*candidate), err
}

func (p *Publisher) newCandidate(ctx context.Context, key candidateKey) (*candidate, error) {
	const retryAfter = 10 * time.Minute
	builds, err := p.buildsWith(ctx, key.game)
	i := slices.IndexFunc(builds, func(b store.Build) bool { return b.ID == key.build })
	if i < 0 {
		return &candidate{refused: errNoSuchGame}, err
	}
	level, err := Content(ctx, p.Store.Reader(), key.game, key.revision)
	if err != nil {
		return nil, err
	}
	c := &candidate{level: level}
	if c.refused, err = p.load(ctx, builds[i], key.game, level); errors.Is(err, context.DeadlineExceeded) {
		c.refused, c.expires = errors.New("it takes too long to start"), time.Now().Add(retryAfter)
	} else if err != nil {
		return nil, err
	}
	p.offered.Store(key, c)
	return c, nil
}

// RefusalOf says why a game's newest build cannot load a published revision, or is nil if it can.
func (p *Publisher) RefusalOf(ctx context.Context, game, revision string) (refused, err error) {
	newest, err := p.newestBuild(ctx, game)
	if err != nil {
		return nil, err
	}
	c, err := p.candidate(ctx, candidateKey{newest.ID, game, revision})
	if err != nil {
		return nil, err
	}
	return c.refused, nil
}

// load starts a game of a level on a build. A page game takes any level, since only its own code could judge one.
func (p *Publisher) load(ctx context.Context, build store.Build, game string, level field.Value) (refused, err error) {
	const timeout = 30 * time.Second
	if build.Page {
		return nil, nil
	}
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	e, err := p.Builds.Engine(ctx, build.ID)
	if errors.Is(err, replay.ErrBadModule) {
		return err, nil
	} else if err != nil {
		return nil, err
	}
	machine, err := e.Machine(ctx)
	if err != nil {
		return nil, err
	}
	defer machine.Close()
	_, refused = machine.Start(game, 1, level)
	return refused, ctx.Err()
}

// newestBuild returns the current build if it has a game, or else the last added that does, or [store.ErrNotFound].
func (p *Publisher) newestBuild(ctx context.Context, game string) (store.Build, error) {
	builds, err := p.buildsWith(ctx, game)
	if len(builds) == 0 {
		return store.Build{}, cmp.Or(err, store.ErrNotFound)
	}
	current := p.Builds.CurrentID()
	return builds[max(slices.IndexFunc(builds, func(b store.Build) bool { return b.ID == current }), 0)], nil
}

// buildsWith lists those that have a game, newest first.
func (p *Publisher) buildsWith(ctx context.Context, game string) ([]store.Build, error) {
	builds, err := p.Store.Builds(ctx)
	return slices.DeleteFunc(builds, func(b store.Build) bool { return !slices.Contains(b.Games, game) }), err
}
