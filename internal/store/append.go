package store

import (
	"bytes"
	"cmp"
	"context"
	"crypto/subtle"
	"database/sql"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/store/pack"
	"github.com/tidemark-replay/tidemark/replay"
)

// head is the stored state of a recording that an upload is checked against.
// Its seq is 0 for a new recording.
type head struct {
	seq                           int64
	keyHash, start, build, player []byte
	lines, bytes, reports         int
	order                         replay.Order
	user                          string
	// tail is the first line of the chunks that may still be merged, and unmerged, which is
	// the column "loose", counts them.
	tail, unmerged int
}

func readHead(ctx context.Context, q Querier, id string) (h head, err error) {
	err = q.QueryRowContext(ctx, `SELECT seq, key_hash, start, build, player, lines, bytes, reports, last_tick, ended, tail, loose, user_id
		FROM recordings WHERE id = $1`, nameBytes(id)).Scan(&h.seq, &h.keyHash, &h.start, &h.build, &h.player,
		&h.lines, &h.bytes, &h.reports, &h.order.Tick, &h.order.Ended, &h.tail, &h.unmerged, &h.user)
	if errors.Is(err, sql.ErrNoRows) {
		return head{tail: 1}, nil
	}
	return h, err
}

func (h *head) hasKey(keyHash []byte) bool {
	return subtle.ConstantTimeCompare(h.keyHash, keyHash) == 1
}

// appendPart decides on any refusal before it writes, so there is nothing to undo.
func (s *Store) appendPart(ctx context.Context, tx *Tx, p *part) (Receipt, error) {
	h, err := readHead(ctx, tx, p.Start.ID)
	switch {
	case err != nil:
		return Receipt{}, err
	case nameBytes(p.Start.ID) == nil:
		return Receipt{Refusal: &replay.LineError{Source: p.Start.Source, Cause: errors.New(`"id" is missing`)}}, nil
	case h.seq != 0 && p.Key != "" && !h.hasKey(p.keyHash):
		return Receipt{Refusal: ErrWrongKey}, nil
	}
	receipt := Receipt{Have: h.lines, Seq: h.seq}
	if p.first > h.lines+1 {
		receipt.Refusal = &Conflict{Line: p.first, Have: h.lines, Gap: true}
		return receipt, nil
	}
	repeated := min(h.lines+1-p.first, len(p.texts))
	if h.seq == 0 {
		h.bytes, h.user = len(p.startText), UserName(p.Start.User)
	} else if differs, err := h.firstDifference(ctx, tx, p, repeated); err != nil {
		return receipt, err
	} else if differs >= 0 {
		receipt.Refusal = &Conflict{Line: differs, Have: h.lines}
		return receipt, nil
	} else if repeated == len(p.texts) {
		return receipt, nil
	}
	refusal := h.checkNewLines(p.Lines[repeated:], p.texts[repeated:])
	if refusal == nil && p.Charge != nil {
		refusal = p.Charge(p.footprint(repeated, h.seq == 0))
	}
	if refusal != nil {
		receipt.Refusal = refusal
		return receipt, nil //nolint:nilerr // an error would undo the other uploads of its group
	}

	now := time.Now()
	receipt.Created, receipt.Added = h.seq == 0, len(p.texts)-repeated
	if err := h.write(ctx, tx, p, repeated, now); err != nil {
		return receipt, err
	}
	receipt.Have, receipt.Seq = h.lines, h.seq
	return receipt, s.enqueueUpload(ctx, tx, &p.Upload, &h, p.Lines[repeated:])
}

// firstDifference compares the start line and the repeated lines with the stored
// ones. It returns the number of the first that differs, or -1.
func (h *head) firstDifference(ctx context.Context, tx *Tx, p *part, repeated int) (int, error) {
	names := pack.Names{ID: p.Start.ID, Build: hex.EncodeToString(h.build), Player: hex.EncodeToString(h.player)}
	if names != p.names || !bytes.Equal(h.start, p.packedStart) {
		if start, err := pack.StartText(h.start, names); err != nil || !sameJSON(start, p.startText) {
			return 0, err
		}
	}
	if repeated == 0 {
		return -1, nil
	}
	stored, err := readLines(ctx, tx, h.seq, p.first, p.first+repeated-1)
	for i, line := range stored {
		if !sameJSON(line, p.texts[i]) {
			return p.first + i, nil
		}
	}
	return -1, err
}

var errRecordingSize = fmt.Errorf("%w: the recording is larger than %d MB", replay.ErrOverLimit, replay.MaxRecordingBytes>>20)

// checkNewLines checks that lines can follow the stored ones, and adds them to the head's totals.
func (h *head) checkNewLines(lines []replay.Line, texts []string) error {
	for i := range lines {
		line := &lines[i]
		cause := h.order.Add(line)
		h.bytes += len(texts[i]) + 1
		if h.bytes > replay.MaxRecordingBytes {
			cause = errRecordingSize
		}
		if cause != nil {
			return &replay.LineError{Source: line.Source, Cause: cause}
		}
		if line.Type == replay.ReportLine {
			h.reports++
		}
		// Whoever signs in after another's game has ended did not play it.
		if line.Type == replay.IdentifyLine && (h.user == "" || !h.order.Ended) {
			h.user = cmp.Or(UserName(line.User()), h.user)
		}
	}
	return nil
}

// write stores the part's lines after the repeated ones.
func (h *head) write(ctx context.Context, tx *Tx, p *part, repeated int, now time.Time) (err error) {
	fresh, chunks := p.texts[repeated:], p.chunks
	if h.unmerged >= maxUnmergedChunks || h.unmerged > 0 && h.order.Ended {
		if chunks, err = h.mergeTail(ctx, tx, fresh); err != nil {
			return err
		}
	} else if repeated > 0 {
		chunks = packChunks(h.lines+1, fresh)
	}
	h.addToTail(chunks)
	h.lines += len(fresh)

	progress := []any{p.arrival(now), h.lines, h.bytes, h.reports, h.order.Tick, OneIf(h.order.Ended), h.tail, h.unmerged}
	if h.seq == 0 {
		err = h.insert(ctx, tx, p, progress)
	} else {
		err = tx.exec(`UPDATE recordings SET updated = CASE WHEN $1 > updated THEN $1 ELSE updated END, lines = $2, bytes = $3,
			reports = $4, last_tick = $5, ended = $6, tail = $7, loose = $8 WHERE seq = $9`, append(progress, h.seq)...)
		if err == nil && slices.ContainsFunc(p.Lines[repeated:], func(l replay.Line) bool { return l.Type == replay.IdentifyLine }) {
			err = tx.exec(`UPDATE recordings SET user_id = $1 WHERE seq = $2`, h.user, h.seq)
		}
	}
	if err != nil {
		return err
	}
	return insertChunks(tx, h.seq, chunks)
}

const maxLabelBytes = 128

// unknownGame is a nil Info, whose LevelName gives a level's name without the game's default.
var unknownGame *engine.Info

func (h *head) insert(ctx context.Context, tx *Tx, p *part, progress []any) error {
	start := &p.Start
	environment, err := chooseEnvironment(ctx, tx, start.Environment, p.client())
	if err != nil {
		return err
	}
	args := slices.Concat(progress, []any{nameBytes(start.ID), p.keyHash, int64(start.Seed), nameBytes(start.Build), nameBytes(start.Player), p.packedStart,
		int64(p.client()), environment, h.user})
	for _, text := range []string{start.Game, unknownGame.LevelName(start.Level), start.Bot, start.Release, start.Sandbox, p.device(), start.Client.Browser} {
		args = append(args, label(text, maxLabelBytes))
	}
	const insert = `INSERT INTO recordings (received, updated, lines, bytes, reports, last_tick, ended, tail, loose,
		id, key_hash, seed, build, player, start, client, environment, user_id, game, level, bot, release, sandbox, device, browser)
		VALUES ($1, $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24)`
	if !tx.traits.tellsLastInsert {
		return tx.QueryRowContext(ctx, insert+` RETURNING seq`, args...).Scan(&h.seq)
	}
	result, err := tx.run(insert, args...)
	if err == nil {
		h.seq, err = result.LastInsertId()
	}
	return err
}
