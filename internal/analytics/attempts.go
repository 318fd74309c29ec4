package analytics

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// An Attempt is one counted game, as the ledger has it.
type Attempt struct {
	// Recording is its [store.Summary.Seq], and Player a [PlayerHash].
	Recording, Player int64
	Level, Revision   string
	Received          time.Time
	// Playing says that it has not ended and has had a line lately.
	Won, Playing, Unchecked bool
}

// EachAttempt visits, oldest first, the games that some players began in production from one moment to before another.
// Players is as in a [Selection]. The visit must make no query.
func (a *Analytics) EachAttempt(ctx context.Context, game, players string, from, to time.Time, visit func(Attempt)) error {
	reader, selection := a.store.Reader(), Selection{Players: players}
	chosen := map[int64]*series{}
	var ids []int64
	if _, err := store.Collect(ctx, reader, func(rows *sql.Rows, s *series) error {
		err := rows.Scan(&s.id, &s.level, &s.revision, &s.build, &s.bot)
		s.splitBuild()
		if selection.hasPlayer(s.bot) && selection.hasEnvironment(s.environment) {
			chosen[s.id], ids = new(*s), append(ids, s.id)
		}
		return err
	}, `SELECT id, level, revision, build, bot FROM analytics_series WHERE game = $1`, game); err != nil {
		return err
	}
	rows, err := reader.QueryContext(ctx, `SELECT `+entryColumns+` FROM analytics_games WHERE series IN `+store.InList(ids)+`
		AND received >= $1 AND received < $2 AND player + 0 >= 0 ORDER BY received, recording`, from.UnixMilli(), to.UnixMilli())
	if err != nil {
		return err
	}
	defer rows.Close()
	idleSince := time.Now().Add(-IdleTime).UnixMilli()
	for rows.Next() {
		var e entry
		if err := scanEntry(rows, &e); err != nil {
			return err
		}
		s := chosen[e.series]
		visit(Attempt{Recording: e.recording, Player: e.player, Level: s.level, Revision: s.revision, Received: time.UnixMilli(e.received),
			Won: e.state == won, Playing: e.active > idleSince, Unchecked: strings.HasSuffix(s.build, uncheckedMark)})
	}
	return rows.Err()
}
