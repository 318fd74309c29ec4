package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// recording returns the one recording that an argument names: a URL, a file, or
// else an id.
func (e *engines) recording(cmd *cobra.Command, name string) (recording *replay.Recording, err error) {
	if isURL(name) {
		var id string
		if e.server, id, err = parseRecordingURL(name); err != nil {
			return nil, err
		}
		return e.server.recording(cmd.Context(), id)
	}
	file, err := openFile(name)
	if prefix, ok := hexPrefix(name); ok && errors.Is(err, fs.ErrNotExist) {
		return e.storedRecording(cmd.Context(), prefix)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	recording, err = e.readOne(file)
	if recording != nil && errors.Is(err, replay.ErrCutOff) {
		warn(cmd, "%v; the lines before it were used", inFile(name, err))
		return recording, nil
	}
	return recording, inFile(name, err)
}

// readOne is [replay.Read], except that a page game may follow the earlier games of its visit.
func (e *engines) readOne(file io.Reader) (*replay.Recording, error) {
	var head bytes.Buffer
	start, _ := replay.NewReader(io.TeeReader(file, &head)).Next() // an error comes again below
	whole := io.MultiReader(&head, file)
	if !page.Is(&start) {
		return replay.Read(whole)
	}
	reader := replay.NewReader(whole)
	first, err := reader.Recording()
	if err != nil {
		return first, err
	}
	games, err := page.ReadVisit(first, reader)
	for _, game := range games {
		e.see(game)
	}
	return games[len(games)-1], err
}

// sourceName returns what errors call such an argument. A URL may hold a secret,
// so it is not repeated.
func sourceName(name string) string {
	if _, id, err := parseRecordingURL(name); isURL(name) && err == nil {
		return "recording " + id
	}
	return name
}

// hexPrefix reports whether a name can be the first digits of an id or a build.
func hexPrefix(name string) (prefix string, ok bool) {
	prefix = strings.ToLower(strings.TrimSpace(name))
	return prefix, len(prefix) >= 4 && strings.Trim(prefix, "0123456789abcdef") == ""
}

func (e *engines) storedRecording(ctx context.Context, prefix string) (*replay.Recording, error) {
	if e.db == nil {
		return nil, fmt.Errorf("there is no file %s; to read a stored recording, name its database with --db", prefix)
	}
	found, err := findByPrefix(ctx, e.db, prefix)
	if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("there is no file %s, and no stored recording's id begins so", prefix)
	} else if err != nil {
		return nil, err
	}
	return loadStored(ctx, e.db, found.Seq)
}

// findByPrefix returns the one recording whose id begins so, or [store.ErrNotFound].
func findByPrefix(ctx context.Context, db *store.Store, prefix string) (*store.Summary, error) {
	page, err := db.List(ctx, store.Filter{IDPrefix: prefix}, "", 2)
	switch found := page.Recordings; {
	case err != nil:
		return nil, err
	case len(found) == 0:
		return nil, store.ErrNotFound
	case len(found) > 1:
		return nil, fmt.Errorf("more than one id begins with %s, such as %s and %s; give more digits", prefix, found[0].ID, found[1].ID)
	default:
		return &found[0], nil
	}
}

func loadStored(ctx context.Context, db *store.Store, seq int64) (*replay.Recording, error) {
	stored, err := db.LoadSeq(ctx, seq)
	if err != nil {
		return nil, err
	}
	return stored.Recording()
}
