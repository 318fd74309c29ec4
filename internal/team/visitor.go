package team

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// Role is what a visitor may do. Each role may do all that those before it may.
type Role int

// The roles.
const (
	Nobody Role = iota
	// Viewer sees everything but the settings.
	Viewer
	// Designer edits and publishes levels, saves questions and pins notes.
	Designer
	// Developer works the inbox, shares recordings and adds builds.
	Developer
	// Admin decides who has access and where alerts go, and deletes recordings.
	Admin
)

// Roles lists those that can be given, the least first.
var Roles = []Role{Viewer, Designer, Developer, Admin}

// roleNames are stored.
var roleNames = []string{Nobody: "", Viewer: "viewer", Designer: "designer", Developer: "developer", Admin: "admin"}

func (r Role) String() string { return roleNames[r] }

// Lacks says, as a clause, that something needs a higher role.
func (r Role) Lacks(needed Role) string {
	have := r.String()
	if r == Viewer {
		have += ", which is read-only"
	}
	return "this needs the role " + needed.String() + ", and yours is " + have
}

func roleNamed(name string) Role { return Role(max(slices.Index(roleNames, name), 0)) }

// ParseRole returns the role of a name, or a [Refusal].
func ParseRole(name string) (Role, error) {
	role := roleNamed(strings.ToLower(strings.TrimSpace(name)))
	if role == Nobody {
		return role, refuse("role", "a role is admin, developer, designer or viewer, not %.40q", name)
	}
	return role, nil
}

// Visitor is whoever makes a request.
type Visitor struct {
	Role Role
	// Name is a person's or a named token's. It is empty for the two shared tokens.
	Name string
	// Person and Email are zero for a token.
	Person int64
	Email  string

	token int64
}

type visitorKey struct{}

// WithVisitor returns a context whose changes are put down to a visitor.
func WithVisitor(ctx context.Context, v Visitor) context.Context {
	return context.WithValue(ctx, visitorKey{}, v)
}

// VisitorOf returns what [WithVisitor] was given, or else a visitor whose role is [Nobody].
func VisitorOf(ctx context.Context) Visitor {
	v, _ := ctx.Value(visitorKey{}).(Visitor)
	return v
}

// Author returns the name that a note or a published level carries. It is empty for the full
// token, so that a lone developer sees none.
func Author(ctx context.Context) string {
	if v := VisitorOf(ctx); v != (Visitor{}) {
		return v.Name
	}
	return "the command line"
}

// actor returns who the audit log says made a change. People are known by their address, since
// they may choose their own names.
func actor(ctx context.Context) string {
	return cmp.Or(VisitorOf(ctx).Email, Author(ctx), "the full token")
}
