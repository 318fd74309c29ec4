package team

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/mail"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// linkLife is how long a personal link waits to be used.
const linkLife = 7 * 24 * time.Hour

// Person is someone who has been invited, or has come through single sign-on.
type Person struct {
	ID    int64
	Email string
	// Name is the address if no other was given.
	Name string
	// Role is [Nobody] for someone who has been removed.
	Role Role
	// SignedIn is when they last did so, and LinkExpires when their unused link ends. Either may be zero.
	SignedIn, LinkExpires time.Time
}

func (p *Person) visitor() Visitor {
	return Visitor{Role: p.Role, Name: p.Name, Person: p.ID, Email: p.Email}
}

func selectPeople(ctx context.Context, q store.Querier, rest string, args ...any) ([]Person, error) {
	return store.Collect(ctx, q, func(rows *sql.Rows, p *Person) error {
		var role string
		var signedIn, linkExpires int64
		err := rows.Scan(&p.ID, &p.Email, &p.Name, &role, &signedIn, &linkExpires)
		p.Name, p.Role, p.SignedIn, p.LinkExpires = cmp.Or(p.Name, p.Email), roleNamed(role), store.Moment(signedIn), store.Moment(linkExpires)
		return err
	}, `SELECT id, email, name, role, signed_in, link_expires FROM people `+rest, args...)
}

// People lists those who have access, by address.
func (t Team) People(ctx context.Context) ([]Person, error) {
	return selectPeople(ctx, t.Store.Reader(), `WHERE role <> '' ORDER BY email`)
}

// Member returns the person with an id, if they have access.
func Member(ctx context.Context, q store.Querier, id int64) (Person, error) {
	return store.Only(selectPeople(ctx, q, `WHERE id = $1 AND role <> ''`, id))
}

func personAt(ctx context.Context, q store.Querier, email string) (Person, error) {
	return store.Only(selectPeople(ctx, q, `WHERE email = $1`, email))
}

// parseAddress reads an address as it is typed, or as a mail program copies it, with a name.
func parseAddress(text string) (email, name string, _ error) {
	const maxBytes = 254
	address, err := mail.ParseAddress(cleanName(text))
	if err != nil || len(address.Address) > maxBytes || cleanName(address.Address) != address.Address {
		return "", "", refuse("email", "%.60q is not an email address", text)
	}
	// Only ASCII is lowered, since the lower case of the Kelvin sign is another person's k.
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, address.Address), address.Name, nil
}

// Invite gives someone access, and returns the secret of a link that signs them in once. It replaces
// any link that they had. An empty name or the role [Nobody] leaves theirs as it is.
func (t Team) Invite(ctx context.Context, address, name string, role Role) (p Person, secret string, err error) {
	email, copiedName, err := parseAddress(address)
	name, secret = cleanName(cmp.Or(name, copiedName)), rand.Text()
	if err = cmp.Or(err, checkName(name)); err != nil {
		return p, "", err
	}
	err = t.Store.Write(ctx, func(tx *store.Tx) error {
		before, err := personAt(ctx, tx, email)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
		given := cmp.Or(role, before.Role)
		if given == Nobody {
			return refuse("role", "%s has no access yet, so give a role", email)
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO people (email, name, role, link, link_expires) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (email) DO UPDATE SET name = COALESCE(NULLIF(excluded.name, ''), people.name), role = $3, link = $4, link_expires = $5`,
			email, name, given.String(), hash(secret), time.Now().Add(linkLife).UnixMilli()); err != nil {
			return err
		}
		if p, err = personAt(ctx, tx, email); err != nil {
			return err
		} else if given == before.Role {
			return Audit(ctx, tx, Access, "made a new sign-in link for %s", email)
		}
		return Audit(ctx, tx, Access, "invited %s as %s", email, given)
	})
	return p, secret, err
}

// UseLink spends a personal link, and returns whose it was.
func (t Team) UseLink(ctx context.Context, secret string) (Visitor, error) {
	const unused = `WHERE link = $1 AND link_expires > $2`
	// Reading first means that a wrong secret costs no write transaction.
	p, err := store.Only(selectPeople(ctx, t.Store.Reader(), unused, hash(secret), time.Now().UnixMilli()))
	if err != nil {
		return Visitor{}, err
	}
	return p.visitor(), t.Store.Write(ctx, func(tx *store.Tx) error {
		if spent, err := tx.Changes(`UPDATE people SET link = '', link_expires = 0 `+unused, hash(secret), time.Now().UnixMilli()); !spent {
			return cmp.Or(err, store.ErrNotFound)
		}
		return Audit(WithVisitor(ctx, p.visitor()), tx, Access, "signed in with a personal link")
	})
}

// Admit returns the person at an address that a sign-in provider has vouched for. A newcomer is given
// a role and a name. Someone who has been removed is not found.
func (t Team) Admit(ctx context.Context, address, name string, role Role) (v Visitor, err error) {
	email, _, err := parseAddress(address)
	if err != nil {
		return v, err
	}
	runes := []rune(cleanName(name))
	name = string(runes[:min(len(runes), MaxNameRunes)])
	err = t.Store.Write(ctx, func(tx *store.Tx) error {
		_, unknown := personAt(ctx, tx, email)
		if _, err := tx.ExecContext(ctx, `INSERT INTO people (email, name, role) VALUES ($1, $2, $3)
			ON CONFLICT (email) DO UPDATE SET name = excluded.name WHERE people.name = ''`, email, name, role.String()); err != nil {
			return err
		}
		p, err := personAt(ctx, tx, email)
		switch v = p.visitor(); {
		case err != nil:
			return err
		case p.Role == Nobody:
			return store.ErrNotFound
		case unknown != nil:
			return Audit(WithVisitor(ctx, v), tx, Access, "joined through single sign-on as %s", role)
		}
		return nil
	})
	return v, err
}

// SetRole changes the role of someone who has access. Their open sessions have it at once.
func (t Team) SetRole(ctx context.Context, address string, role Role) error {
	return t.change(ctx, address, func(tx *store.Tx, p *Person) error {
		if p.Role == role {
			return nil
		} else if _, err := tx.ExecContext(ctx, `UPDATE people SET role = $2 WHERE id = $1`, p.ID, role.String()); err != nil {
			return err
		}
		return Audit(ctx, tx, Access, "changed %s from %s to %s", p.Email, p.Role, role)
	})
}

// Remove ends someone's access, their sessions and their link. Only an invitation lets them back in.
func (t Team) Remove(ctx context.Context, address string) error {
	return t.change(ctx, address, func(tx *store.Tx, p *Person) error {
		if _, err := tx.ExecContext(ctx, `UPDATE people SET role = '', link = '', link_expires = 0 WHERE id = $1`, p.ID); err != nil {
			return err
		} else if _, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE person = $1`, p.ID); err != nil {
			return err
		}
		return Audit(ctx, tx, Access, "removed %s", p.Email)
	})
}

func (t Team) change(ctx context.Context, address string, do func(*store.Tx, *Person) error) error {
	email, _, err := parseAddress(address)
	if err != nil {
		return err
	}
	return t.Store.Write(ctx, func(tx *store.Tx) error {
		p, err := personAt(ctx, tx, email)
		if err != nil || p.Role == Nobody {
			return cmp.Or(err, store.ErrNotFound)
		}
		return do(tx, &p)
	})
}
