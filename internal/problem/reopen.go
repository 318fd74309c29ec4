package problem

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/tidemark-replay/tidemark/internal/news"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A version is what a recording was played on, as far as the server can vouch for it.
type version struct {
	name string
	// release is the Seq of the recording's release. If that is not a known one, it
	// is the first that had its build, or 0.
	release      int64
	knownRelease bool
	// buildAdded is 0 if the build is not stored.
	buildAdded int64
	// hosted is empty unless the release is of pages hosted elsewhere. Then it has that
	// release, followed by the game's earlier ones.
	hosted []store.HostedRelease
	// namedBy is the recording whose text the name holds, or 0.
	namedBy int64
}

// noteReleases keeps the list of hosted releases in step with some recordings.
func noteReleases(ctx context.Context, tx *store.Tx, recordings ...*store.Summary) error {
	return store.NoteHostedReleases(ctx, tx, slices.DeleteFunc(recordings, func(r *store.Summary) bool { return IsDemo(r.Release) }))
}

// forgetReleases erases the names of hosted releases that came with some recordings.
func forgetReleases(ctx context.Context, tx *store.Tx, seqs []int64) error {
	if _, err := tx.ExecContext(ctx, `UPDATE problem_notes SET body = 'It came back in a release hosted elsewhere.', recording = 0
		WHERE recording > 0 AND recording IN `+store.InList(seqs)); err != nil {
		return err
	}
	return store.ForgetHostedReleases(ctx, tx, seqs)
}

func versionOf(ctx context.Context, tx *store.Tx, r *store.Summary) (v version, err error) {
	var firstWithBuild int64
	if v.release, err = store.ReleaseSeq(ctx, tx, r.Release); err == nil {
		v.buildAdded, firstWithBuild, err = store.BuildHistory(ctx, tx, r.Build)
	}
	v.name, v.knownRelease = "release "+r.Release, v.release > 0
	if !v.knownRelease {
		v.name, v.release = "build "+r.Build[:min(len(r.Build), 8)], firstWithBuild
	}
	if err != nil || v.knownRelease || r.Release == "" {
		return v, err
	}
	if err := noteReleases(ctx, tx, r); err != nil {
		return v, err
	}
	hosted, err := store.HostedReleases(ctx, tx, r.Environment, r.Game)
	// A recording that is only being counted again brings no news of its release.
	if i := slices.IndexFunc(hosted, func(h store.HostedRelease) bool { return h.Name == r.Release && h.Counted < r.Seq }); i >= 0 {
		v.hosted, v.namedBy = hosted[i:], r.Seq
		v.name = "release " + oneLine(r.Release, MaxTitleRunes)
	}
	return v, err
}

// hostedAfter reports whether a hosted release is one that came after a time. One that was
// first seen later may still be an old tab's, if its version is below the newest of that time.
func (v version) hostedAfter(t time.Time) bool {
	if len(v.hosted) == 0 || !v.hosted[0].FirstSeen.After(t) {
		return false
	}
	i := slices.IndexFunc(v.hosted, func(h store.HostedRelease) bool { return !h.FirstSeen.After(t) })
	return i < 0 || !versionBelow(v.hosted[0].Name, v.hosted[i].Name)
}

// versionBelow reports whether both names are released semantic versions, and the first is the lower.
func versionBelow(a, b string) bool {
	a, b = "v"+strings.TrimPrefix(a, "v"), "v"+strings.TrimPrefix(b, "v")
	// A name with no dot may be a commit's hash that happens to have only digits.
	isVersion := func(name string) bool {
		return semver.IsValid(name) && strings.Contains(name, ".") && semver.Prerelease(name) == ""
	}
	return isVersion(a) && isVersion(b) && semver.Compare(a, b) < 0
}

// has notes that the version has a problem, and reopens it if the version should
// have had the fix. Old tabs and late uploads therefore leave it resolved. A hosted
// release goes by when it was first seen, and a build that no release has had by when it was added.
// No release fixes the overflow, so any later recording reopens it.
func (v version) has(ctx context.Context, tx *store.Tx, problem int64) error {
	if _, err := tx.ExecContext(ctx, `UPDATE problems SET newest = $2 WHERE id = $1 AND newest < $2`, problem, v.release); err != nil {
		return err
	}
	resolved, err := resolvedAt(ctx, tx, problem)
	if err != nil {
		return err
	}
	reopened, err := tx.Changes(`UPDATE problems SET status = 'open', reopened = 1
		WHERE id = $1 AND status = 'resolved' AND (fixed_after < $2 OR resolved < $3 OR $4 = 1 OR kind = 'overflow' AND resolved < last_seen)`,
		problem, v.release, v.buildAdded*store.OneIf(v.release == 0), store.OneIf(v.hostedAfter(resolved)))
	if !reopened {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO problem_notes (problem, written, status, body, recording) VALUES ($1, $2, 'open', $3, $4)`,
		problem, time.Now().UnixMilli(), "It came back in "+v.name+".", v.namedBy); err != nil {
		return err
	}
	return announce(ctx, tx, problem, news.Reopened)
}

// resolvedAt returns the time after which a new build or hosted release should have a
// problem's fix. It is zero unless the problem has been resolved.
func resolvedAt(ctx context.Context, q store.Querier, problem int64) (time.Time, error) {
	var millis int64
	err := q.QueryRowContext(ctx, `SELECT resolved FROM problems WHERE id = $1`, problem).Scan(&millis)
	return store.Moment(millis), err
}
