// Package instrument owns the changes that make a game's folder a page build: the script goes
// first in each page, and the moments at which modules load become steps.
package instrument

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/page/scripts"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// Options are the script's settings.
type Options struct {
	// URL is the server's, with its base path.
	Game, URL, Release, Environment string
	// Button is the corner of the report button, or "off". Empty is the script's default.
	Button string
	// Record lists the private values to record all the same, by kind.
	Record map[string][]string
}

// Folder is an instrumented folder. Its pages do not name their build, which is named after them.
type Folder struct {
	Game string
	// Files has the source maps too.
	page.Files
	// Warnings say what a rerun will lack.
	Warnings []string

	source  page.Files
	changed map[string][]byte
}

func newFolder(source page.Files) *Folder {
	f := &Folder{source: source, changed: map[string][]byte{}}
	f.Files = page.Files{Digests: maps.Clone(source.Digests), Content: func(ctx context.Context, digest string) ([]byte, error) {
		if content, changed := f.changed[digest]; changed {
			return content, nil
		}
		return source.Content(ctx, digest)
	}}
	return f
}

func (f *Folder) put(name string, content []byte) {
	f.Digests[name] = store.FileDigest(content)
	f.changed[f.Digests[name]] = content
}

func (f *Folder) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
}

// Manifest returns the folder's manifest.
func (f *Folder) Manifest() *page.Manifest {
	files := maps.Clone(f.Digests)
	maps.DeleteFunc(files, func(name, _ string) bool { return page.IsSourceMap(name) })
	return &page.Manifest{Game: f.Game, Files: files}
}

// Build returns the folder as a build.
func (f *Folder) Build() *page.Build { return page.NewBuild(f.Manifest(), f.Content) }

// Pages lists the pages that have the script, index.html first.
func (f *Folder) Pages(ctx context.Context) (pages []string, _ error) {
	for _, name := range slices.Sorted(maps.Keys(f.Digests)) {
		if !page.IsHTML(name) {
			continue
		}
		switch content, err := f.Read(ctx, name); {
		case err != nil:
			return nil, err
		case !buildAttribute.Match(content):
		case name == "index.html":
			pages = slices.Insert(pages, 0, name)
		default:
			pages = append(pages, name)
		}
	}
	return pages, nil
}

// buildAttribute matches the start of the script's tag, as scriptTag writes it.
var buildAttribute = regexp.MustCompile(`<script data-tidemark data-build="([0-9a-f]*)" data-game="([^"]*)"`)

// NameBuild returns a file as it is deployed: a page then names its build.
func NameBuild(name string, content []byte, build string) []byte {
	if !page.IsHTML(name) {
		return content
	}
	return buildAttribute.ReplaceAll(content, []byte(`<script data-tidemark data-build="`+build+`" data-game="$2"`))
}

// ErrNotInstrumented says that no page of a folder has the script.
var ErrNotInstrumented = errors.New(`no page in it has Tidemark's script; "tidemark instrument" makes a copy that does`)

// Open reads a folder that was written from [Apply]'s, and returns the build that its pages name.
// That differs from the folder's own if a file has changed since.
func Open(ctx context.Context, source page.Files) (f *Folder, named string, _ error) {
	f = newFolder(source)
	pages, err := f.Pages(ctx)
	if err != nil {
		return nil, "", err
	} else if len(pages) == 0 || f.Digests[page.ScriptName] == "" {
		return nil, "", ErrNotInstrumented
	}
	for _, name := range pages {
		content, err := source.Read(ctx, name)
		if err != nil {
			return nil, "", err
		}
		tag := buildAttribute.FindSubmatch(content)
		named, f.Game = string(tag[1]), html.UnescapeString(string(tag[2]))
		f.put(name, NameBuild(name, content, ""))
	}
	return f, named, page.CheckGameName(f.Game)
}

// IsScript reports whether a file is the recording script of any release.
func IsScript(content []byte) bool {
	return bytes.HasPrefix(content, []byte("/*! Tidemark's page script"))
}

// Apply instruments a folder, which may have been instrumented before.
func Apply(ctx context.Context, source page.Files, options Options) (*Folder, error) {
	f := newFolder(source)
	f.Game = options.Game
	if content, err := source.Read(ctx, page.ScriptName); err == nil && !IsScript(content) {
		return nil, fmt.Errorf("it has a %s of its own, and the script needs that name", page.ScriptName)
	}
	f.put(page.ScriptName, scripts.Recording)
	// Pages come last, since they hold the digests of scripts that may change.
	names := slices.Sorted(maps.Keys(source.Digests))
	for _, pages := range []bool{false, true} {
		for _, name := range names {
			if change := f.changeFor(name, &options); change != nil && page.IsHTML(name) == pages {
				content, err := source.Read(ctx, name)
				if err != nil {
					return nil, err
				}
				if changed := change(content); !bytes.Equal(changed, content) {
					f.put(name, changed)
				}
			}
		}
	}
	if pages, err := f.Pages(ctx); err != nil || len(pages) > 0 {
		return f, err
	}
	return nil, errors.New("it has no HTML page; give the folder that you deploy, such as your bundler's output")
}

// changeFor returns what is done to a file, or nil if it is copied as it is.
func (f *Folder) changeFor(name string, options *Options) func([]byte) []byte {
	switch lower := strings.ToLower(name); {
	case page.IsHTML(name):
		return func(content []byte) []byte { return f.page(name, content, options) }
	case name != page.ScriptName && (strings.HasSuffix(lower, ".js") || strings.HasSuffix(lower, ".mjs")):
		return func(content []byte) []byte { return f.script(name, content) }
	case strings.HasSuffix(lower, ".css"):
		return func(content []byte) []byte {
			page.StyleAddresses(string(content), func(address string) string { return f.checkAddress(name, address) })
			return content
		}
	}
	return nil
}
