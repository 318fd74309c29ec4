package sourcemaps

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A cache keeps so many scripts, in about so much memory. It always keeps the last one.
const (
	maxCachedScripts = 1024
	maxCachedBytes   = 128 << 20
)

// Cache keeps the scripts that were used last. Its zero value is ready, and it is safe for
// concurrent use.
type Cache struct {
	// mu is held while a script is loaded, so that one map at a time is parsed.
	mu      sync.Mutex
	scripts *simplelru.LRU[scriptKey, *Script]
	bytes   int
}

type scriptKey struct {
	set  store.FileSet
	name string
}

// script returns nil for one that has no usable map.
func (c *Cache) script(ctx context.Context, db *store.Store, key scriptKey) (*Script, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.scripts == nil {
		c.scripts, _ = simplelru.NewLRU(maxCachedScripts, func(_ scriptKey, s *Script) { c.bytes -= s.size() }) // the size is valid
	}
	if s, found := c.scripts.Get(key); found {
		return s, nil
	}
	s, err := Load(key.name, func(name string) ([]byte, error) {
		if !IsFileName(name) {
			return nil, fs.ErrNotExist
		}
		content, err := db.File(ctx, key.set, name)
		if errors.Is(err, store.ErrNotFound) {
			err = fs.ErrNotExist
		}
		return content, err
	})
	if err != nil && !errors.Is(err, ErrBadMap) {
		return nil, err
	}
	c.scripts.Add(key, s)
	c.bytes += s.size()
	for c.bytes > maxCachedBytes && c.scripts.Len() > 1 {
		c.scripts.RemoveOldest()
	}
	return s, nil
}

func (s *Script) size() int {
	if s == nil {
		return 0
	}
	return s.bytes
}

// IsFileName reports whether a build's file may have a name.
func IsFileName(name string) bool {
	const maxBytes = 1024
	return fs.ValidPath(name) && name != "." && len(name) <= maxBytes && !strings.ContainsRune(name, 0)
}

// IsScript reports whether a path ends as a script's does.
func IsScript(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(path.Ext(name)))
}

// A Resolver maps the stacks of one recording.
type Resolver struct {
	// Set has the recording's files.
	Set   store.FileSet
	db    *store.Store
	cache *Cache
	// names holds the stored name for each path that has been looked up, or "".
	names map[string]string
}

// For returns the resolver of a recording.
func (c *Cache) For(ctx context.Context, db *store.Store, recording *store.Summary) (*Resolver, error) {
	set, err := store.FileSetOf(ctx, db.Reader(), recording)
	return &Resolver{Set: set, db: db, cache: c, names: map[string]string{}}, err
}

// A Call is a frame of a stack, mapped where that is possible.
type Call struct {
	grouping.Frame
	// Source is the whole text of a mapped frame's file, if the map has it.
	Source string
}

// Resolve returns a call for each frame.
func (r *Resolver) Resolve(ctx context.Context, frames []grouping.Frame) ([]Call, error) {
	calls := make([]Call, len(frames))
	for i, f := range frames {
		calls[i].Frame = f
		if r.Set.Version == 0 || f.Line == 0 {
			continue
		}
		if s, err := r.scriptAt(ctx, f.Path()); err != nil {
			return nil, err
		} else if s != nil {
			calls[i].Frame, calls[i].Source = s.resolve(f)
		}
	}
	return calls, nil
}

func (r *Resolver) scriptAt(ctx context.Context, urlPath string) (_ *Script, err error) {
	name, known := r.names[urlPath]
	if !known {
		if name, err = r.storedName(ctx, urlPath); err != nil {
			return nil, err
		}
		r.names[urlPath] = name
	}
	if name == "" {
		return nil, nil
	}
	return r.cache.script(ctx, r.db, scriptKey{r.Set, name})
}

// storedName returns the longest end of a path that names a stored script or its map, or "".
// The rest of the path is where the folder was deployed.
func (r *Resolver) storedName(ctx context.Context, urlPath string) (string, error) {
	ends := endsOf(urlPath)
	if len(ends) == 0 || !IsScript(urlPath) {
		return "", nil
	}
	wanted := slices.Clone(ends)
	for _, end := range ends {
		wanted = append(wanted, end+".map")
	}
	stored, err := r.db.FilesAmong(ctx, r.Set, wanted)
	for _, end := range ends {
		if slices.Contains(stored, end) || slices.Contains(stored, end+".map") {
			return end, nil
		}
	}
	return "", err
}

// hostScript matches the scripts that a page imports from Tidemark, whose "host/game.js" is not
// the build's "game.js".
var hostScript = regexp.MustCompile(`(?:^|/)(?:host/(?:entries|game|leaderboards|levels|recorded-run|run|sha256)|` +
	`engine/(?:complete|field|flat|machine|saved|types|wasi))\.js$`)

// endsOf returns "a/b.js" and "b.js" for "/a/b.js".
func endsOf(urlPath string) []string {
	const maxDepth = 16
	parts := strings.Split(urlPath, "/")
	fewest := 1
	if hostScript.MatchString(urlPath) {
		fewest = 2
	}
	var ends []string
	for n := min(len(parts), maxDepth); n >= fewest; n-- {
		if end := strings.Join(parts[len(parts)-n:], "/"); IsFileName(end) {
			ends = append(ends, end)
		}
	}
	return ends
}
