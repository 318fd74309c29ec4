package problem

import (
	"context"
	"database/sql"
	"encoding/json"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// The first release's problems are never merged, split or renumbered. Each keeps the errors
// that it had, and gains aliases for the causes that those have today.

// noRecordingLeft is the last_released of a problem whose recordings had all been deleted.
const noRecordingLeft = -1

// legacyProblem returns the problem that the first release stored for a fault, or 0. A
// new error with a cause that the problem never had, such as another HTTP status, gets 0.
func legacyProblem(ctx context.Context, tx *store.Tx, recording int64, f *fault) (int64, error) {
	var id, lastReleased, aliases int64
	err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(id), 0), COALESCE(MAX(last_released), 0),
		(SELECT COUNT(*) FROM problem_aliases WHERE fingerprint = $2 AND problem IN (SELECT id FROM problems WHERE fingerprint = $1))
		FROM problems WHERE fingerprint = $1`, f.legacy.fingerprint(), f.cause.fingerprint()).Scan(&id, &lastReleased, &aliases)
	switch {
	case err != nil:
		return 0, err
	case recording <= lastReleased && f.foreign:
		return id, nil
	case recording <= lastReleased:
		return id, addAlias(ctx, tx, id, f.cause)
	case !f.foreign && (aliases > 0 || lastReleased == noRecordingLeft):
		return id, nil
	}
	return 0, nil
}

const notRegrouped = `problems WHERE regrouped = 0`

// regroupInSteps regroups in writes that are short enough for uploads to wait behind.
func regroupInSteps(ctx context.Context, s *store.Store) error {
	for {
		left, err := store.Collect(ctx, s.Reader(), store.ScanOne[int], `SELECT 1 FROM `+notRegrouped+` LIMIT 1`)
		if len(left) == 0 {
			return err
		}
		if err := s.Write(ctx, func(tx *store.Tx) error { return regroup(ctx, tx, 4) }); err != nil {
			return err
		}
	}
}

// regroup gives aliases to up to most of the first release's problems that lack them.
func regroup(ctx context.Context, tx *store.Tx, most int) error {
	problems, err := store.Collect(ctx, tx, scanProblem, `SELECT `+problemColumns+` FROM `+notRegrouped+` ORDER BY id LIMIT $1`, most)
	for i := 0; i < len(problems) && err == nil; i++ {
		err = regroupProblem(ctx, tx, &problems[i])
	}
	return err
}

func regroupProblem(ctx context.Context, tx *store.Tx, p *Problem) error {
	if p.Kind == Script || p.Kind == Load {
		causes, err := causesToday(ctx, tx, p)
		if err != nil {
			return err
		}
		for cause := range causes {
			if err := addAlias(ctx, tx, p.ID, cause); err != nil {
				return err
			}
		}
	}
	_, err := tx.ExecContext(ctx, `UPDATE problems SET regrouped = 1,
		last_released = COALESCE((SELECT MAX(recording) FROM occurrences WHERE problem = $1), $2) WHERE id = $1`, p.ID, noRecordingLeft)
	return err
}

// causesToday returns the causes of a problem's newest errors, or that of its title and
// location if it has none left. The older errors add theirs as they are filed again.
func causesToday(ctx context.Context, tx *store.Tx, p *Problem) (map[Cause]bool, error) {
	const examples = 100
	told, err := store.Collect(ctx, tx, func(rows *sql.Rows, e *Evidence) error {
		var encoded []byte
		if err := rows.Scan(&encoded); err != nil {
			return err
		}
		return json.Unmarshal(encoded, e)
	}, `SELECT evidence FROM occurrences WHERE problem = $1 AND source = 'client' ORDER BY seen DESC, recording DESC LIMIT $2`, p.ID, examples)
	causes := map[Cause]bool{}
	for _, e := range told {
		if f := faultOf("", replay.ClientError{Kind: string(p.Kind), Message: e.Sentence, Stack: e.Stack}); !f.foreign {
			causes[f.cause] = true
		}
	}
	if len(told) == 0 && p.Kind == Load {
		causes[causeOfGroup(Load, grouping.Load(p.Title))] = true
	} else if len(told) == 0 {
		causes[causeOfGroup(Script, grouping.Summary(p.Title, p.Location))] = true
	}
	return causes, err
}
