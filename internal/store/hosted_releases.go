package store

import (
	"context"
	"database/sql"
	"time"
)

// Those that were played last are kept, so a run of invented names displaces no release
// that is in use.
const (
	// MaxHostedReleases is how many hosted releases are kept that several clients have named,
	// and how many that one has: so many of production, and so many of all other environments.
	MaxHostedReleases = 100
	// MaxOwnReleases is one client's share of the latter.
	MaxOwnReleases = 20
)

// HostedRelease is a version of a game's pages that are hosted elsewhere. Only recordings
// tell of it, so its text comes from a client.
type HostedRelease struct {
	Game, Name string
	// Build is that of the first recording to be noted. It may be empty or not stored.
	Build     string
	FirstSeen time.Time
	// Counted is the Seq of its last recording before the latest reindex or upgrade.
	Counted int64
}

// NoteHostedReleases notes the releases that recordings name and no server has served.
func NoteHostedReleases(ctx context.Context, tx *Tx, recordings []*Summary) error {
	type span struct {
		build             string
		client            Client
		seen, first, last int64
	}
	spans := map[[3]string]span{}
	for _, r := range recordings {
		key, seen := [3]string{r.Game, r.Release, r.Environment}, toMillis(r.Received)
		if s, found := spans[key]; found {
			if s.client != r.Client {
				s.client = Unlimited
			}
			spans[key] = span{s.build, s.client, min(s.seen, seen), min(s.first, r.Seq), max(s.last, r.Seq)}
		} else if r.Release != "" {
			spans[key] = span{r.Build, r.Client, seen, r.Seq, r.Seq}
		}
	}
	noted := false
	for key, s := range spans {
		if served, err := ReleaseSeq(ctx, tx, key[1]); err != nil {
			return err
		} else if served > 0 {
			continue
		}
		noted = true
		if err := tx.exec(`INSERT INTO hosted_releases (game, name, build, first_seen, first_recording, last_recording, client, environment)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (environment, game, name) DO UPDATE SET
			client = CASE WHEN hosted_releases.client = $7 THEN $7 ELSE 0 END,
			build = CASE WHEN hosted_releases.build = '' THEN $3 ELSE hosted_releases.build END,
			first_seen = CASE WHEN $4 < hosted_releases.first_seen THEN $4 ELSE hosted_releases.first_seen END,
			first_recording = CASE WHEN $5 < hosted_releases.first_recording THEN $5 ELSE hosted_releases.first_recording END,
			last_recording = CASE WHEN $6 > hosted_releases.last_recording THEN $6 ELSE hosted_releases.last_recording END`,
			key[0], key[1], s.build, s.seen, s.first, s.last, int64(s.client), key[2]); err != nil {
			return err
		}
	}
	if !noted {
		return nil
	}
	if err := keepLastPlayed(tx, MaxOwnReleases, `client <> 0`, `client`); err != nil {
		return err
	}
	return keepLastPlayed(tx, MaxHostedReleases, `TRUE`, `client = 0, `+notProduction)
}

// keepLastPlayed keeps so many of each partition of the hosted releases that a condition chooses.
func keepLastPlayed(tx *Tx, most int, condition, partition string) error {
	return tx.exec(`DELETE FROM hosted_releases WHERE last_recording IN (SELECT last_recording FROM (
		SELECT last_recording, ROW_NUMBER() OVER (PARTITION BY `+partition+` ORDER BY last_recording DESC) AS recency
		FROM hosted_releases WHERE `+condition+`) AS ranked WHERE recency > $1)`, most)
}

// HostedReleases lists the hosted releases of a game in an environment, newest first. The game may be "" for all.
func HostedReleases(ctx context.Context, q Querier, environment, game string) ([]HostedRelease, error) {
	return Collect(ctx, q, func(rows *sql.Rows, r *HostedRelease) error {
		var seen int64
		err := rows.Scan(&r.Game, &r.Name, &r.Build, &seen, &r.Counted)
		r.FirstSeen = Moment(seen)
		return err
	}, `SELECT game, name, build, first_seen, counted FROM hosted_releases
		WHERE environment = $1 AND $2 IN ('', game) AND name NOT IN (SELECT name FROM releases) ORDER BY first_seen DESC, first_recording DESC`,
		environment, game)
}

// MarkHostedReleasesCounted sets each [HostedRelease.Counted], for a reindex.
func MarkHostedReleasesCounted(ctx context.Context, tx *Tx) error {
	_, err := tx.ExecContext(ctx, `UPDATE hosted_releases SET counted = last_recording`)
	return err
}

// ForgetHostedReleases removes the releases that only some recordings name, which are about
// to be deleted. It searches for another recording only where a release's last is among them.
func ForgetHostedReleases(ctx context.Context, tx *Tx, seqs []int64) error {
	list := InList(seqs)
	if _, err := tx.ExecContext(ctx, `UPDATE hosted_releases SET last_recording = COALESCE((SELECT MAX(seq) FROM recordings
		WHERE game = hosted_releases.game AND release = hosted_releases.name AND environment = hosted_releases.environment AND seq NOT IN `+list+`), 0)
		WHERE last_recording IN `+list); err != nil {
		return err
	}
	return tx.exec(`DELETE FROM hosted_releases WHERE last_recording = 0`)
}
