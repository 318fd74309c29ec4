package leaderboard

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

// ErrNotYet says that the server lacks something that may still be on its way.
var ErrNotYet = errors.New("try again later")

var (
	errNoEndYet   = fmt.Errorf("the server does not have that game to its end yet; %w", ErrNotYet)
	errNoBuildYet = fmt.Errorf("the server does not have that game's build yet; %w", ErrNotYet)
)

// Request asks for a recording to be entered.
type Request struct {
	Game, Recording, Key, Name string
}

// Enter puts a game on its boards under a name, which the player's other entries in that game take too.
// Entering it again changes only the name. It returns the board of all seeds as the player now sees it.
// Its error may be [ErrNotYet], [store.ErrWrongKey], [store.ErrNotFound] for the game, or a [Refusal].
func (b *Boards) Enter(ctx context.Context, req Request) (_ Standings, err error) {
	if req.Name, err = cleanName(req.Name); err != nil {
		return Standings{}, err
	}
	r, err := b.rulesOf(ctx, req.Game)
	if err != nil {
		return Standings{}, err
	}
	summary, err := b.ownedBy(ctx, req)
	if err != nil {
		return Standings{}, err
	}
	return b.enter(ctx, r, &summary, req.Name)
}

// EnterDemo is [Boards.Enter] for a bot's game in the demo. It needs no key, and makes every other check.
func (b *Boards) EnterDemo(ctx context.Context, recording, name string) error {
	summary, err := b.store.Summary(ctx, recording)
	if err != nil {
		return err
	}
	r, err := b.rulesOf(ctx, summary.Game)
	if err == nil {
		_, err = b.enter(ctx, r, &summary, name)
	}
	return err
}

func (b *Boards) enter(ctx context.Context, r rules, summary *store.Summary, name string) (Standings, error) {
	entries, err := selectEntries(ctx, b.store.Reader(), `entries AS e WHERE recording = $1`, summary.Seq)
	if err != nil {
		return Standings{}, err
	}
	var e *Entry
	var p *played
	if len(entries) > 0 {
		e = &entries[0]
	} else if e, p, err = b.newEntry(ctx, r, summary); err != nil {
		return Standings{}, err
	}
	if err := b.store.Write(ctx, func(tx *store.Tx) error {
		if p != nil {
			if err := insert(ctx, tx, e, p, r.build); err != nil {
				return err
			}
		}
		_, err := tx.ExecContext(ctx, `UPDATE entries SET name = $3, name_key = $4 WHERE game = $1 AND player = $2 AND name <> $3`,
			e.game, e.player, name, nameKey(name))
		return err
	}); err != nil {
		return Standings{}, err
	}
	return b.read(ctx, e.board, e.player, TopPlaces)
}

// ownedBy returns a request's recording, if it is whole, is the sender's and is of a kind that can be entered.
func (b *Boards) ownedBy(ctx context.Context, req Request) (store.Summary, error) {
	r, err := b.store.Summary(ctx, req.Recording)
	if errors.Is(err, store.ErrNotFound) {
		return r, errNoEndYet
	} else if err != nil {
		return r, err
	} else if req.Key == "" {
		return r, store.ErrWrongKey
	} else if _, err := b.store.Have(ctx, req.Recording, req.Key); err != nil {
		return r, err
	}
	switch {
	case r.Game != req.Game:
		return r, Refusal("that recording is of another game")
	case r.Sandbox != "":
		return r, Refusal("a game from the lab, or one that was taken over, does not count")
	case r.Bot != "" || r.Device == store.Crawler:
		return r, Refusal("a bot's game does not count")
	case r.Bytes > maxRecordingBytes:
		return r, Refusal("that game is too long to be entered")
	case !r.Ended:
		return r, errNoEndYet
	}
	return r, nil
}

// newEntry reruns a game, and returns its entry or a [Refusal].
func (b *Boards) newEntry(ctx context.Context, r rules, summary *store.Summary) (*Entry, *played, error) {
	select {
	case b.rerunSlot <- struct{}{}:
		defer func() { <-b.rerunSlot }()
	case <-ctx.Done():
		return nil, nil, context.Cause(ctx)
	}
	p, err := b.rerun(ctx, r, summary.Seq, "")
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, nil, Refusal("that game takes too long to check")
	} else if err != nil {
		return nil, nil, err
	} else if err := b.checkStart(ctx, summary, &p.start); err != nil {
		return nil, nil, err
	}
	board := Board{Environment: summary.Environment, Game: summary.Game}
	if board.Level, board.Revision, err = b.levelOf(ctx, r.info, p.start.Level); err != nil {
		return nil, nil, err
	}
	switch {
	case p.Outcome == engine.Quit || p.Outcome == engine.Crashed:
		return nil, nil, Refusal("only a game that was played to its end counts")
	case !p.holds && p.start.Build != r.build:
		return nil, nil, Refusal("that game does not play the same on today's version")
	case !p.holds || p.Score > maxScore || p.Score < -maxScore:
		return nil, nil, errUnverified
	}
	began, isDaily := dayOf(summary.Seed)
	e := &Entry{Recording: summary.Seq, Level: board.Level, Score: p.Score, game: summary.Game, player: playerOf(summary), seed: summary.Seed,
		board: board.key(), daily: isDaily && summary.Received.Before(began.Add(8*day))}
	board.Seed = &summary.Seed
	e.seedBoard = board.key()
	return e, p, b.checkRecordings(ctx, r, summary, p)
}

const errUnverified = Refusal("a rerun of that game does not give what was sent")

// checkStart refuses a game that did not begin as everyone's does.
func (b *Boards) checkStart(ctx context.Context, r *store.Summary, start *replay.Start) error {
	// A device's clock may be a little ahead.
	const skew = 10 * time.Minute
	added, _, err := store.BuildHistory(ctx, b.store.Reader(), r.Build)
	switch began, isDaily := dayOf(r.Seed); {
	case err != nil:
		return err
	case len(start.SavedState) > 0:
		return Refusal("a game that began from a saved state does not count, since no rerun can check how it got there")
	case added == 0:
		return errNoBuildYet
	case r.Verdict.Failed():
		return errUnverified
	case isDaily && r.Received.Add(skew).Before(began):
		return Refusal("that daily game was played before its day")
	case start.Parent == "":
		return nil
	}
	// A recorder forks a player's own game when two tabs go on with it.
	parent, err := b.store.Summary(ctx, start.Parent)
	if err == nil && playerOf(&parent) != playerOf(r) {
		return Refusal("a game that was taken over does not count")
	} else if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	return err
}

// levelOf returns the name and the revision of a level that is the build's own or has been published. It
// compares the whole level, since an easier one could be made to have the same short revision.
func (b *Boards) levelOf(ctx context.Context, info *engine.Info, level field.Value) (name, revision string, _ error) {
	name, revision = info.LevelName(level), turntable.Revision(info, level)
	whole, unknown := info.Level(level)
	if own, err := info.Level(levelNamed(name)); unknown == nil && err == nil && turntable.SameLevel(own, whole) {
		return name, revision, nil
	}
	published, err := levels.Content(ctx, b.store.Reader(), info.Name, revision)
	if errors.Is(err, store.ErrNotFound) || err == nil && !turntable.SameLevel(published, level) {
		return "", "", Refusal("only a built-in or a published level has a leaderboard")
	}
	return name, revision, err
}

// insert adds an entry with no name yet. It does nothing if the same request has just done so.
func insert(ctx context.Context, tx *store.Tx, e *Entry, p *played, build string) error {
	if _, err := store.Only(store.Select(ctx, tx, store.Filter{Seqs: []int64{e.Recording}})); errors.Is(err, store.ErrNotFound) {
		return errNoEndYet // it has been deleted meanwhile
	} else if err != nil {
		return err
	} else if err := checkEntries(ctx, tx, e, p); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, `INSERT INTO entries (recording, game, level, seed, board, seed_board, daily, player, score, entered, moves, trace, checked,
		holds, name, name_key) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, 1, '', '') ON CONFLICT (recording) DO NOTHING`,
		e.Recording, e.game, e.Level, int64(e.seed), e.board, e.seedBoard, store.OneIf(e.daily), e.player, e.Score, time.Now().UnixMilli(),
		p.moves, append([]byte{}, p.trace...), build); err != nil {
		return err
	}
	return updateStandings(ctx, tx, e)
}
