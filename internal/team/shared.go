package team

import (
	"context"
	"crypto/subtle"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/store"
)

var sharedNames = map[Role]string{Viewer: "read-only token", Admin: "token"}

// SharedTokens finds the two tokens that every server has: the full one, which is an [Admin],
// and the read-only one, which is a [Viewer]. It reads the database each time, so a token that
// is replaced stops working at once on every server.
type SharedTokens struct {
	Store *store.Store
	// Full and ReadOnly, if set, are used in place of the stored tokens.
	Full, ReadOnly string
}

// Token returns a role's token, which is made if there is none.
func (t *SharedTokens) Token(ctx context.Context, role Role) (string, error) {
	switch {
	case role == Admin && t.Full != "":
		return t.Full, nil
	case role == Viewer && t.ReadOnly != "":
		return t.ReadOnly, nil
	}
	return t.Store.Secret(ctx, sharedNames[role])
}

// Replace gives a role a new stored token, which ends the sessions of the old one.
func (t *SharedTokens) Replace(ctx context.Context, role Role) (string, error) {
	token, err := t.Store.ReplaceSecret(ctx, sharedNames[role])
	if err != nil {
		return "", err
	}
	return token, Team{t.Store}.Audit(ctx, Access, "replaced the shared %s token", role)
}

// Prepare makes any token that is missing, so that requests need only read.
func (t *SharedTokens) Prepare(ctx context.Context) error {
	full, fullErr := t.Token(ctx, Admin)
	readOnly, err := t.Token(ctx, Viewer)
	if err = errors.Join(fullErr, err); err == nil && full == readOnly {
		return errors.New("the read-only token is the same as the full one; give TIDEMARK_READ_TOKEN a value of its own")
	}
	return err
}

// Use returns the visitor that a shared token stands for, or [store.ErrNotFound].
func (t *SharedTokens) Use(ctx context.Context, token string) (Visitor, error) {
	return t.match(ctx, "", hash(token))
}

// match finds the token whose hash, after a salt, is the proof. Comparing hashes hides the
// token's length as well as its content.
func (t *SharedTokens) match(ctx context.Context, salt, proof string) (Visitor, error) {
	for _, role := range []Role{Admin, Viewer} {
		token, err := t.Token(ctx, role)
		if err != nil {
			return Visitor{}, err
		} else if subtle.ConstantTimeCompare([]byte(proof), []byte(hash(salt+token))) == 1 {
			return Visitor{Role: role}, nil
		}
	}
	return Visitor{}, store.ErrNotFound
}
