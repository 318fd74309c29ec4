package problem

import (
	"context"
	"database/sql"
	"path"
	"regexp"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// An alias is a further fingerprint that leads to a problem. Several problems may have the
// same one, where an earlier grouping split a cause.

func addAlias(ctx context.Context, tx *store.Tx, problem int64, c Cause) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO problem_aliases (fingerprint, problem) VALUES ($1, $2) ON CONFLICT (fingerprint, problem) DO NOTHING`,
		c.fingerprint(), problem)
	return err
}

// knownProblem returns the stored problem of a script error or a load failure, or 0. That is
// the one that the first release gave it, or else the newest with its cause, or else the
// one that it had before it was mapped or its code moved.
func knownProblem(ctx context.Context, tx *store.Tx, recording int64, f *fault) (int64, error) {
	if id, err := legacyProblem(ctx, tx, recording, f); id != 0 || err != nil || f.foreign {
		return id, err
	}
	ids, err := store.Collect(ctx, tx, store.ScanOne[int64], `SELECT id FROM problems WHERE fingerprint = $1
		UNION SELECT problem FROM problem_aliases WHERE fingerprint = $1 ORDER BY 1 DESC LIMIT 1`, f.cause.fingerprint())
	if len(ids) > 0 || err != nil {
		return store.Only(ids, err)
	}
	if f.isMapped() {
		return unmappedProblem(ctx, tx, f)
	}
	return movedProblem(ctx, tx, f)
}

// movedProblem returns the problem that has the fault's title and its function's or file's
// name, at a location that is gone from the release that threw. Only for the scripts that
// Tidemark serves is that known; in others, the same function in two files is two causes.
func movedProblem(ctx context.Context, tx *store.Tx, f *fault) (int64, error) {
	function, file := grouping.SplitLocation(f.cause.Location)
	if served, err := store.AssetIn(ctx, tx, f.folder, file); !hasFunction(served, function) {
		return 0, err
	}
	sameTitle, err := store.Collect(ctx, tx, func(rows *sql.Rows, p *Problem) error { return rows.Scan(&p.ID, &p.Location) },
		`SELECT id, place FROM problems WHERE kind = 'script' AND title IN ($1, $2) AND environment = $3 ORDER BY id DESC`,
		f.cause.Title, f.legacy.Title, f.cause.EnvironmentName())
	if err != nil {
		return 0, err
	}
	for _, p := range sameTitle {
		oldFunction, oldFile := grouping.SplitLocation(p.Location)
		related := function != "" && function == oldFunction || path.Base(file) == path.Base(oldFile)
		// A file with no folder in its name is another page's.
		if !related || oldFile != file && path.Dir(oldFile) == "." {
			continue
		}
		source, err := store.AssetIn(ctx, tx, f.folder, oldFile)
		if err != nil {
			return 0, err
		} else if hasFunction(source, oldFunction) {
			continue
		}
		if _, err := tx.ExecContext(ctx, `UPDATE problems SET place = $2 WHERE id = $1`, p.ID, f.cause.Location); err != nil {
			return 0, err
		}
		return p.ID, addAlias(ctx, tx, p.ID, f.cause)
	}
	return 0, nil
}

// hasFunction reports whether a script, which is nil if there is none, has a name as a whole word.
func hasFunction(script []byte, name string) bool {
	return script != nil && (name == "" || regexp.MustCompile(`(?:^|[^\w$])`+regexp.QuoteMeta(name)+`[^\w$]`).Match(script))
}
