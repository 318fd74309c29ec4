// Package share owns the links that show one recording to someone with no token,
// and what such a visitor may see of it.
package share

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"regexp"
	"time"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/replay"
)

// Link is one share of a recording. It lasts until it is revoked or the recording
// is deleted.
type Link struct {
	Token   string
	Created time.Time
}

var tokenShape = regexp.MustCompile(`^[A-Z2-7]+$`)

// Create makes a link to a recording, unless it has more than the asker has seen. So a form
// that is sent twice makes one.
func Create(ctx context.Context, s *store.Store, r *store.Summary, seen int) error {
	if err := checkUser(ctx, s, r); err != nil {
		return err
	}
	return s.Write(ctx, func(tx *store.Tx) error {
		var links int
		if err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM shares WHERE recording = $1`, r.Seq).Scan(&links); err != nil || links > seen {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO shares (token, recording, created) VALUES ($1, $2, $3)`,
			rand.Text(), r.Seq, time.Now().UnixMilli()); err != nil {
			return err
		}
		return team.Audit(ctx, tx, team.Access, "made a public link to recording %.8s", r.ID)
	})
}

// Revoke ends one of a recording's links, if it has that one.
func Revoke(ctx context.Context, s *store.Store, r *store.Summary, token string) error {
	if !tokenShape.MatchString(token) {
		return nil
	}
	return s.Write(ctx, func(tx *store.Tx) error {
		if revoked, err := tx.Changes(`DELETE FROM shares WHERE token = $1 AND recording = $2`, token, r.Seq); !revoked {
			return err
		}
		return team.Audit(ctx, tx, team.Access, "revoked a public link to recording %.8s", r.ID)
	})
}

// List returns a recording's links, newest first.
func List(ctx context.Context, s *store.Store, seq int64) ([]Link, error) {
	return store.Collect(ctx, s.Reader(), func(rows *sql.Rows, link *Link) error {
		var created int64
		err := rows.Scan(&link.Token, &created)
		link.Created = time.UnixMilli(created)
		return err
	}, `SELECT token, created FROM shares WHERE recording = $1 ORDER BY created DESC, token`, seq)
}

// Find returns the [store.Summary.Seq] of the recording that a link shows, or [store.ErrNotFound].
func Find(ctx context.Context, s *store.Store, token string) (int64, error) {
	if !tokenShape.MatchString(token) {
		return 0, store.ErrNotFound
	}
	seqs, err := store.Collect(ctx, s.Reader(), store.ScanOne[int64], `SELECT recording FROM shares WHERE token = $1`, token)
	if len(seqs) == 0 {
		return 0, cmp.Or(err, store.ErrNotFound)
	}
	return seqs[0], nil
}

// Earlier finds the games before a shared page game, as a link shows them.
func Earlier(s *store.Store) page.Finder {
	return func(ctx context.Context, id string) (*replay.Recording, error) {
		recording, err := page.InStore(s)(ctx, id)
		if recording == nil {
			return nil, err
		}
		return redact(recording), nil
	}
}

func summaryOf(ctx context.Context, s *store.Store, token string) (*store.Summary, error) {
	seq, err := Find(ctx, s, token)
	if err != nil {
		return nil, err
	}
	found, err := store.Select(ctx, s.Reader(), store.Filter{Seqs: []int64{seq}})
	if len(found) == 0 {
		return nil, cmp.Or(err, store.ErrNotFound)
	}
	return &found[0], nil
}

// Release returns the release of a link's recording, or [store.ErrNotFound]. It chooses the
// build's files, and is not for the visitor to see.
func Release(ctx context.Context, s *store.Store, token string) (string, error) {
	summary, err := summaryOf(ctx, s, token)
	if err != nil {
		return "", err
	}
	return summary.Release, nil
}

// Open returns what a link shows, or [store.ErrNotFound].
func Open(ctx context.Context, s *store.Store, token string) (*replay.Recording, error) {
	summary, err := summaryOf(ctx, s, token)
	if err != nil {
		return nil, err
	}
	// The player may have signed in since the link was made.
	if err := checkUser(ctx, s, summary); errors.Is(err, ErrRevealsUser) {
		return nil, store.ErrNotFound
	} else if err != nil {
		return nil, err
	}
	stored, err := s.ViewOf(ctx, summary)
	if err != nil {
		return nil, err
	}
	recording, err := stored.Recording()
	if err != nil {
		return nil, err
	}
	return redact(recording), nil
}

// redact keeps what a rerun reads and nothing else, so a field that clients add
// later stays private too. Reports, errors and frame times stay as empty lines,
// which keeps the numbering whole.
func redact(whole *replay.Recording) *replay.Recording {
	start := &whole.Start
	if page.Is(start) {
		return page.Public(whole)
	}
	public := &replay.Recording{
		Start: replay.Start{ID: start.ID, Game: start.Game, Seed: start.Seed, Level: start.Level,
			SavedState: start.SavedState, Build: start.Build, Bot: start.Bot},
		Lines: make([]replay.Line, len(whole.Lines)),
	}
	for i, line := range whole.Lines {
		public.Lines[i] = replay.Line{Type: line.Type, N: line.N, Tick: line.Tick, Input: line.Input, Claim: line.Claim}
	}
	return public
}
