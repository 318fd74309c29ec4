package problem

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// An occurrence is a problem in one recording. However often the problem shows
// there, and whatever tells of it, it counts once.
type occurrence struct {
	problem int64
	source  Source
	// evidence and counted are JSON, of an [Evidence] and of [counts].
	evidence, counted string
	// provisional says that a rerun may yet replace it, so nobody is told of it for now.
	provisional bool
}

func encode(value any) string {
	text, _ := json.Marshal(value) // only strings and whole numbers
	return string(text)
}

func indexOf(list []occurrence, problem int64) int {
	return slices.IndexFunc(list, func(o occurrence) bool { return o.problem == problem })
}

func occurrencesOf(ctx context.Context, tx *store.Tx, seq int64) ([]occurrence, error) {
	return store.Collect(ctx, tx, func(rows *sql.Rows, o *occurrence) error {
		return rows.Scan(&o.problem, &o.source, &o.evidence, &o.counted)
	}, `SELECT problem, source, evidence, counted FROM occurrences WHERE recording = $1`, seq)
}

// reconcile makes a recording's occurrences those found, those of its joined reports and those
// that watches have found. Of several for one problem, the first stands. It writes only what has
// changed, so a rerun that finds the same again counts nothing and reopens nothing.
func reconcile(ctx context.Context, tx *store.Tx, recording *store.Summary, found []occurrence) error {
	stored, err := occurrencesOf(ctx, tx, recording.Seq)
	if err != nil {
		return err
	}
	joined, err := joinedReports(ctx, tx, recording.Seq)
	if err != nil {
		return err
	}
	watched := slices.DeleteFunc(slices.Clone(stored), func(o occurrence) bool { return o.source != FromWatch })
	return replaceOccurrences(ctx, tx, recording, stored, slices.Concat(found, watched, joined))
}

func replaceOccurrences(ctx context.Context, tx *store.Tx, recording *store.Summary, stored, wanted []occurrence) (err error) {
	for i, o := range wanted {
		switch was := indexOf(stored, o.problem); {
		case indexOf(wanted, o.problem) < i:
		case was < 0:
			err = o.add(ctx, tx, recording)
		default:
			err = o.update(ctx, tx, recording, stored[was])
		}
		if err != nil {
			return err
		}
	}
	for i := 0; i < len(stored) && err == nil; i++ {
		if indexOf(wanted, stored[i].problem) < 0 {
			err = stored[i].remove(ctx, tx, recording.Seq)
		}
	}
	return err
}

func (o occurrence) add(ctx context.Context, tx *store.Tx, recording *store.Summary) error {
	played, err := versionOf(ctx, tx, recording)
	if err != nil {
		return err
	}
	counted := countsOf(recording)
	counted.Unannounced = o.provisional
	if err := counted.limitLabels(ctx, tx, o.problem, played); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO occurrences (recording, problem, seen, source, evidence, counted)
		VALUES ($1, $2, $3, $4, $5, $6)`,
		recording.Seq, o.problem, recording.Received.UnixMilli(), string(o.source), o.evidence, encode(counted)); err != nil {
		return err
	}
	if err := counted.apply(ctx, tx, o.problem, +1); err != nil || counted.Demo || o.provisional {
		return err
	}
	return o.announce(ctx, tx, played)
}

// announce tells of a problem that is new, and reopens one that has come back.
func (o occurrence) announce(ctx context.Context, tx *store.Tx, played version) error {
	if first, err := tx.Changes(`UPDATE problems SET announced = 1 WHERE id = $1 AND announced = 0`, o.problem); err != nil {
		return err
	} else if first {
		if err := announce(ctx, tx, o.problem, news.NewProblem); err != nil {
			return err
		}
	}
	return played.has(ctx, tx, o.problem)
}

// update replaces a stored occurrence of the same problem. One that was filed before the
// first rerun named the game's default level is counted again under that name.
func (o occurrence) update(ctx context.Context, tx *store.Tx, recording *store.Summary, stored occurrence) error {
	var counted counts
	if err := json.Unmarshal([]byte(stored.counted), &counted); err != nil {
		return err
	}
	if counted.Labels[ByLevel] == "" && recording.Level != "" {
		if err := counted.relabel(ctx, tx, o.problem, ByLevel, countsOf(recording).Labels[ByLevel]); err != nil {
			return err
		}
	}
	if counted.Unannounced && !o.provisional && !counted.Demo {
		played, err := versionOf(ctx, tx, recording)
		if err == nil {
			err = o.announce(ctx, tx, played)
		}
		if err != nil {
			return err
		}
		counted.Unannounced = false
	}
	o.counted = encode(counted)
	if o.source == stored.source && o.evidence == stored.evidence && o.counted == stored.counted {
		return nil
	}
	_, err := tx.ExecContext(ctx, `UPDATE occurrences SET source = $1, evidence = $2, counted = $3 WHERE recording = $4 AND problem = $5`,
		string(o.source), o.evidence, o.counted, recording.Seq, o.problem)
	return err
}

func (o occurrence) remove(ctx context.Context, tx *store.Tx, seq int64) error {
	var counted counts
	if err := json.Unmarshal([]byte(o.counted), &counted); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM occurrences WHERE recording = $1 AND problem = $2`, seq, o.problem); err != nil {
		return err
	}
	if err := counted.apply(ctx, tx, o.problem, -1); err != nil {
		return err
	}
	return dropIfUnused(ctx, tx, o.problem)
}
