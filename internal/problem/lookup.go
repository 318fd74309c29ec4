package problem

import (
	"context"
	"database/sql"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// problemFor returns the problem of a cause, and gives it the cause's title if that is
// worded anew. It starts one if there is room, and otherwise returns the overflow.
func problemFor(ctx context.Context, tx *store.Tx, cause Cause, source Source, client store.Client) (id int64, err error) {
	var title string
	err = tx.QueryRowContext(ctx, `SELECT id, title FROM problems WHERE fingerprint = $1`, cause.fingerprint()).Scan(&id, &title)
	if err == nil && title != cause.Title {
		_, err = tx.ExecContext(ctx, `UPDATE problems SET title = $1 WHERE id = $2`, cause.Title, id)
	}
	if !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	// Production has one allowance, and all other environments share another.
	room, err := client.MayTakeRow(ctx, tx, MaxOpen, `problems WHERE status = 'open' AND source = $1 AND (environment = 'production') = ($2 = '')`,
		string(source), cause.Environment)
	switch {
	case err != nil:
		return 0, err
	case cause.Kind != Overflow && !room:
		return problemFor(ctx, tx, overflow.in(cause.Environment), "", store.Unlimited)
	}
	return insertProblem(ctx, tx, cause.fingerprint(), cause, source, client)
}

func insertProblem(ctx context.Context, tx *store.Tx, fingerprint string, c Cause, source Source, client store.Client) (id int64, err error) {
	err = tx.QueryRowContext(ctx, `INSERT INTO problems (fingerprint, kind, game, title, place, source, client, environment, regrouped)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, 1) RETURNING id`,
		fingerprint, string(c.Kind), c.Game, c.Title, c.Location, string(source), int64(client), c.EnvironmentName()).Scan(&id)
	return id, err
}

// dropIfUnused deletes a problem that has no recording left and that nobody has
// acted on, since its title may be all that remains of a deleted player's data.
func dropIfUnused(ctx context.Context, tx *store.Tx, id int64) error {
	dropped, err := tx.Changes(`DELETE FROM problems WHERE id = $1 AND recordings = 0 AND changed = 0`, id)
	if dropped {
		_, err = tx.ExecContext(ctx, `DELETE FROM webhook_outbox WHERE problem = $1`, id)
	}
	return err
}
