package leaderboard

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	// TopPlaces is how many a board shows by default, and how many retention spares.
	TopPlaces = 10
	// neighbours is how many are shown on each side of a player.
	neighbours = 2
	// hiddenName stands for a name that has been hidden.
	hiddenName = "A player"
)

// Entry is a game on a board.
type Entry struct {
	ID int64 `json:"id"`
	// Place is shared by equal scores. It is 0 in a list that is not a board.
	Place   int64     `json:"place"`
	Name    string    `json:"name"`
	Score   int64     `json:"score"`
	Entered time.Time `json:"entered"`
	// Watchable is false for a daily game until its day is over.
	Watchable bool `json:"watchable"`
	// Own says that it is of the player who asked.
	Own bool `json:"own"`

	// The rest is for the dashboard. Typed is the name even if that is hidden.
	Typed, Level       string `json:"-"`
	Recording          int64  `json:"-"`
	Hidden, NameHidden bool   `json:"-"`

	game, player     string
	seed             uint64
	board, seedBoard int64
	daily, holds     bool
}

// selectEntries takes the rest of a query in which the entries are e.
func selectEntries(ctx context.Context, q store.Querier, rest string, args ...any) ([]Entry, error) {
	now := time.Now()
	return store.Collect(ctx, q, func(rows *sql.Rows, e *Entry) error {
		var entered, seed int64
		err := rows.Scan(&e.ID, &e.Recording, &e.game, &e.Level, &seed, &e.board, &e.seedBoard, &e.daily, &e.player, &e.Typed, &e.Score,
			&entered, &e.holds, &e.Hidden, &e.NameHidden)
		e.Name, e.Entered, e.seed, e.Watchable = e.Typed, store.Moment(entered), uint64(seed), isWatchable(uint64(seed), now)
		if e.NameHidden {
			e.Name = hiddenName
		}
		return err
	}, `SELECT e.id, e.recording, e.game, e.level, e.seed, e.board, e.seed_board, e.daily, e.player, e.name, e.score, e.entered, e.holds, e.hidden,
		EXISTS (SELECT 1 FROM hidden_names WHERE name_key = e.name_key) FROM `+rest, args...)
}

// ofStandings begins a query for those of a board, which are s.
const ofStandings = `standings AS s JOIN entries AS e ON e.id = s.entry WHERE s.board = $1 `

func top(ctx context.Context, q store.Querier, board int64, most int) ([]Entry, error) {
	return selectEntries(ctx, q, ofStandings+`ORDER BY s.behind, s.entry LIMIT $2`, board, most)
}

// Standings is a board at one moment. Each player is on it once, with their best game.
type Standings struct {
	Players int64 `json:"players"`
	// Entries are the best, and Around is the player's own with its neighbours, or is empty.
	Entries []Entry `json:"entries"`
	Around  []Entry `json:"around"`
}

// Read returns so many of a board's best, and the place of a player, who may be "". It costs the same
// however many entries there are.
func (b *Boards) Read(ctx context.Context, board Board, player string, most int) (Standings, error) {
	return b.read(ctx, board.key(), player, most)
}

func (b *Boards) read(ctx context.Context, key int64, player string, most int) (s Standings, _ error) {
	tx, err := b.store.Snapshot(ctx)
	if err != nil {
		return s, err
	}
	defer tx.Rollback() //nolint:errcheck // nothing was written
	if s.Players, err = countAll(ctx, tx, key); err != nil {
		return s, err
	} else if s.Entries, err = top(ctx, tx, key, most); err != nil {
		return s, err
	}
	for i := range s.Entries {
		e := &s.Entries[i]
		e.Place, e.Own = int64(i+1), e.player == player
		if i > 0 && e.Score == s.Entries[i-1].Score {
			e.Place = s.Entries[i-1].Place
		}
	}
	s.Around, err = around(ctx, tx, key, player)
	s.Entries, s.Around = append([]Entry{}, s.Entries...), append([]Entry{}, s.Around...)
	return s, err
}

func around(ctx context.Context, q store.Querier, board int64, player string) ([]Entry, error) {
	own, err := selectEntries(ctx, q, ofStandings+`AND s.player = $2`, board, player)
	if len(own) == 0 {
		return nil, err
	}
	own[0].Own = true
	args := []any{board, -own[0].Score, own[0].ID, neighbours}
	above, err := selectEntries(ctx, q, ofStandings+`AND (s.behind, s.entry) < ($2, $3) ORDER BY s.behind DESC, s.entry DESC LIMIT $4`, args...)
	if err != nil {
		return nil, err
	}
	slices.Reverse(above)
	below, err := selectEntries(ctx, q, ofStandings+`AND (s.behind, s.entry) > ($2, $3) ORDER BY s.behind, s.entry LIMIT $4`, args...)
	entries := slices.Concat(above, own, below)
	for i := 0; i < len(entries) && err == nil; i++ {
		var higher int64
		higher, err = countAbove(ctx, q, board, entries[i].Score)
		entries[i].Place = higher + 1
	}
	return entries, err
}

// updateStandings puts a player's best entry on each of an entry's two boards, after any change to that entry.
func updateStandings(ctx context.Context, tx *store.Tx, changed *Entry) error {
	for _, board := range []int64{changed.board, changed.seedBoard} {
		old, err := store.Collect(ctx, tx, store.ScanOne[int64], `DELETE FROM standings WHERE board = $1 AND player = $2 RETURNING -behind`, board, changed.player)
		if len(old) > 0 {
			err = count(ctx, tx, board, old[0], -1)
		}
		if err != nil {
			return err
		}
		// The "+ 0" keeps the database to the index of the player's entries.
		best, err := store.Collect(ctx, tx, store.ScanOne[int64], `INSERT INTO standings (board, behind, entry, player)
			SELECT $1, -score, id, player FROM entries WHERE game = $2 AND player = $3 AND $1 IN (board + 0, seed_board) AND holds = 1 AND hidden = 0
			ORDER BY score DESC, id LIMIT 1 RETURNING -behind`, board, changed.game, changed.player)
		if len(best) > 0 {
			err = count(ctx, tx, board, best[0], +1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// change runs a statement whose first argument is an entry's id, and brings its boards up to date.
func change(ctx context.Context, tx *store.Tx, e *Entry, statement string, args ...any) error {
	if _, err := tx.ExecContext(ctx, statement, append([]any{e.ID}, args...)...); err != nil {
		return err
	}
	return updateStandings(ctx, tx, e)
}
