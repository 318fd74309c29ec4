// Package team owns who may use a server and what they have done: people and their personal
// links, named tokens, sessions, and the audit log. It keeps no passwords, and only the
// hashes of the secrets that it hands out.
package team

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Team reads and changes a database's people, tokens and sessions. It remembers nothing, so a
// change holds at once on every server. Its methods return [store.ErrNotFound] for a person, a
// token or a secret that it does not know, and a [Refusal] for a change that cannot be made.
type Team struct{ Store *store.Store }

// Refusal is a change that cannot be made, as a clause that is fit for whoever asked.
type Refusal struct {
	// Field names the value at fault, such as "email".
	Field, Reason string
}

func (r *Refusal) Error() string { return r.Reason }

func refuse(field, format string, args ...any) error {
	return &Refusal{field, fmt.Sprintf(format, args...)}
}

// hash is how a secret is stored. Each has 128 random bits, so a slow hash would add nothing.
func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}

// MaxNameRunes bounds the name of a person or a token.
const MaxNameRunes = 64

// cleanName returns a name on one line, with nothing that could move a cursor or reverse the direction of text.
func cleanName(name string) string {
	return strings.Join(strings.FieldsFunc(strings.ToValidUTF8(name, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control)
	}), " ")
}

func checkName(name string) error {
	if runes := utf8.RuneCountInString(name); runes > MaxNameRunes {
		return refuse("name", "the name has %d characters, and may have %d", runes, MaxNameRunes)
	}
	return nil
}
