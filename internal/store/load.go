package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"

	"github.com/tidemark-replay/tidemark/internal/store/pack"
)

// Load returns a recording, or [ErrNotFound].
func (s *Store) Load(ctx context.Context, id string) (*Stored, error) {
	return s.load(ctx, `SELECT `+summaryColumns+`, start FROM recordings WHERE id = $1`, nameBytes(id))
}

// LoadSeq is [Store.Load] by [Summary.Seq].
func (s *Store) LoadSeq(ctx context.Context, seq int64) (*Stored, error) {
	return s.load(ctx, `SELECT `+summaryColumns+`, start FROM recordings WHERE seq = $1`, seq)
}

func (s *Store) load(ctx context.Context, query string, key any) (*Stored, error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	// These reads are short, and watching a context would cost a goroutine each.
	ctx = context.WithoutCancel(ctx)
	head, headErr := s.prepared(ctx, query)
	chunks, err := s.prepared(ctx, `SELECT packed FROM chunks WHERE place BETWEEN $1 AND $2 ORDER BY place`)
	if err = errors.Join(headErr, err); err != nil {
		return nil, classify(err)
	}
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Rollback() //nolint:errcheck // nothing was written

	r, start := &Stored{}, []byte(nil)
	if err := r.scan(snapshot.Stmt(head).QueryRow(key), &start); errors.Is(err, sql.ErrNoRows) {
		return nil, ErrNotFound
	} else if err != nil {
		return nil, classify(err)
	}
	if r.StartLine, err = pack.StartText(start, r.names()); err != nil {
		return nil, fmt.Errorf("%w: the start line of %s: %w", ErrDamaged, r.ID, err)
	}
	rows, err := snapshot.Stmt(chunks).Query(chunkKey(r.Seq, 0), chunkKey(r.Seq, r.Lines))
	r.chunks, err = collect(rows, err, ScanOne[[]byte])
	return r, err
}

// maxShortBytes bounds the memory that [Store.LoadShort] takes for each recording.
const maxShortBytes = 256 << 10

// LoadShort loads several recordings in two queries, and returns them by [Summary.Seq]. It
// leaves out any that has more than maxShortBytes of text or a damaged start line.
func (s *Store) LoadShort(ctx context.Context, seqs []int64) (map[int64]*Stored, error) {
	chosen := fmt.Sprintf(` WHERE bytes <= %d AND seq IN %s`, maxShortBytes, InList(seqs))
	ctx = context.WithoutCancel(ctx)
	snapshot, err := s.Snapshot(ctx)
	if err != nil {
		return nil, err
	}
	defer snapshot.Rollback() //nolint:errcheck // nothing was written

	loaded := make(map[int64]*Stored, len(seqs))
	if _, err := Collect(ctx, snapshot, func(rows *sql.Rows, _ *struct{}) error {
		r, start := &Stored{}, []byte(nil)
		if err := r.scan(rows, &start); err != nil {
			return err
		} else if r.StartLine, err = pack.StartText(start, r.names()); err == nil {
			loaded[r.Seq] = r
		}
		return nil
	}, `SELECT `+summaryColumns+`, start FROM recordings`+chosen); err != nil {
		return nil, err
	}
	if _, err := Collect(ctx, snapshot, func(rows *sql.Rows, _ *struct{}) error {
		var seq int64
		var packed []byte
		err := rows.Scan(&seq, &packed)
		if r := loaded[seq]; r != nil {
			r.chunks = append(r.chunks, packed)
		}
		return err
	}, `SELECT seq, packed FROM recordings JOIN chunks ON place BETWEEN seq * $1 AND seq * $1 + lines`+chosen+` ORDER BY seq, place`,
		chunkKey(1, 0)); err != nil {
		return nil, err
	}
	return loaded, nil
}

const summariesPerRead = 256

// Summaries yields those that a filter chooses, oldest first. Like [Store.All] it
// reads a page at a time, so it holds little memory and no lock.
func (s *Store) Summaries(ctx context.Context, filter Filter) iter.Seq2[*Summary, error] {
	return func(yield func(*Summary, error) bool) {
		for from := Cursor(""); ; {
			list, err := readPage(ctx, s.reader, filter.conditions(), newer, from, summariesPerRead)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range list {
				if !yield(&list[i], nil) {
					return
				}
			}
			if len(list) < summariesPerRead {
				return
			}
			from = cursorAt(newer, &list[summariesPerRead-1])
		}
	}
}

// NewestSummaries is [Store.Summaries] from the other end.
func (s *Store) NewestSummaries(ctx context.Context, filter Filter) iter.Seq2[*Summary, error] {
	return func(yield func(*Summary, error) bool) {
		for page, more := (Page{}), true; more; more = page.Older != "" {
			var err error
			if page, err = s.List(ctx, filter, page.Older, summariesPerRead); err != nil {
				yield(nil, err)
				return
			}
			for i := range page.Recordings {
				if !yield(&page.Recordings[i], nil) {
					return
				}
			}
		}
	}
}

// All yields the recordings that a filter chooses, oldest first. It stops after an
// error.
func (s *Store) All(ctx context.Context, filter Filter) iter.Seq2[*Stored, error] {
	return func(yield func(*Stored, error) bool) {
		for summary, err := range s.Summaries(ctx, filter) {
			var r *Stored
			if err == nil {
				r, err = s.LoadSeq(ctx, summary.Seq)
			}
			if !errors.Is(err, ErrNotFound) && (!yield(r, err) || err != nil) {
				return
			}
		}
	}
}
