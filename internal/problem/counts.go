package problem

import (
	"context"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Facet is a way of dividing a problem's recordings.
type Facet string

// The facets.
const (
	ByRelease Facet = "release"
	ByBuild   Facet = "build"
	ByBrowser Facet = "browser"
	ByDevice  Facet = "device"
	ByGame    Facet = "game"
	ByLevel   Facet = "level"
)

// Facets lists them.
var Facets = []Facet{ByRelease, ByBuild, ByBrowser, ByDevice, ByGame, ByLevel}

// OtherLabel stands for the labels that found no room in a facet. No client's label
// can equal it, since theirs hold no line break.
const OtherLabel = "\nother"

// counts is what one recording adds to a problem's figures. Pages read those
// figures and never count occurrences, so they cost the same however many there are.
type counts struct {
	// Player is empty if the recording affected no player.
	Player string           `json:"player,omitempty"`
	Demo   bool             `json:"demo,omitempty"`
	Labels map[Facet]string `json:"labels"`
	// Unannounced says that the occurrence was provisional, and has not been announced since.
	Unannounced bool `json:"unannounced,omitempty"`
}

func countsOf(r *store.Summary) counts {
	c := counts{Demo: IsDemo(r.Release), Labels: map[Facet]string{
		ByRelease: r.Release, ByBuild: r.Build, ByBrowser: r.Browser, ByDevice: r.Device, ByGame: r.Game, ByLevel: r.Level,
		Days.facet: Days.label(r.Received), Hours.facet: Hours.label(r.Received),
	}}
	for facet, label := range c.Labels {
		c.Labels[facet] = oneLine(label, MaxTitleRunes)
	}
	// A fault in a sandbox is a real one, but whoever met it was looking for it.
	if r.Sandbox == "" {
		c.Player = r.Player
	}
	return c
}

// limitLabels replaces each label that a client may have invented, and for which the
// problem has no room, with [OtherLabel].
func (c counts) limitLabels(ctx context.Context, tx *store.Tx, problem int64, played version) error {
	known := map[Facet]bool{Days.facet: true, Hours.facet: true, ByRelease: played.knownRelease, ByBuild: played.buildAdded > 0}
	for facet, label := range c.Labels {
		if known[facet] {
			continue
		}
		var labels int
		err := tx.QueryRowContext(ctx, `SELECT CASE
			WHEN EXISTS (SELECT 1 FROM problem_tallies WHERE problem = $1 AND facet = $2 AND label = $3) THEN 0
			ELSE (SELECT COUNT(*) FROM problem_tallies WHERE problem = $1 AND facet = $2) END`,
			problem, string(facet), label).Scan(&labels)
		if err != nil {
			return err
		} else if labels >= maxLabels {
			c.Labels[facet] = OtherLabel
		}
	}
	return nil
}

// relabel moves the recording, within one facet of a problem, to another label.
func (c counts) relabel(ctx context.Context, tx *store.Tx, problem int64, facet Facet, label string) error {
	if _, err := tallies.add(ctx, tx, -1, problem, string(facet), c.Labels[facet]); err != nil {
		return err
	}
	moved := counts{Labels: map[Facet]string{facet: label}}
	if err := moved.limitLabels(ctx, tx, problem, version{}); err != nil {
		return err
	}
	c.Labels[facet] = moved.Labels[facet]
	_, err := tallies.add(ctx, tx, +1, problem, string(facet), c.Labels[facet])
	return err
}

// apply adds the counts to a problem's, or takes them off if sign is -1. The
// occurrence must have been added or removed already.
func (c counts) apply(ctx context.Context, tx *store.Tx, problem, sign int64) error {
	for facet, label := range c.Labels {
		if _, err := tallies.add(ctx, tx, sign, problem, string(facet), label); err != nil {
			return err
		}
	}
	var newPlayers int64
	if c.Player != "" {
		var err error
		if newPlayers, err = players.add(ctx, tx, sign, problem, c.Player); err != nil {
			return err
		}
	}
	_, err := tx.ExecContext(ctx, `UPDATE problems SET recordings = recordings + $2, demos = demos + $3, players = players + $4,
		first_seen = COALESCE((SELECT MIN(seen) FROM occurrences WHERE problem = $1), 0),
		last_seen = COALESCE((SELECT MAX(seen) FROM occurrences WHERE problem = $1), 0)
		WHERE id = $1`, problem, sign, sign*store.OneIf(c.Demo), newPlayers)
	return err
}

// A counter is a table of numbers of recordings, which holds no zero.
type counter struct{ upsert, remove string }

var (
	tallies = counter{
		`INSERT INTO problem_tallies (problem, facet, label, recordings) VALUES ($1, $2, $3, $4) ON CONFLICT (problem, facet, label)
			DO UPDATE SET recordings = problem_tallies.recordings + excluded.recordings RETURNING recordings`,
		`DELETE FROM problem_tallies WHERE problem = $1 AND facet = $2 AND label = $3`,
	}
	players = counter{
		`INSERT INTO problem_players (problem, player, recordings) VALUES ($1, $2, $3) ON CONFLICT (problem, player)
			DO UPDATE SET recordings = problem_players.recordings + excluded.recordings RETURNING recordings`,
		`DELETE FROM problem_players WHERE problem = $1 AND player = $2`,
	}
)

// add adds 1 or -1 to a row, and returns by how much that changes the number of rows.
func (c counter) add(ctx context.Context, tx *store.Tx, sign int64, key ...any) (rows int64, err error) {
	var recordings int64
	if err := tx.QueryRowContext(ctx, c.upsert, append(key, sign)...).Scan(&recordings); err != nil {
		return 0, err
	}
	if recordings > 0 {
		return store.OneIf(sign > 0 && recordings == 1), nil
	}
	_, err = tx.ExecContext(ctx, c.remove, key...)
	return -1, err
}
