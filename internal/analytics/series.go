package analytics

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/design/bot"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// Devices lists the device classes.
var Devices = []string{"phone", "tablet", "desktop", "unknown"}

// otherBot stands for every bot that is not one of ours.
const otherBot = "other"

func deviceClass(claim string) string {
	if slices.Contains(Devices, claim) {
		return claim
	}
	return "unknown"
}

func botClass(claim string) string {
	if claim == "" || slices.Contains(bot.Names(), claim) {
		return claim
	}
	return otherBot
}

// OtherLevels is the revision that stands for all the levels past [MaxCustomLevels].
const OtherLevels = "other"

// seriesName tells series apart. No part of it is a client's free choice but the
// level and the environment, of which there are only so many.
type seriesName struct {
	game, level, revision string
	build, device, bot    string
	// environment is empty for production.
	environment string
	custom      bool
	// unchecked says that its games are counted by their own word.
	unchecked bool
}

// These follow the build's name in the column "build", since the table's unique key cannot gain
// a column without the table being made anew. An environment's name has neither.
const (
	environmentMark = "@"
	uncheckedMark   = " unchecked"
)

func (n seriesName) buildColumn() string {
	column := n.build
	if n.environment != "" {
		column += environmentMark + n.environment
	}
	if n.unchecked {
		column += uncheckedMark
	}
	return column
}

// splitBuild undoes [seriesName.buildColumn], once the column has been read into build.
func (n *seriesName) splitBuild() {
	n.build, n.unchecked = strings.CutSuffix(n.build, uncheckedMark)
	n.build, n.environment, _ = strings.Cut(n.build, environmentMark)
}

// unlessProduction returns an environment's name, or "" for production.
func unlessProduction(environment string) string {
	if environment == store.Production {
		return ""
	}
	return environment
}

func (n seriesName) asOtherLevels() seriesName {
	n.level, n.revision, n.custom = "", OtherLevels, true
	return n
}

// findSeries returns the id of a series, which it adds if need be. An edited level takes one
// of its game's slots, of which the client has a share. A published one takes none.
func (a *Analytics) findSeries(ctx context.Context, tx *store.Tx, n seriesName, client store.Client) (id int64, err error) {
	args := []any{n.game, n.level, n.revision, n.buildColumn(), n.device, n.bot}
	err = tx.QueryRowContext(ctx, `SELECT id FROM analytics_series
		WHERE game = $1 AND level = $2 AND revision = $3 AND build = $4 AND device = $5 AND bot = $6`, args...).Scan(&id)
	if !errors.Is(err, sql.ErrNoRows) {
		return id, err
	}
	if n.custom && n.revision != OtherLevels {
		published, err := levels.WasPublished(ctx, tx, n.game, n.level, n.revision)
		if err != nil {
			return 0, err
		}
		n.custom = !published
	}
	if n.custom && n.revision != OtherLevels {
		var taken, own, known int
		if err := tx.QueryRowContext(ctx, `SELECT COUNT(*), COUNT(*) FILTER (WHERE own > 0), COUNT(*) FILTER (WHERE level = $2 AND revision = $3)
			FROM (SELECT level, revision, COUNT(*) FILTER (WHERE client = $5) AS own FROM analytics_series
				WHERE game = $1 AND custom = 1 AND revision <> $4 GROUP BY level, revision) AS levels`,
			n.game, n.level, n.revision, OtherLevels, int64(client)).Scan(&taken, &own, &known); err != nil {
			return 0, err
		}
		if known == 0 && !client.MayTake(a.limits.customLevels, taken, own) {
			return a.findSeries(ctx, tx, n.asOtherLevels(), client)
		}
	}
	err = tx.QueryRowContext(ctx, `INSERT INTO analytics_series (game, level, revision, build, device, bot, custom, client)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`, append(args, store.OneIf(n.custom), int64(client))...).Scan(&id)
	return id, err
}

// saveLayout stores the stage of a series' level, unless it has one. [OtherLevels] share a
// series and not a stage, so they get none.
func saveLayout(ctx context.Context, tx *store.Tx, series int64, layout *turntable.Layout) error {
	var lacking bool
	err := tx.QueryRowContext(ctx, `SELECT stage IS NULL AND revision <> $2 FROM analytics_series WHERE id = $1`, series, OtherLevels).Scan(&lacking)
	if lacking {
		_, err = tx.ExecContext(ctx, `UPDATE analytics_series SET stage = $2 WHERE id = $1`, series, layout.Encode())
	}
	return err
}

// readLayout returns the layout of a series' level, or nil if it has no stage stored.
func readLayout(ctx context.Context, q store.Querier, series int64) (*turntable.Layout, error) {
	stages, err := store.Collect(ctx, q, store.ScanOne[[]byte], `SELECT stage FROM analytics_series WHERE id = $1 AND stage IS NOT NULL`, series)
	if len(stages) == 0 {
		return nil, err
	}
	return turntable.DecodeLayout(stages[0])
}
