package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"github.com/tidemark-replay/tidemark/replay"
)

// Origin is the commit that something was built from. It is zero where that is
// not known.
type Origin struct {
	Revision  string
	Committed time.Time
}

// Build is a stored engine module, or the manifest of a page build.
type Build struct {
	// ID is the module's SHA-256.
	ID    string
	Added time.Time
	Origin
	Bytes int64
	// Games names the module's games.
	Games []string
	// Page says that it is a page build.
	Page bool
}

// AddBuild stores a module unless it is there already, and reports whether it was
// new. The recordings that were waiting for it are queued.
func (s *Store) AddBuild(ctx context.Context, module []byte, games []string, origin Origin) (added bool, err error) {
	b := Build{ID: replay.BuildID(module), Origin: origin, Bytes: int64(len(module)), Games: games}
	if known, err := Collect(ctx, s.reader, ScanOne[int64], `SELECT size FROM builds WHERE id = $1`, b.ID); err != nil || len(known) > 0 {
		return false, err
	}
	err = s.Write(ctx, func(tx *Tx) error {
		added, err = s.insertBuild(ctx, tx, &b, module)
		return err
	})
	return added, err
}

// AddPageBuild is [Store.AddBuild] for a page build's manifest, which lists some files. It changes
// nothing if it returns [MissingContents] or [ErrFileSetTooLarge].
func (s *Store) AddPageBuild(ctx context.Context, manifest []byte, game string, files Manifest, origin Origin) (added bool, err error) {
	b := Build{ID: replay.BuildID(manifest), Origin: origin, Games: []string{game}, Page: true}
	err = s.Write(ctx, func(tx *Tx) error {
		if b.Bytes, err = checkContents(ctx, tx, files); err != nil {
			return err
		}
		if added, err = s.insertBuild(ctx, tx, &b, manifest); !added || err != nil {
			return err
		}
		return writeManifest(tx, FileSet{Build: b.ID}, nil, files)
	})
	return added, err
}

func (s *Store) insertBuild(ctx context.Context, tx *Tx, b *Build, module []byte) (added bool, _ error) {
	names, err := json.Marshal(b.Games)
	if err != nil {
		return false, err
	}
	added, err = tx.Changes(`INSERT INTO builds (id, added, revision, committed, size, games, module, page)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (id) DO NOTHING`,
		b.ID, toMillis(time.Now()), label(b.Revision, maxLabelBytes), toMillis(b.Committed), b.Bytes, names, module, OneIf(b.Page))
	if !added || err != nil {
		return false, err
	}
	return true, s.enqueueWhere(ctx, tx, PriorityBulk, `verdict <> 'verified' AND build = $4`, nameBytes(b.ID))
}

// PageManifest returns a page build's manifest, or [ErrNotFound].
func (s *Store) PageManifest(ctx context.Context, build string) ([]byte, error) {
	return queryValue[[]byte](ctx, s.reader, `SELECT module FROM builds WHERE id = $1 AND page = 1`, label(build, maxLabelBytes))
}

// Builds lists the stored builds, newest first.
func (s *Store) Builds(ctx context.Context) ([]Build, error) {
	return Collect(ctx, s.reader, func(rows *sql.Rows, b *Build) error {
		var added, committed int64
		var games []byte
		if err := rows.Scan(&b.ID, &added, &b.Revision, &committed, &b.Bytes, &games, &b.Page); err != nil {
			return err
		}
		b.Added, b.Committed = Moment(added), Moment(committed)
		return json.Unmarshal(games, &b.Games)
	}, `SELECT id, added, revision, committed, size, games, page FROM builds ORDER BY added DESC, id`)
}

// Module returns a build's module, or nil if it is not stored.
func (s *Store) Module(ctx context.Context, build string) ([]byte, error) {
	modules, err := Collect(ctx, s.reader, ScanOne[[]byte], `SELECT module FROM builds WHERE id = $1`, label(build, maxLabelBytes))
	if len(modules) == 0 {
		return nil, err
	}
	return modules[0], nil
}

// SaveDescription stores a build's description of its games, unless it has that already.
func (s *Store) SaveDescription(ctx context.Context, build string, encoded []byte) error {
	if stored, err := s.Description(ctx, build); err != nil || bytes.Equal(stored, encoded) {
		return err
	}
	return s.submit(ctx, func(tx *Tx) error {
		return tx.exec(`INSERT INTO build_descriptions (build, encoded) VALUES ($1, $2)
			ON CONFLICT (build) DO UPDATE SET encoded = excluded.encoded`, build, encoded)
	})
}

// Description returns a build's description, or nil if none is stored.
func (s *Store) Description(ctx context.Context, build string) ([]byte, error) {
	found, err := Collect(ctx, s.reader, ScanOne[[]byte], `SELECT encoded FROM build_descriptions WHERE build = $1`, label(build, maxLabelBytes))
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}
