// Package analytics owns the figures behind the charts. It knows no game.
//
// Every figure is a sum, or a ratio of sums, over reruns. The sums are kept in
// tallies: one for each series (a level, build, device class and kind of player)
// and span of time. A page adds up tallies and never starts an engine. When a
// recording grows or is deleted, the turn table that was counted is subtracted. The
// ledger has a row for each game, which says which table that is.
package analytics

import (
	"time"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Analytics keeps the rollups, as a [verifier.Deriver], and reads them. All that it
// knows is in the database, so any number of them may share one.
type Analytics struct {
	store   *store.Store
	catalog *catalog.Catalog
	limits  limits
}

// The limits that pages state.
const (
	// MaxCustomLevels is how many revisions of levels, neither built in nor published, are told
	// apart in one game. Later ones share [OtherLevels].
	MaxCustomLevels = 200
	// PlayerSampleGames is the most games in which players are counted exactly.
	PlayerSampleGames = 4000
	// IdleTime is how long an unfinished game goes without a line before it counts
	// as abandoned.
	IdleTime = 30 * time.Minute
	// maxPlaying is how many games can count as being played at one time.
	maxPlaying = 20_000
)

// limits are fields so that tests can reach them with a few games.
type limits struct {
	customLevels, releases, playerSample, pageGames int
	// coarseGames is how many games a series has in a day before further ones are
	// also summed by the quarter-hour. It bounds the turn tables that a part of a day needs.
	coarseGames int64
}

// New returns the analytics of a store.
func New(s *store.Store, games *catalog.Catalog) *Analytics {
	return &Analytics{store: s, catalog: games,
		limits: limits{customLevels: MaxCustomLevels, releases: 500, playerSample: PlayerSampleGames, pageGames: PageGames, coarseGames: 512}}
}
