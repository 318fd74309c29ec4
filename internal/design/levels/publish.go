package levels

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/singleflight"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	// MaxNameRunes bounds a published level's name.
	MaxNameRunes = 64
	// maxNameBytes is what analytics keeps of a name.
	maxNameBytes = 128
	// maxOfferBytes bounds what one player fetches and keeps for a game.
	maxOfferBytes = 1 << 20
)

// Refusal is a change that cannot be made, as a clause that is fit for whoever asked.
type Refusal string

func (r Refusal) Error() string { return string(r) }

func refuse(format string, args ...any) error { return Refusal(fmt.Sprintf(format, args...)) }

// ErrChanged says that a level is no longer as its caller last saw it.
var ErrChanged = errors.New("somebody has published or rolled back this level meanwhile, so nothing was changed")

// AnyVersion makes a change whatever has happened to its level since the caller looked.
const AnyVersion = -1

// Publisher changes what is published, and says what each player gets. It is safe for concurrent use.
type Publisher struct {
	Store  *store.Store
	Builds *replay.Builds
	// Now dates the changes. Nil means [time.Now].
	Now func() time.Time

	// logs holds a *cachedLog by game, and offered a *candidate by candidateKey.
	logs, offered sync.Map
	loading       singleflight.Group
}

// Publish gives a level to a share of the players, in per cent, and returns how it then stands. Publishing
// the same content again changes only its share. Seen is the [Level.Version] that the caller saw, or [AnyVersion].
// Its error is a [Refusal] or [ErrChanged] if the caller is at fault.
func (p *Publisher) Publish(ctx context.Context, game string, level field.Value, share int, seen int64) (*Level, error) {
	if share < 1 || share > Everyone {
		return nil, refuse("the share must be from 1 to 100 per cent, not %d; a rollback takes a level from everyone", share)
	}
	name, err := p.check(ctx, game, level)
	if err != nil {
		return nil, err
	}
	change := Change{Revision: turntable.Revision(nil, level), Share: share}
	if change.Setting, err = p.settingOf(ctx, game, name); err != nil {
		return nil, err
	}
	return p.record(ctx, game, name, change, seen, func(tx *store.Tx, all *Published) (needed bool, err error) {
		switch l := all.Level(name); {
		case l.Trial() == nil && l.Live() == change.Revision && share == Everyone:
			return false, nil
		case l.Trial() != nil && l.Trial().Revision == change.Revision && l.Trial().Share() == share:
			return false, nil
		}
		if err := checkRoom(ctx, tx, all, name, level); err != nil {
			return false, err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO level_revisions (game, revision, level) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			game, change.Revision, level.String())
		return true, err
	})
}

// RollBack ends a level's trial if it has one. Otherwise it goes back to the revision that was live before, and in the
// end to the build's own. It is like [Publisher.Publish] in the rest.
func (p *Publisher) RollBack(ctx context.Context, game, name string, seen int64) (*Level, error) {
	return p.record(ctx, game, name, Change{}, seen, func(_ *store.Tx, all *Published) (bool, error) {
		if !all.Level(name).IsGiven() {
			return false, refuse("%s has no published level %q to roll back", game, name)
		}
		return true, nil
	})
}

// record adds a change to the log, if prepare says that it is needed.
func (p *Publisher) record(ctx context.Context, game, name string, c Change, seen int64,
	prepare func(*store.Tx, *Published) (needed bool, _ error),
) (l *Level, err error) {
	err = p.Store.Write(ctx, func(tx *store.Tx) error {
		all, err := Read(ctx, tx, game)
		if err != nil {
			return err
		}
		if l = all.Level(name); seen != AnyVersion && seen != l.Version() {
			return l.repeats(c, seen)
		}
		if needed, err := prepare(tx, all); !needed || err != nil {
			return err
		}
		now := time.Now
		if p.Now != nil {
			now = p.Now
		}
		c.Made, c.Author = now().UTC().Truncate(time.Millisecond), team.Author(ctx)
		if err := tx.QueryRowContext(ctx, `INSERT INTO level_changes (game, name, revision, share, made, author, built_in, is_new, next_level)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) RETURNING id`,
			game, l.Name, c.Revision, c.Share, c.Made.UnixMilli(), c.Author, c.BuiltIn, store.OneIf(c.IsNew), c.Next).Scan(&c.ID); err != nil {
			return err
		}
		l.apply(c)
		if c.Share == 0 {
			return team.Audit(ctx, tx, team.Publishing, "rolled back the level “%s” of %s", l.Name, game)
		}
		return team.Audit(ctx, tx, team.Publishing, "published revision %s of the level “%s” of %s to %d%% of players", c.Revision, l.Name, game, c.Share)
	})
	return l, err
}

// settingOf finds a level's place in the game's newest build. A page build does not list its levels,
// so there one is new if nobody has played it.
func (p *Publisher) settingOf(ctx context.Context, game, name string) (s Setting, _ error) {
	build, err := p.newestBuild(ctx, game)
	if err != nil {
		return s, err
	} else if build.Page {
		played, err := p.Store.List(ctx, store.Filter{Game: game, Level: name}, "", 1)
		return Setting{IsNew: len(played.Recordings) == 0}, err
	}
	e, err := p.Builds.Engine(ctx, build.ID)
	if err != nil {
		return s, err
	}
	all, err := Read(ctx, p.Store.Reader(), game)
	if err != nil {
		return s, err
	}
	info := replay.Describe(e, game)
	s.BuiltIn = BuiltInRevision(info, name)
	s.IsNew = s.BuiltIn == ""
	names := all.Names(info)
	if i := slices.IndexFunc(names, func(other string) bool { return Key(other) == Key(name) }); i >= 0 && i+1 < len(names) {
		s.Next = names[i+1]
	}
	return s, nil
}

// repeats returns nil if the only change since a version is the same as c, as after a double click.
func (l *Level) repeats(c Change, seen int64) error {
	if n := len(l.Changes); n > 0 {
		last, before := l.Changes[n-1], Level{Changes: l.Changes[:n-1]}
		if before.Version() == seen && last.Revision == c.Revision && last.Share == c.Share {
			return nil
		}
	}
	return ErrChanged
}

// check returns the name of a level that is fit to be published.
func (p *Publisher) check(ctx context.Context, game string, level field.Value) (name string, _ error) {
	build, err := p.newestBuild(ctx, game)
	if errors.Is(err, store.ErrNotFound) {
		return "", refuse(`no stored build has a game %q; "tidemark engine add" stores one`, game)
	} else if err != nil {
		return "", err
	}
	name = (*engine.Info)(nil).LevelName(level)
	if err := CheckName(name); err != nil {
		return "", err
	} else if !survivesJavaScript(level) {
		return "", Refusal("the level has a number with more digits than JavaScript keeps, so players would get another level; round it, or write it as text")
	}
	if refused, err := p.load(ctx, build, game, level); err != nil {
		return "", err
	} else if refused != nil {
		return "", refuse("the game's newest build, %.8s, cannot load it: %v", build.ID, refused)
	}
	return name, nil
}

// CheckName returns a [Refusal] unless a level could be published under a name.
func CheckName(name string) error {
	switch {
	case name == "":
		return Refusal(`a level needs a "name" to be published`)
	case utf8.RuneCountInString(name) > MaxNameRunes || len(name) > maxNameBytes:
		return refuse("a level's name may have %d characters and %d bytes", MaxNameRunes, maxNameBytes)
	case strings.ContainsAny(name[:1], "[{"):
		return Refusal("a level's name cannot begin with [ or {, since an address would take it for JSON")
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return Refusal("a level's name must be one line of text")
	}
	return nil
}

// survivesJavaScript reports whether a level is the same once its numbers have been floats.
func survivesJavaScript(level field.Value) bool {
	var floats any
	var again field.Value
	err := json.Unmarshal([]byte(level.String()), &floats)
	text, _ := json.Marshal(floats) // cannot fail on what Unmarshal made
	return err == nil && json.Unmarshal(text, &again) == nil && turntable.Revision(nil, again) == turntable.Revision(nil, level)
}

// checkRoom refuses a level that would take a player's copy of the game's levels over its limit.
func checkRoom(ctx context.Context, tx *store.Tx, all *Published, name string, level field.Value) error {
	sizes := map[string]int{}
	if _, err := store.Collect(ctx, tx, func(rows *sql.Rows, revision *string) error {
		var size int
		err := rows.Scan(revision, &size)
		sizes[*revision] = size
		return err
	}, `SELECT revision, LENGTH(level) FROM level_revisions WHERE game = $1`, all.Game); err != nil {
		return err
	}
	total := len(level.String())
	for _, l := range all.Levels {
		if trial := l.Trial(); Key(l.Name) == Key(name) {
			continue
		} else if trial != nil {
			total += max(sizes[trial.Revision], sizes[l.Live()])
		} else {
			total += sizes[l.Live()]
		}
	}
	if total > maxOfferBytes {
		return refuse("a game's published levels may come to %d KB, since each player keeps a copy; put some in a build and roll them back", maxOfferBytes>>10)
	}
	return nil
}
