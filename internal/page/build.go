// Package page owns page games: games in plain JavaScript, whose build is a folder and whose
// rerun takes a browser. docs/storage.md describes their builds and recordings.
package page

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// ScriptName is the name of the recording script in a build's folder.
const ScriptName = "tidemark.js"

// Manifest is what a page build is stored as, in a module's place. Like a module, it is
// named by its SHA-256.
type Manifest struct {
	Game string `json:"page_game"`
	// Files leaves out source maps, so that they can be added later and need not be deployed.
	Files store.Manifest `json:"files"`
}

// Encode returns the manifest's one stored form.
func (m *Manifest) Encode() []byte {
	encoded, _ := json.Marshal(m) // it has only strings
	return encoded
}

// ID returns the build's name.
func (m *Manifest) ID() string { return replay.BuildID(m.Encode()) }

// IsManifest reports whether a build's bytes are meant as a manifest, and not as a module.
func IsManifest(encoded []byte) bool { return bytes.HasPrefix(encoded, []byte(`{"page_game":`)) }

// DecodeManifest is the opposite of [Manifest.Encode].
func DecodeManifest(encoded []byte) (*Manifest, error) {
	m := &Manifest{}
	if json.Unmarshal(encoded, m) != nil || !bytes.Equal(m.Encode(), encoded) || m.Files[ScriptName] == "" {
		return nil, errors.New(`not a page build's manifest as "tidemark engine add" writes it`)
	}
	return m, CheckGameName(m.Game)
}

var gameName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]{0,63}$`)

// CheckGameName returns an error unless a page game may have the name.
func CheckGameName(name string) error {
	if !gameName.MatchString(name) {
		return fmt.Errorf("%.80q is not a game's name, which has up to 64 lower-case letters, digits, - and _", name)
	}
	return nil
}

// Info describes a page game, which declares nothing.
func Info(game string) engine.Info {
	return engine.Info{Name: game, Title: game, Words: engine.Words{Turn: engine.Noun{Singular: "turn"}}}
}

// Describes reports whether a description, which may be nil, is a page game's.
func Describes(info *engine.Info) bool {
	return info != nil && len(info.Actions)+len(info.Levels) == 0 && info.Words == Info("").Words
}

// Build is a page build with its files at hand.
type Build struct {
	ID, Game string
	Files
}

// NewBuild returns the build of a manifest.
func NewBuild(m *Manifest, content func(ctx context.Context, digest string) ([]byte, error)) *Build {
	return &Build{m.ID(), m.Game, Files{m.Files, content}}
}

// Stored returns a stored page build, or [replay.ErrNoBuild].
func Stored(ctx context.Context, db *store.Store, id string) (*Build, error) {
	encoded, err := db.PageManifest(ctx, id)
	if errors.Is(err, store.ErrNotFound) {
		return nil, replay.ErrNoBuild
	} else if err != nil {
		return nil, err
	}
	m, err := DecodeManifest(encoded)
	if err != nil {
		return nil, fmt.Errorf("%w: build %.12s: %w", store.ErrDamaged, id, err)
	}
	return NewBuild(m, db.FileContent), nil
}
