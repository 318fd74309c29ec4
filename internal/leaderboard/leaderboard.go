// Package leaderboard owns the boards of best scores. A score is never a client's word: it is that of
// a rerun on the build that players now get, and it stays only while that build gives the same game.
package leaderboard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// Boards reads and changes a database's leaderboards. It is safe for concurrent use.
type Boards struct {
	store   *store.Store
	builds  *replay.Builds
	catalog *catalog.Catalog
	// rerunSlot lets one entry be rerun at a time, so that strangers cannot take every core.
	rerunSlot chan struct{}
}

// New returns the boards of a database.
func New(db *store.Store, builds *replay.Builds, games *catalog.Catalog) *Boards {
	return &Boards{db, builds, games, make(chan struct{}, 1)}
}

// Refusal says why a game cannot be entered or a board is not there, as a clause that is fit for a player.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Board names one leaderboard.
type Board struct {
	Environment, Game, Level, Revision string
	// Seed is nil for the board of all seeds.
	Seed *uint64
}

// key has 64 bits of a SHA-256, so nobody can find a seed that lands on another board.
func (b Board) key() int64 {
	seed := ""
	if b.Seed != nil {
		seed = strconv.FormatUint(*b.Seed, 10)
	}
	return digest(fmt.Appendf(nil, "%q %q %q %q %s", b.Environment, b.Game, levels.Key(b.Level), b.Revision, seed))
}

func digest(data []byte) int64 {
	sum := sha256.Sum256(data)
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// dayOf returns the start of the day whose daily seed this is, such as 20261225.
func dayOf(seed uint64) (_ time.Time, isDaily bool) {
	day, err := time.Parse("20060102", strconv.FormatUint(seed, 10))
	return day, err == nil && day.Year()/100 == 20
}

const day = 24 * time.Hour

// isWatchable hides a daily game's replay until its day is over, since it would show others how to play theirs.
func isWatchable(seed uint64, now time.Time) bool {
	began, isDaily := dayOf(seed)
	return !isDaily || !now.Before(began.Add(day))
}

// Adopt makes this server's build the one that entries are checked on. The server that started last
// decides, so two that run side by side in a deploy agree.
func (b *Boards) Adopt(ctx context.Context) error {
	return b.store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO leaderboard_rules (id, build) VALUES (1, $1) ON CONFLICT (id) DO UPDATE SET build = $1`, b.builds.CurrentID())
		return err
	})
}

// rules is a game as its current build has it.
type rules struct {
	build string
	info  *engine.Info
}

// errPageGame is for a game whose rerun must believe the client about how its page began.
const errPageGame = Refusal("a page game has no leaderboard, since its rerun takes the player's word for how it began")

// rulesOf returns the adopted build if that has the game, or else the last added that has, or [store.ErrNotFound].
func (b *Boards) rulesOf(ctx context.Context, game string) (r rules, _ error) {
	adopted, err := store.Collect(ctx, b.store.Reader(), store.ScanOne[string], `SELECT build FROM leaderboard_rules`)
	if err != nil {
		return r, err
	}
	r.build = cmp.Or(append(adopted, b.builds.CurrentID())...)
	described, err := b.catalog.Game(ctx, game, r.build)
	if described == nil && err == nil {
		var builds []store.Build
		builds, err = b.store.Builds(ctx)
		if i := slices.IndexFunc(builds, func(build store.Build) bool { return slices.Contains(build.Games, game) }); i >= 0 && builds[i].Page {
			return r, errPageGame
		} else if i >= 0 {
			r.build = builds[i].ID
			described, err = b.catalog.Game(ctx, game, r.build)
		}
	}
	if described == nil {
		return r, cmp.Or(err, store.ErrNotFound)
	}
	r.info = &described.Info
	return r, err
}

// Find completes a board of which only the environment and the game need be given. The level is by default
// the first, and the revision that which a player gets, who may be "". It returns [store.ErrNotFound] for
// a game that no build has, and a [Refusal] for a level that nobody gets.
func (b *Boards) Find(ctx context.Context, board Board, player string) (Board, error) {
	r, err := b.rulesOf(ctx, board.Game)
	if err != nil {
		return board, err
	}
	published, err := levels.Read(ctx, b.store.Reader(), board.Game)
	if err != nil {
		return board, err
	}
	names := append(published.Names(r.info), "")
	i := slices.IndexFunc(names, func(name string) bool { return board.Level == "" || levels.Key(name) == levels.Key(board.Level) })
	if i < 0 && board.Revision == "" {
		return board, Refusal(fmt.Sprintf("the game has no level %.64q", board.Level))
	} else if i >= 0 {
		board.Level = names[i]
	}
	l := published.Level(board.Level)
	if t := l.Trial(); t != nil && player != "" && t.Includes(store.HashPlayer(player), t.Share()) {
		board.Revision = cmp.Or(board.Revision, t.Revision)
	}
	board.Revision = cmp.Or(board.Revision, l.Live())
	if own, err := r.info.Level(levelNamed(board.Level)); err == nil && board.Revision == "" {
		board.Revision = turntable.Revision(r.info, own)
	}
	return board, nil
}
