package ui

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"mime"
	"net/http"

	"github.com/a-h/templ"

	"github.com/tidemark-replay/tidemark/internal/store"
)

// Handler is a handler that may fail. A [Refusal] or a [FieldError] is shown to the
// visitor; any other error is logged, and the page says no more than that.
type Handler func(http.ResponseWriter, *http.Request) error

func (h Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil || r.Context().Err() != nil {
		return
	}
	refusal, field := &Refusal{http.StatusInternalServerError, "The server could not make this page. Its log has the cause."}, ""
	if refused, ok := errors.AsType[*Refusal](err); ok {
		refusal = refused
	} else if invalid, ok := errors.AsType[*FieldError](err); ok {
		refusal, field = &Refusal{invalid.status(), invalid.Message}, invalid.Field
	} else if errors.Is(err, store.ErrUnavailable) {
		refusal = &Refusal{http.StatusServiceUnavailable, "The database is unavailable, so nothing was changed. Go back and try again shortly."}
	} else {
		slog.ErrorContext(r.Context(), "a dashboard page failed", "route", r.Pattern, "error", err)
	}
	if err := RenderStatus(w, r, refusal.Status, errorPage(refusal, field, wayBackFrom(r))); err != nil {
		http.Error(w, refusal.Message, refusal.Status)
	}
}

// Refusal is an error fit for the visitor to read.
type Refusal struct {
	Status  int
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a [*Refusal]. Its message is whole sentences that say what was
// wrong and what to do.
func Refuse(status int, format string, args ...any) error {
	return &Refusal{status, fmt.Sprintf(format, args...)}
}

// ReadForm fills a request's PostForm, or returns a [*Refusal].
func ReadForm(w http.ResponseWriter, r *http.Request) error {
	const maxFormBytes = 256 << 10
	r.Body = http.MaxBytesReader(w, r.Body, maxFormBytes)
	if err := r.ParseForm(); err != nil {
		return Refuse(http.StatusBadRequest, "The form is malformed or over %d KB, so nothing was changed.", maxFormBytes>>10)
	}
	return nil
}

// Render answers with a page.
func Render(w http.ResponseWriter, r *http.Request, page templ.Component) error {
	return RenderStatus(w, r, http.StatusOK, page)
}

// RenderStatus is [Render] with another status. It sends nothing if the page
// fails, so that an error page can take its place.
func RenderStatus(w http.ResponseWriter, r *http.Request, status int, page templ.Component) error {
	var body bytes.Buffer
	if err := page.Render(r.Context(), &body); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = body.WriteTo(w) // fails only if the visitor has gone
	return nil
}

// Attach sets the headers of a file to be saved under a name.
func Attach(w http.ResponseWriter, name, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	w.Header().Set("Cache-Control", "no-store")
}

// Redirect sends the visitor on to an address that [URL] made.
func Redirect(w http.ResponseWriter, r *http.Request, address string) error {
	http.Redirect(w, r, address, http.StatusSeeOther)
	return nil
}
