package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"time"

	"github.com/tidemark-replay/tidemark/internal/store/pack"
	"github.com/tidemark-replay/tidemark/replay"
)

// Upload is a start line and any run of the lines after it.
type Upload struct {
	*replay.Recording
	// Key is the recording's secret. It is empty for an import, which may add to
	// any recording and keeps the date in Start.Received.
	Key string
	// Prompt asks for a rerun at once even if the game is still being played.
	Prompt bool
	// Client is the sender's address. Clients take turns in the queue of reruns.
	Client string
	// UserAgent is the request's header, which tells a crawler from a player.
	UserAgent string
	// Charge is asked for about as many bytes as the upload would add to the database, and
	// its error refuses the upload. If it is nil, the sender is [Unlimited].
	Charge func(bytes int) error
}

func (u *Upload) client() Client {
	if u.Charge == nil {
		return Unlimited
	}
	return clientAt(u.Client)
}

// Receipt says how an upload went.
type Receipt struct {
	// Have says that lines 1 to Have are durable, and Added how many of them
	// are new. Have is also set with a [*Conflict].
	Have, Added int
	// Seq is the recording's, and Created says that this upload began it.
	Seq     int64
	Created bool
	// Refusal is why nothing was stored: [ErrWrongKey], a [*Conflict], a
	// [*replay.LineError] that cannot follow the stored lines, or the error of Charge.
	Refusal error
}

// ErrWrongKey says that a recording was begun with another key.
var ErrWrongKey = errors.New("this recording was begun with another key")

// Conflict says that an upload leaves a gap after the stored lines, or differs from them.
type Conflict struct {
	// Line is the upload's first line if there is a gap before it, and
	// otherwise the line that differs. The start line is 0.
	Line, Have int
	Gap        bool
}

func (c *Conflict) Error() string {
	switch {
	case c.Gap:
		return fmt.Sprintf("there is a gap: line n=%d came, but the stored lines stop at n=%d; send from n=%d", c.Line, c.Have, c.Have+1)
	case c.Line == 0:
		return "the start line has different content from the stored one; a stored line never changes"
	}
	return fmt.Sprintf("line n=%d has different content from the stored one; a stored line never changes", c.Line)
}

// LastUpload returns when this process last called [Store.Append].
func (s *Store) LastUpload() time.Time { return Moment(s.lastUpload.Load()) }

// Append stores the lines of each upload that are new, and queues a rerun. It
// returns a receipt for each once they are durable. The error is the database's.
func (s *Store) Append(ctx context.Context, uploads ...Upload) ([]Receipt, error) {
	s.lastUpload.Store(time.Now().UnixMilli())
	parts, ids := make([]part, len(uploads)), make([]string, len(uploads))
	var bytes int
	for i, upload := range uploads {
		parts[i], ids[i] = newPart(upload), upload.Start.ID
		bytes += parts[i].footprint(0, true)
	}
	if err := s.checkRoom(ctx, bytes); err != nil {
		return nil, err
	}
	receipts := make([]Receipt, len(uploads))
	err := s.uploader.submit(ctx, ids, func(tx *Tx) (err error) {
		for i := 0; i < len(parts) && err == nil; i++ {
			receipts[i], err = s.appendPart(ctx, tx, &parts[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return receipts, nil
}

// Have returns how many lines a recording has after its start line, or 0 if it is
// not stored, or [ErrWrongKey].
func (s *Store) Have(ctx context.Context, id, key string) (int, error) {
	h, err := readHead(ctx, s.reader, id)
	if err == nil && h.seq != 0 && !h.hasKey(hashKey(key)) {
		return 0, ErrWrongKey
	}
	return h.lines, classify(err)
}

// part is an upload that has been encoded and compressed, so that the single writer need not.
type part struct {
	Upload
	keyHash     []byte
	names       pack.Names
	startText   string
	packedStart []byte
	first       int
	texts       []string
	chunks      []chunk
}

func newPart(upload Upload) part {
	start := &upload.Start
	p := part{Upload: upload, keyHash: hashKey(upload.Key), first: 1, texts: make([]string, len(upload.Lines))}
	p.names = pack.Names{ID: start.ID, Build: start.Build, Player: start.Player}
	p.startText = string(start.AppendJSON(nil))
	p.packedStart = pack.Start(p.startText, p.names)
	for i := range upload.Lines {
		if p.texts[i] = upload.Lines[i].Raw; p.texts[i] == "" {
			p.texts[i] = string(upload.Lines[i].AppendJSON(nil))
		}
	}
	if len(upload.Lines) > 0 {
		p.first = max(upload.Lines[0].N, 1) // a script's lines have no numbers
	}
	p.chunks = packChunks(p.first, p.texts)
	return p
}

// arrival returns the date of the part's lines: now, or an import's own.
func (p *part) arrival(now time.Time) int64 {
	if p.Key == "" && !p.Start.Received.IsZero() {
		return toMillis(p.Start.Received)
	}
	return toMillis(now)
}

// hashKey returns the first 128 bits of a key's SHA-256. The recorder's keys have no more.
func hashKey(key string) []byte {
	if key == "" {
		return nil
	}
	sum := sha256.Sum256([]byte(key))
	return sum[:16]
}
