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

// Release is a version of the pages that a server has served.
type Release struct {
	// Seq orders releases by when they were first served.
	Seq         int64
	Name, Build string
	Served      time.Time
	Origin
}

// AddRelease notes that a release is being served. Its build must be stored.
func (s *Store) AddRelease(ctx context.Context, name, build string, origin Origin) error {
	return s.Write(ctx, func(tx *Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO releases (seq, name, build, served, revision, committed)
			VALUES ((SELECT COALESCE(MAX(seq), 0) + 1 FROM releases), $1, $2, $3, $4, $5)
			ON CONFLICT (name) DO NOTHING`, name, build, toMillis(time.Now()), label(origin.Revision, maxLabelBytes), toMillis(origin.Committed))
		return err
	})
}

// Releases lists the releases, newest first.
func (s *Store) Releases(ctx context.Context) ([]Release, error) {
	return ServedReleases(ctx, s.reader)
}

// ServedReleases is [Store.Releases] for a transaction too.
func ServedReleases(ctx context.Context, q Querier) ([]Release, error) {
	return Collect(ctx, q, func(rows *sql.Rows, r *Release) error {
		var served, committed int64
		err := rows.Scan(&r.Seq, &r.Name, &r.Build, &served, &r.Revision, &committed)
		r.Served, r.Committed = Moment(served), Moment(committed)
		return err
	}, `SELECT seq, name, build, served, revision, committed FROM releases ORDER BY seq DESC`)
}

// ReleaseSeq returns the Seq of the release of a name, or 0 if there is none.
func ReleaseSeq(ctx context.Context, q Querier, name string) (seq int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT COALESCE(MAX(seq), 0) FROM releases WHERE name = $1`, label(name, maxLabelBytes)).Scan(&seq)
	return seq, err
}

// NewestReleaseSeq returns the highest Seq of any release, or 0 if there is none.
func NewestReleaseSeq(ctx context.Context, q Querier) (seq int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT COALESCE(MAX(seq), 0) FROM releases`).Scan(&seq)
	return seq, err
}

// BuildHistory returns when a build was stored, in milliseconds since 1970, and the Seq of
// the first release that had it. Each is 0 if there is none.
func BuildHistory(ctx context.Context, q Querier, build string) (added, firstRelease int64, err error) {
	err = q.QueryRowContext(ctx, `SELECT COALESCE((SELECT added FROM builds WHERE id = $1), 0),
		COALESCE((SELECT MIN(seq) FROM releases WHERE build = $1), 0)`, build).Scan(&added, &firstRelease)
	return added, firstRelease, err
}
