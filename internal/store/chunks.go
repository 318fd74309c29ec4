package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/store/pack"
)

// Each upload adds a chunk, which is quick. Those at a recording's tail are merged
// when there are many or the game ends, which saves space. A full chunk is never
// touched again, so an upload costs the same however long the game is.
const (
	fullChunkTextBytes = 16 << 10
	maxChunkTextBytes  = 128 << 10
	maxLooseChunks     = 16
)

// pageTextBytes is about how much text packs into one of the database's pages. A row
// that is smaller than a page is kept whole, and what it does not fit into is wasted:
// a third of each page, with rows the size of a usual game. So less text than this is
// cut into chunks of an eighth of a page.
const pageTextBytes = 40 << 10

// place is a chunk's key. A recording has fewer than 2^20 lines.
func place(seq int64, line int) int64 { return seq<<lineBits | int64(line) }

const lineBits = 20

// chunk is a run of lines, packed.
type chunk struct {
	first, lines int
	packed       []byte
	full         bool
}

// packChunks packs lines whose first has the number first.
func packChunks(first int, lines []string) (chunks []chunk) {
	for len(lines) > 0 {
		var n, bytes int
		for ; n < len(lines) && bytes < maxChunkTextBytes; n++ {
			bytes += len(lines[n])
		}
		parts := 1
		if bytes < pageTextBytes {
			parts = min(1+bytes/(pageTextBytes/8), n)
		}
		for i := range parts {
			from, to := n*i/parts, n*(i+1)/parts
			chunks = append(chunks, chunk{first + from, to - from, pack.Lines(lines[from:to]), to == n && bytes >= fullChunkTextBytes})
		}
		first, lines = first+n, lines[n:]
	}
	return chunks
}

func insertChunks(tx *Tx, seq int64, chunks []chunk) error {
	pairs := [...]string{"($1, $2)", "($3, $4)", "($5, $6)", "($7, $8)"}
	for some := range slices.Chunk(chunks, len(pairs)) {
		var args []any
		for _, c := range some {
			args = append(args, place(seq, c.first), c.packed)
		}
		if err := tx.exec(`INSERT INTO chunks (place, packed) VALUES `+strings.Join(pairs[:len(some)], ", "), args...); err != nil {
			return err
		}
	}
	return nil
}

// readLines returns the stored lines with the numbers from first to last.
func readLines(ctx context.Context, tx *Tx, seq int64, first, last int) (lines []string, err error) {
	chunks, err := Collect(ctx, tx, func(rows *sql.Rows, c *chunk) error { return rows.Scan(&c.first, &c.packed) },
		`SELECT place - $1, packed FROM chunks
		WHERE place BETWEEN (SELECT MAX(place) FROM chunks WHERE place BETWEEN $1 AND $2) AND $3 ORDER BY place`,
		place(seq, 0), place(seq, first), place(seq, last))
	if err != nil {
		return nil, err
	}
	var text []byte
	for _, c := range chunks {
		if text, err = pack.AppendText(text[:0], c.packed); err != nil {
			return nil, err
		}
		n := c.first
		for line := range strings.Lines(string(text)) {
			if first <= n && n <= last {
				lines = append(lines, line[:len(line)-1])
			}
			n++
		}
	}
	return lines, nil
}

// mergeTail removes the loose chunks, and returns their lines and the fresh ones
// packed anew.
func (h *head) mergeTail(ctx context.Context, tx *Tx, fresh []string) ([]chunk, error) {
	lines, err := readLines(ctx, tx, h.seq, h.tail, h.lines)
	if err != nil {
		return nil, err
	}
	h.loose = 0
	err = tx.exec(`DELETE FROM chunks WHERE place BETWEEN $1 AND $2`, place(h.seq, h.tail), place(h.seq, h.lines))
	return packChunks(h.tail, append(lines, fresh...)), err
}

// count notes chunks that are added at the tail.
func (h *head) count(chunks []chunk) {
	for _, c := range chunks {
		if h.loose++; c.full {
			h.tail, h.loose = c.first+c.lines, 0
		}
	}
}
