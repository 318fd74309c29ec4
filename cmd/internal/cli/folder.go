package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/httpapi/buildapi"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A folder is the files of a game's page on disk. No link leads out of it.
type folder struct {
	root     *os.Root
	manifest store.Manifest
	bytes    int64
	// mapped counts the scripts that have a usable source map.
	mapped   int
	warnings []string
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

// realPath returns the absolute path of a file, through any links.
func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	absolute, _ := filepath.Abs(path) // with no working folder, no relative path has opened
	return absolute
}

// readFolder lists a folder without what is never deployed: hidden files, node_modules, and the
// leftOut paths. Any of those may be a SQLite database, so its -wal and other files are left out too.
func readFolder(dir string, leftOut ...string) (*folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{root: root, manifest: store.Manifest{}}
	top := realPath(dir)
	err = f.addAll(".", func(name string) bool {
		return path.Base(name) == "node_modules" || slices.ContainsFunc(leftOut, func(unwanted string) bool {
			suffix, found := strings.CutPrefix(filepath.Join(top, name), realPath(unwanted))
			return found && slices.Contains([]string{"", "-wal", "-shm", "-reserve", "-journal"}, suffix)
		})
	})
	if err == nil {
		err = f.checkMaps()
	}
	if err != nil {
		root.Close()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return f, nil
}

func (f *folder) addAll(under string, isUnwanted func(name string) bool) error {
	return fs.WalkDir(f.root.FS(), under, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		switch unwanted := isHidden(entry.Name()) || isUnwanted(name); {
		case unwanted && entry.IsDir():
			return fs.SkipDir
		case unwanted || entry.IsDir():
			return nil
		}
		size, err := f.add(name)
		f.bytes += size
		if len(f.manifest) > store.MaxFiles || f.bytes > store.MaxFileSetBytes {
			return store.ErrFileSetTooLarge
		}
		return err
	})
}

// inNodeModules finds the folder of a file that a page loads straight from node_modules.
var inNodeModules = regexp.MustCompile(`\bnode_modules/[\w@./-]*/`)

// readGameFolder is [readFolder] for a page game, which keeps the parts of node_modules that its pages name.
func readGameFolder(dir string, leftOut ...string) (*folder, error) {
	f, err := readFolder(dir, leftOut...)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Collect(maps.Keys(f.manifest)) {
		if !page.IsHTML(name) {
			continue
		}
		content, err := f.read(name)
		for _, named := range inNodeModules.FindAll(content, -1) {
			if under := path.Clean(string(named)); err == nil && fs.ValidPath(under) && isFolder(filepath.Join(dir, under)) {
				err = f.addAll(under, func(name string) bool { return f.manifest[name] != "" })
			}
		}
		if err != nil {
			f.root.Close()
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
	}
	return f, nil
}

func (f *folder) add(name string) (size int64, _ error) {
	switch info, err := f.root.Stat(name); {
	case err != nil || !info.Mode().IsRegular():
		f.warnings = append(f.warnings, name+" is left out: it is not a file, or a link to one within the folder")
		return 0, nil //nolint:nilerr // it is now a warning
	case info.Size() > store.MaxFileBytes:
		return 0, fmt.Errorf("%s: %w", name, buildapi.ErrFileTooLarge)
	}
	content, err := f.root.ReadFile(name)
	f.manifest[name] = store.FileDigest(content)
	return int64(len(content)), err
}

func (f *folder) read(name string) ([]byte, error) {
	if _, listed := f.manifest[name]; !listed {
		return nil, fs.ErrNotExist
	}
	return f.root.ReadFile(name)
}

// checkMaps loads each script's map as the server will, so that a bad one is known now.
func (f *folder) checkMaps() error {
	var scripts []string
	for name := range f.manifest {
		if name = strings.TrimSuffix(name, ".map"); sourcemaps.IsScript(name) {
			scripts = append(scripts, name)
		}
	}
	slices.Sort(scripts)
	for _, name := range slices.Compact(scripts) {
		switch script, err := sourcemaps.Load(name, f.read); {
		case errors.Is(err, sourcemaps.ErrBadMap):
			f.warnings = append(f.warnings, err.Error())
		case err != nil:
			return err
		case script != nil:
			f.mapped++
		case f.manifest[name+".map"] != "":
			f.warnings = append(f.warnings, name+".map is empty")
		}
	}
	return nil
}

// checkDrawingModule warns of one that the viewer will not find.
func (f *folder) checkDrawingModule() {
	if f.manifest[store.DrawingModule] != "" {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(f.manifest)) {
		if strings.EqualFold(path.Base(name), store.DrawingModule) {
			f.warnings = append(f.warnings, name+" will not draw the game: a drawing module must be "+store.DrawingModule+", at the top of the folder")
		}
	}
}

// files returns the folder's files. Reading one that has changed since is an error.
func (f *folder) files() page.Files {
	names := map[string]string{}
	for name, digest := range f.manifest {
		names[digest] = name
	}
	return page.Files{Digests: f.manifest, Content: func(_ context.Context, digest string) ([]byte, error) {
		content, err := f.read(names[digest])
		if err == nil && store.FileDigest(content) != digest {
			err = fmt.Errorf("%s: it changed while it was being read; run this once the bundler has finished", names[digest])
		}
		return content, err
	}}
}
