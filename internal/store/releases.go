package store

import (
	"context"
	"database/sql"
	"time"
)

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
