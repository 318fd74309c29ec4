package ui

import (
	"context"
	"io"
	"log/slog"
	"net/http"
)

// Attachment is a response that becomes a file at its first write. Until then an
// error page can take its place.
type Attachment struct {
	To                http.ResponseWriter
	Name, ContentType string
	// BOM asks for the byte-order mark without which Excel does not read CSV as UTF-8.
	BOM   bool
	begun bool
}

// Begun reports whether anything has been written.
func (a *Attachment) Begun() bool { return a.begun }

func (a *Attachment) Write(p []byte) (int, error) {
	if !a.begun {
		a.begun = true
		Attach(a.To, a.Name, a.ContentType)
		if a.BOM {
			_, _ = io.WriteString(a.To, "\ufeff") // the next write fails too
		}
	}
	return a.To.Write(p)
}

// End is given the result of writing the file, and returns an error that a page can still show.
// After any other it breaks the connection, so that a part of a file is not taken for the whole.
func (a *Attachment) End(ctx context.Context, err error) error {
	if err == nil {
		_, err = a.Write(nil) // an empty file still needs its headers
	}
	if err == nil || !a.begun {
		return err
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "an export failed", "error", err)
	}
	panic(http.ErrAbortHandler)
}
