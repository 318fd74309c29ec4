package team

import (
	"context"
	"crypto/rand"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// tokenPrefix lets a scanner of leaked secrets know a named token.
const tokenPrefix = "tidemark_"

// Token is a named token, without its secret.
type Token struct {
	Name string
	Role Role
	// Used is to the minute, and zero if it has never been.
	Created, Used time.Time

	id int64
}

func selectTokens(ctx context.Context, q store.Querier, rest string, args ...any) ([]Token, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, t *Token) error {
		var role string
		var created, used int64
		err := rows.Scan(&t.id, &t.Name, &role, &created, &used)
		t.Role, t.Created, t.Used = roleNamed(role), store.Moment(created), store.Moment(used)
		return err
	}, `SELECT id, name, role, created, used FROM tokens `+rest, args...)
}

// Tokens lists the named tokens, by name.
func (t Team) Tokens(ctx context.Context) ([]Token, error) {
	return selectTokens(ctx, t.Store.Reader(), `ORDER BY name`)
}

// tokenNamed returns the token with a name, whatever its letter case, or nil.
func tokenNamed(ctx context.Context, q store.Querier, name string) (*Token, error) {
	all, err := selectTokens(ctx, q, "")
	if i := slices.IndexFunc(all, func(t Token) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
		return &all[i], err
	}
	return nil, err
}

// CreateToken returns the secret of a new token, which cannot be had again.
func (t Team) CreateToken(ctx context.Context, name string, role Role) (secret string, _ error) {
	if name = cleanName(name); name == "" {
		return "", refuse("name", "a token needs a name, such as ci")
	} else if err := checkName(name); err != nil {
		return "", err
	}
	secret = tokenPrefix + rand.Text()
	return secret, t.Store.Write(ctx, func(tx *store.Tx) error {
		if taken, err := tokenNamed(ctx, tx, name); err != nil {
			return err
		} else if taken != nil {
			return refuse("name", "there is a token named %q already; revoke it, or choose another name", taken.Name)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO tokens (name, role, secret, created) VALUES ($1, $2, $3, $4)`,
			name, role.String(), hash(secret), time.Now().UnixMilli()); err != nil {
			return err
		}
		return Audit(ctx, tx, Access, "created the token “%s” as %s", name, role)
	})
}

// RevokeToken ends a token and the sessions that were begun with it.
func (t Team) RevokeToken(ctx context.Context, name string) error {
	return t.Store.Write(ctx, func(tx *store.Tx) error {
		token, err := tokenNamed(ctx, tx, cleanName(name))
		if err != nil {
			return err
		} else if token == nil {
			return store.ErrNotFound
		}
		for _, statement := range []string{`DELETE FROM tokens WHERE id = $1`, `DELETE FROM sessions WHERE token = $1`} {
			if _, err := tx.ExecContext(ctx, statement, token.id); err != nil {
				return err
			}
		}
		return Audit(ctx, tx, Access, "revoked the token “%s”", token.Name)
	})
}

// UseToken returns the visitor that a named token's secret stands for.
func (t Team) UseToken(ctx context.Context, secret string) (Visitor, error) {
	return t.useToken(ctx, `WHERE secret = $1`, hash(secret))
}

func (t Team) useToken(ctx context.Context, where string, key any) (Visitor, error) {
	token, err := store.Only(selectTokens(ctx, t.Store.Reader(), where, key))
	if err != nil {
		return Visitor{}, err
	}
	if time.Since(token.Used) > time.Minute {
		// A token must still read while the disk is full, or a long write is under way.
		brief, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_ = t.Store.Write(brief, func(tx *store.Tx) error {
			_, err := tx.ExecContext(ctx, `UPDATE tokens SET used = $2 WHERE id = $1`, token.id, time.Now().UnixMilli())
			return err
		})
	}
	return Visitor{Role: token.Role, Name: "the token “" + token.Name + "”", token: token.id}, nil
}
