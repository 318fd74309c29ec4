package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// SessionLife is how long after signing in a session ends.
const SessionLife = 30 * 24 * time.Hour

// Sessions keeps those who have signed in. A session holds no role: it has that of its person
// or token at each request, and ends with them.
type Sessions struct {
	Team   Team
	Shared *SharedTokens
}

type session struct {
	person, token int64
	proof         string
}

// Begin returns the secret of a new session.
func (s Sessions) Begin(ctx context.Context, v Visitor) (secret string, _ error) {
	secret, now := rand.Text(), time.Now()
	begun := session{person: v.Person, token: v.token}
	if v.Person == 0 && v.token == 0 {
		// The secret is not stored, so the proof gives no way to guess at a weak token.
		token, err := s.Shared.Token(ctx, v.Role)
		if err != nil {
			return "", err
		}
		begun.proof = hash(secret + token)
	}
	return secret, s.Team.Store.Write(ctx, func(tx *store.Tx) error {
		// People must be able to sign in to see that the disk is full.
		s.Team.Store.MakeRoom(tx)
		if _, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE expires <= $1`, now.UnixMilli()); err != nil {
			return err
		} else if _, err := tx.ExecContext(ctx, `UPDATE people SET signed_in = $2 WHERE id = $1`, v.Person, now.UnixMilli()); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO sessions (secret, person, token, proof, expires) VALUES ($1, $2, $3, $4, $5)`,
			hash(secret), begun.person, begun.token, begun.proof, now.Add(SessionLife).UnixMilli())
		return err
	})
}

// Resume returns a session's visitor, or [store.ErrNotFound].
func (s Sessions) Resume(ctx context.Context, secret string) (Visitor, error) {
	found, err := s.find(ctx, secret)
	switch {
	case err != nil:
		return Visitor{}, err
	case found.person != 0:
		p, err := Member(ctx, s.Team.Store.Reader(), found.person)
		return p.visitor(), err
	case found.token != 0:
		return s.Team.useToken(ctx, `WHERE id = $1`, found.token)
	}
	return s.Shared.match(ctx, secret, found.proof)
}

func (s Sessions) find(ctx context.Context, secret string) (session, error) {
	return store.Only(store.Collect(ctx, s.Team.Store.Reader(), func(rows *sql.Rows, s *session) error { return rows.Scan(&s.person, &s.token, &s.proof) },
		`SELECT person, token, proof FROM sessions WHERE secret = $1 AND expires > $2`, hash(secret), time.Now().UnixMilli()))
}

// End ends a session, or returns [store.ErrNotFound].
func (s Sessions) End(ctx context.Context, secret string) error {
	// Reading first means that an unknown secret costs no write transaction.
	if _, err := s.find(ctx, secret); err != nil {
		return err
	}
	return s.Team.Store.Write(ctx, func(tx *store.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE secret = $1`, hash(secret))
		return err
	})
}
