// Package levels owns the levels that reach players without a deploy: their drafts, the log of
// what has been published and rolled back, and which revision each player is given.
package levels

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// Everyone is the share, in per cent, at which a revision is live and not on trial.
const Everyone = 100

// Change is an entry in the log.
type Change struct {
	ID int64 `json:"id"`
	// Revision is empty and Share is 0 for a rollback.
	Revision string    `json:"revision"`
	Share    int       `json:"share"`
	Made     time.Time `json:"made"`
	// Author is empty for the full token.
	Author  string `json:"author"`
	Setting `json:"-"`
}

// Setting is how a game stood when one of its levels was published.
type Setting struct {
	// BuiltIn is the revision of the build's own level of that name. A page build does not tell it.
	BuiltIn string
	// IsNew says that the build had no such level, and Next names the one that followed it, if any did.
	IsNew bool
	Next  string
}

// Level is what has been published under one name.
type Level struct {
	Game, Name string
	// Changes and Trials are oldest first.
	Changes []Change
	Trials  []*Trial

	// stack has the revisions that have gone to everyone and not been rolled back. The last is live.
	stack []string
}

// Trial is a time in which a share of players got another revision than the rest.
type Trial struct {
	Game, Level string
	Revision    string
	// Control is the published revision that the rest got. If it is empty they got their build's own
	// level of that name, if it has one.
	Control string
	// Phases has each change that set its share. The first names the trial.
	Phases []Change
	// Ended is zero while it runs.
	Ended time.Time

	// wasLive says that everyone had the revision before the trial, and so has it again after a rollback.
	wasLive bool
}

// ID names the trial among those of all games.
func (t *Trial) ID() int64 { return t.Phases[0].ID }

// Began returns when the trial began.
func (t *Trial) Began() time.Time { return t.Phases[0].Made }

// Share returns its latest share.
func (t *Trial) Share() int { return t.Phases[len(t.Phases)-1].Share }

// Includes reports whether a player, given by [store.HashPlayer], gets the new revision at some share. Each
// player has a fixed place from 0 to 99, so a wider share keeps all who were in, and another revision draws afresh.
func (t *Trial) Includes(player int64, share int) bool {
	sum := sha256.Sum256(binary.BigEndian.AppendUint64([]byte(t.Game+" "+t.Revision), uint64(player)))
	return int(binary.BigEndian.Uint64(sum[:])%Everyone) < share
}

// Live returns the revision that players outside a trial get, or "" if they get none but their build's.
func (l *Level) Live() string { return l.below(0) }

// Previous returns what would be live if the live revision were rolled back.
func (l *Level) Previous() string { return l.below(1) }

func (l *Level) below(depth int) string {
	if depth >= len(l.stack) {
		return ""
	}
	return l.stack[len(l.stack)-1-depth]
}

// Trial returns the one that is running, or nil.
func (l *Level) Trial() *Trial {
	if n := len(l.Trials); n > 0 && l.Trials[n-1].Ended.IsZero() {
		return l.Trials[n-1]
	}
	return nil
}

// IsGiven reports whether any player gets a published revision of it.
func (l *Level) IsGiven() bool { return l.Live() != "" || l.Trial() != nil }

// HasRevision reports whether a revision has ever been published under the level's name.
func (l *Level) HasRevision(revision string) bool {
	return revision != "" && slices.ContainsFunc(l.Changes, func(c Change) bool { return c.Revision == revision })
}

// Version returns the id of the last change, or 0.
func (l *Level) Version() int64 {
	if len(l.Changes) == 0 {
		return 0
	}
	return l.Changes[len(l.Changes)-1].ID
}

func (l *Level) apply(c Change) {
	l.Changes = append(l.Changes, c)
	running, partial := l.Trial(), 0 < c.Share && c.Share < Everyone
	if running != nil && partial && running.Revision == c.Revision {
		running.Phases = append(running.Phases, c)
		return
	} else if running != nil {
		running.Ended = c.Made
	}
	if running != nil && running.wasLive {
		l.stack = append(l.stack, running.Revision)
	}
	wasLive := c.Share > 0 && c.Revision == l.Live()
	if wasLive || c.Share == 0 && running == nil {
		l.stack = l.stack[:max(len(l.stack)-1, 0)]
	}
	if partial {
		l.Trials = append(l.Trials, &Trial{Game: l.Game, Level: l.Name, Revision: c.Revision, Control: l.Live(), Phases: []Change{c}, wasLive: wasLive})
	} else if c.Share == Everyone {
		l.stack = append(l.stack, c.Revision)
	}
}

// Published is all the published levels of a game, in the order in which each was first published.
type Published struct {
	Game   string
	Levels []*Level
}

// Read works out a game's published levels from the log.
func Read(ctx context.Context, q store.Querier, game string) (*Published, error) {
	p := &Published{Game: game}
	_, err := store.Collect(ctx, q, func(rows *sql.Rows, c *Change) error {
		var name string
		var made int64
		if err := rows.Scan(&c.ID, &name, &c.Revision, &c.Share, &made, &c.Author, &c.BuiltIn, &c.IsNew, &c.Next); err != nil {
			return err
		}
		l := p.Level(name)
		if l.Changes == nil {
			p.Levels = append(p.Levels, l)
		}
		c.Made = time.UnixMilli(made).UTC()
		l.apply(*c)
		return nil
	}, `SELECT id, name, revision, share, made, author, built_in, is_new, next_level FROM level_changes WHERE game = $1 ORDER BY id`, game)
	return p, err
}

// Games lists those for which anything has been published.
func Games(ctx context.Context, q store.Querier) ([]string, error) {
	return store.Collect(ctx, q, store.ScanOne[string], `SELECT DISTINCT game FROM level_changes ORDER BY game`)
}

// Key returns a level's name as it is compared: without regard to letter case or outer spaces.
func Key(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// Level returns the level of a name, which has no changes if nothing has been published under it.
func (p *Published) Level(name string) *Level {
	if i := slices.IndexFunc(p.Levels, func(l *Level) bool { return Key(l.Name) == Key(name) }); i >= 0 {
		return p.Levels[i]
	}
	return &Level{Game: p.Game, Name: name}
}

// Names lists the levels that some players get, in order of play: the build's own, and then those that are only published.
func (p *Published) Names(info *engine.Info) (names []string) {
	for _, own := range info.Levels {
		names = append(names, info.LevelName(own))
	}
	for _, l := range p.Levels {
		if l.IsGiven() && BuiltInRevision(info, l.Name) == "" {
			names = append(names, l.Name)
		}
	}
	return names
}

// BuiltInRevision returns the revision of a build's own level, or "" if it has none of that name.
func BuiltInRevision(info *engine.Info, name string) string {
	own, err := info.Level(field.StringValue(name))
	if err != nil {
		return ""
	}
	return turntable.Revision(info, own)
}

// Status says who gets a revision.
type Status string

// The statuses. A revision that no player is given and that was never published has none.
const (
	Live    Status = "live"
	OnTrial Status = "on trial"
	Retired Status = "retired"
)

// Status returns the status of a level's revision, for players on the build that info describes.
func (p *Published) Status(info *engine.Info, name, revision string) Status {
	switch l := p.Level(name); {
	case revision == "":
		return ""
	case revision == cmp.Or(l.Live(), BuiltInRevision(info, name)):
		return Live
	case l.Trial() != nil && l.Trial().Revision == revision:
		return OnTrial
	case l.HasRevision(revision):
		return Retired
	}
	return ""
}

// Content returns a published revision, or [store.ErrNotFound].
func Content(ctx context.Context, q store.Querier, game, revision string) (field.Value, error) {
	text, err := store.Only(store.Collect(ctx, q, store.ScanOne[string], `SELECT level FROM level_revisions WHERE game = $1 AND revision = $2`, game, revision))
	if err != nil {
		return field.Value{}, err
	}
	level, err := field.ParseJSON(text)
	if err != nil {
		return level, fmt.Errorf("revision %s of a level of %s is damaged: %w", revision, game, err)
	}
	return level, nil
}

// WasPublished reports whether a revision of a level has ever been. A page game's recordings
// give only the level's name, and so have one revision that stands for all.
func WasPublished(ctx context.Context, q store.Querier, game, name, revision string) (bool, error) {
	if revision == turntable.Revision(nil, field.StringValue(name)) {
		found, err := store.Collect(ctx, q, store.ScanOne[int], `SELECT 1 FROM level_changes WHERE game = $1 AND name = $2 LIMIT 1`, game, name)
		return len(found) > 0, err
	}
	found, err := store.Collect(ctx, q, store.ScanOne[int], `SELECT 1 FROM level_revisions WHERE game = $1 AND revision = $2`, game, revision)
	return len(found) > 0, err
}
