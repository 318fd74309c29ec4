package leaderboard

import (
	"context"

	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
)

// Newest returns so many of a game's entries, on any board, or only of those that are hidden.
func (b *Boards) Newest(ctx context.Context, game string, hidden bool, most int) ([]Entry, error) {
	if hidden {
		return selectEntries(ctx, b.store.Reader(), `entries AS e WHERE game = $1 AND hidden = 1 ORDER BY id DESC LIMIT $2`, game, most)
	}
	return selectEntries(ctx, b.store.Reader(), `entries AS e WHERE game = $1 AND hidden = 0 ORDER BY id DESC LIMIT $2`, game, most)
}

// Hide takes an entry off its boards or puts it back, or returns [store.ErrNotFound]. The player's next
// best takes its place.
func (b *Boards) Hide(ctx context.Context, id int64, hidden bool) error {
	return b.store.Write(ctx, func(tx *store.Tx) error {
		e, err := store.Only(selectEntries(ctx, tx, `entries AS e WHERE id = $1`, id))
		if err != nil || e.Hidden == hidden {
			return err
		} else if err := change(ctx, tx, &e, `UPDATE entries SET hidden = $2 WHERE id = $1`, store.OneIf(hidden)); err != nil {
			return err
		}
		return team.Audit(ctx, tx, team.Moderation, "%s entry %d of %s", verbs[hidden], id, e.game)
	})
}

var verbs = map[bool]string{true: "hid", false: "showed again"}

// HideName has a name read "A player" in every entry, now and later and however it is written, or undoes that.
func (b *Boards) HideName(ctx context.Context, name string, hidden bool) error {
	name, err := cleanName(name)
	if err != nil {
		return err
	}
	return b.store.Write(ctx, func(tx *store.Tx) (err error) {
		var changed bool
		if hidden {
			changed, err = tx.Changes(`INSERT INTO hidden_names (name_key, name) VALUES ($1, $2) ON CONFLICT DO NOTHING`, nameKey(name), name)
		} else {
			changed, err = tx.Changes(`DELETE FROM hidden_names WHERE name_key = $1`, nameKey(name))
		}
		if !changed {
			return err
		}
		return team.Audit(ctx, tx, team.Moderation, "%s a name on the leaderboards", verbs[hidden])
	})
}

// HiddenNames lists the names that have been hidden.
func (b *Boards) HiddenNames(ctx context.Context) ([]string, error) {
	return store.Collect(ctx, b.store.Reader(), store.ScanOne[string], `SELECT name FROM hidden_names ORDER BY name_key`)
}
