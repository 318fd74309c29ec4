package store

import (
	"context"
	"database/sql"
)

// keptAssetTrees is how many versions of each folder of static files are stored.
const keptAssetTrees = 32

// AssetTree names one version of a folder of static files.
type AssetTree struct {
	// Folder is the same in every release, and Digest is a hash of all the files.
	Folder, Digest string
}

// Asset is a static file.
type Asset struct {
	// Name is the file's path in its tree, and Digest its content's SHA-256.
	Name, Digest string
	Content      []byte
}

// SaveAssets stores a tree's files unless they are there already, and makes it its
// folder's most recent tree. It deletes the trees beyond the [keptAssetTrees] most
// recent, with the contents that only they had.
func (s *Store) SaveAssets(ctx context.Context, tree AssetTree, files []Asset) error {
	return s.Write(ctx, func(tx *Tx) error {
		var start int64
		err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(last_start), 0) + 1 FROM asset_trees`).Scan(&start)
		if err != nil {
			return err
		}
		known, err := tx.Changes(`UPDATE asset_trees SET last_start = $3 WHERE folder = $1 AND tree = $2`, tree.Folder, tree.Digest, start)
		if err != nil || known {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT INTO asset_trees (folder, tree, last_start) VALUES ($1, $2, $3)`, tree.Folder, tree.Digest, start)
		if err != nil {
			return err
		}
		for _, file := range files {
			if err := insertAsset(tx, tree, file); err != nil {
				return err
			}
		}
		return pruneAssets(tx, tree.Folder)
	})
}

func insertAsset(tx *Tx, tree AssetTree, file Asset) error {
	if file.Content == nil {
		file.Content = []byte{} // nil would be stored as null
	}
	err := tx.exec(`INSERT INTO asset_contents (digest, content) VALUES ($1, $2) ON CONFLICT (digest) DO NOTHING`, file.Digest, file.Content)
	if err != nil {
		return err
	}
	return tx.exec(`INSERT INTO asset_files (folder, tree, name, digest) VALUES ($1, $2, $3, $4)`, tree.Folder, tree.Digest, file.Name, file.Digest)
}

func pruneAssets(tx *Tx, folder string) error {
	pruned, err := tx.Changes(`DELETE FROM asset_trees WHERE folder = $1 AND tree NOT IN
		(SELECT tree FROM asset_trees WHERE folder = $1 ORDER BY last_start DESC LIMIT $2)`, folder, keptAssetTrees)
	if err != nil || !pruned {
		return err
	}
	err = tx.exec(`DELETE FROM asset_files WHERE folder = $1 AND tree NOT IN (SELECT tree FROM asset_trees WHERE folder = $1)`, folder)
	if err != nil {
		return err
	}
	return tx.exec(`DELETE FROM asset_contents WHERE digest NOT IN (SELECT digest FROM asset_files)`)
}

// AssetDigest returns the SHA-256 of a stored tree's file, or [ErrNotFound].
func (s *Store) AssetDigest(ctx context.Context, tree AssetTree, name string) (string, error) {
	return queryValue[string](ctx, s.reader, `SELECT digest FROM asset_files WHERE folder = $1 AND tree = $2 AND name = $3`, tree.Folder, tree.Digest, name)
}

// AssetContent returns the content that has a SHA-256, or [ErrNotFound].
func (s *Store) AssetContent(ctx context.Context, digest string) ([]byte, error) {
	return queryValue[[]byte](ctx, s.reader, `SELECT content FROM asset_contents WHERE digest = $1`, digest)
}

// AssetIn returns the content of a file in the stored tree that has a digest, or nil.
func AssetIn(ctx context.Context, q Querier, tree, name string) ([]byte, error) {
	found, err := Collect(ctx, q, ScanOne[[]byte], `SELECT content FROM asset_contents WHERE digest IN
		(SELECT digest FROM asset_files WHERE (folder, tree) IN (SELECT folder, tree FROM asset_trees WHERE tree = $1) AND name = $2)`, tree, name)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// BuildIsReleased reports whether a release of Tidemark's own pages has served a build.
// That is false of the builds that were added for other games.
func (s *Store) BuildIsReleased(ctx context.Context, build string) (bool, error) {
	found, err := Collect(ctx, s.reader, ScanOne[int], `SELECT 1 FROM releases WHERE build = $1 LIMIT 1`, build)
	return len(found) > 0, err
}

// queryValue returns the one column of a query's first row, or [ErrNotFound].
func queryValue[T any](ctx context.Context, db *sql.DB, query string, args ...any) (T, error) {
	return Only(Collect(ctx, db, ScanOne[T], query, args...))
}
