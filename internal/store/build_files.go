package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The limits of a file set.
const (
	MaxFileBytes    = 32 << 20
	MaxFileSetBytes = 512 << 20
	MaxFiles        = 10_000
)

// ErrFileSetTooLarge refuses files that would take a set past its limits.
var ErrFileSetTooLarge = fmt.Errorf("a build may have at most %d files and %d MB for one release", MaxFiles, MaxFileSetBytes>>20)

// FileSet names the files that were deployed with a build.
type FileSet struct {
	// Release is empty for the set that serves every release without one of its own.
	Build, Release string
	// Version goes up whenever the files change. It is 0 if there is no such set.
	Version int64
}

// Manifest gives each file's digest by its path, which has forward slashes.
type Manifest map[string]string

// FileDigest returns a content's SHA-256 in hexadecimal.
func FileDigest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// MissingContents lists the digests of a manifest that [Store.AddFileContent] has yet to be given.
type MissingContents []string

func (m MissingContents) Error() string {
	return fmt.Sprintf("the contents of %d of the files are not stored", len(m))
}

// ChangedFiles lists the paths of a manifest that its set has with other contents.
type ChangedFiles []string

func (c ChangedFiles) Error() string {
	const shown = 3
	names := strings.Join(c[:min(len(c), shown)], ", ")
	if len(c) > shown {
		names += fmt.Sprintf(" and %d more", len(c)-shown)
	}
	return "the build already has other contents for " + names
}

// AddFileContent stores a content unless it is there already.
func (s *Store) AddFileContent(ctx context.Context, content []byte) error {
	if err := s.checkRoom(ctx, len(content)); err != nil {
		return err
	}
	if content == nil {
		content = []byte{} // nil would be stored as null
	}
	digest := FileDigest(content)
	return s.submit(ctx, func(tx *Tx) error {
		return tx.exec(`INSERT INTO file_contents (digest, size, content) VALUES ($1, $2, $3) ON CONFLICT (digest) DO NOTHING`, digest, len(content), content)
	})
}

// AddFiles adds files to the set of a build and a release, or with replace makes them the
// whole set. It changes nothing if it returns [ErrNotFound] for the build, [ChangedFiles],
// [MissingContents] or [ErrFileSetTooLarge].
func (s *Store) AddFiles(ctx context.Context, build, release string, files Manifest, replace bool) (changed bool, err error) {
	if _, err := queryValue[int64](ctx, s.reader, `SELECT size FROM builds WHERE id = $1`, label(build, maxLabelBytes)); err != nil {
		return false, err
	}
	set := FileSet{Build: build, Release: label(release, maxLabelBytes)}
	err = s.Write(ctx, func(tx *Tx) error {
		stored, err := readManifest(ctx, tx, set)
		if err != nil {
			return err
		}
		wanted := files
		if !replace {
			if wanted, err = stored.with(files); err != nil {
				return err
			}
		}
		if changed = !maps.Equal(stored, wanted); !changed {
			return nil
		}
		if _, err := checkContents(ctx, tx, wanted); err != nil {
			return err
		}
		return writeManifest(tx, set, stored, wanted)
	})
	return changed, err
}

func readManifest(ctx context.Context, q Querier, set FileSet) (Manifest, error) {
	rows, err := Collect(ctx, q, func(rows *sql.Rows, row *[2]string) error { return rows.Scan(&row[0], &row[1]) },
		`SELECT name, digest FROM build_files WHERE build = $1 AND release = $2`, set.Build, set.Release)
	files := Manifest{}
	for _, row := range rows {
		files[row[0]] = row[1]
	}
	return files, err
}

// with returns the files of both manifests, or [ChangedFiles].
func (m Manifest) with(more Manifest) (Manifest, error) {
	var changed ChangedFiles
	both := maps.Clone(m)
	for name, digest := range more {
		if old, found := m[name]; found && old != digest {
			changed = append(changed, name)
		}
		both[name] = digest
	}
	if changed != nil {
		slices.Sort(changed)
		return nil, changed
	}
	return both, nil
}

// checkContents returns the size of a manifest's contents, if all are stored and within the limits.
func checkContents(ctx context.Context, tx *Tx, files Manifest) (total int64, _ error) {
	type content struct {
		digest string
		size   int64
	}
	missing := map[string]bool{}
	for _, digest := range files {
		missing[digest] = true
	}
	for digests := range slices.Chunk(slices.Collect(maps.Keys(missing)), 500) {
		c := &conditions{}
		c.addIn("digest", digests)
		stored, err := Collect(ctx, tx, func(rows *sql.Rows, row *content) error { return rows.Scan(&row.digest, &row.size) },
			`SELECT digest, size FROM file_contents`+c.where(), c.args...)
		if err != nil {
			return 0, err
		}
		for _, row := range stored {
			delete(missing, row.digest)
			total += row.size
		}
	}
	switch {
	case len(files) > MaxFiles || total > MaxFileSetBytes:
		return 0, ErrFileSetTooLarge
	case len(missing) > 0:
		return 0, MissingContents(slices.Sorted(maps.Keys(missing)))
	}
	return total, nil
}

// writeManifest changes a set's rows, and deletes the contents that only the old ones had.
func writeManifest(tx *Tx, set FileSet, old, files Manifest) error {
	if err := tx.exec(`DELETE FROM build_files WHERE build = $1 AND release = $2`, set.Build, set.Release); err != nil {
		return err
	}
	for name, digest := range files {
		if err := tx.exec(`INSERT INTO build_files (build, release, name, digest) VALUES ($1, $2, $3, $4)`, set.Build, set.Release, name, digest); err != nil {
			return err
		}
	}
	for name, digest := range old {
		if files[name] == digest {
			continue
		}
		if err := tx.exec(`DELETE FROM file_contents WHERE digest = $1 AND NOT EXISTS (SELECT 1 FROM build_files WHERE digest = $1)`, digest); err != nil {
			return err
		}
	}
	return tx.exec(`INSERT INTO file_sets (build, release, version) VALUES ($1, $2, 1)
		ON CONFLICT (build, release) DO UPDATE SET version = file_sets.version + 1`, set.Build, set.Release)
}

// FileSetOf returns the set that has the files of a recording's page.
func FileSetOf(ctx context.Context, q Querier, r *Summary) (FileSet, error) {
	sets, err := Collect(ctx, q, func(rows *sql.Rows, set *FileSet) error { return rows.Scan(&set.Build, &set.Release, &set.Version) },
		`SELECT build, release, version FROM file_sets WHERE build = $1 AND release IN ($2, '') ORDER BY release DESC LIMIT 1`, r.Build, r.Release)
	if len(sets) == 0 {
		return FileSet{}, err
	}
	return sets[0], nil
}

// FilesAmong returns those of some paths that a set has, in no order.
func (s *Store) FilesAmong(ctx context.Context, set FileSet, names []string) ([]string, error) {
	c := &conditions{}
	c.add("build = ? AND release = ?", set.Build, set.Release)
	c.addIn("name", names)
	return Collect(ctx, s.reader, ScanOne[string], `SELECT name FROM build_files`+c.where(), c.args...)
}

// Manifest returns a set's files.
func (s *Store) Manifest(ctx context.Context, set FileSet) (Manifest, error) {
	return readManifest(ctx, s.reader, set)
}

// FileContent returns the content that has a digest, or [ErrNotFound].
func (s *Store) FileContent(ctx context.Context, digest string) ([]byte, error) {
	return queryValue[[]byte](ctx, s.reader, `SELECT content FROM file_contents WHERE digest = $1`, label(digest, maxLabelBytes))
}

// File returns the content of a set's file, or [ErrNotFound].
func (s *Store) File(ctx context.Context, set FileSet, name string) ([]byte, error) {
	return queryValue[[]byte](ctx, s.reader, `SELECT content FROM file_contents WHERE digest IN
		(SELECT digest FROM build_files WHERE build = $1 AND release = $2 AND name = $3)`, set.Build, set.Release, name)
}
