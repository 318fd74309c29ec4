package viewer

import (
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/tidemark-replay/tidemark/dashboard/internal/notes"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

// changeNotes pins a note to the form's frame, or removes the one that it names.
func (s *Section) changeNotes(w http.ResponseWriter, r *http.Request) error {
	stored, err := s.load(r)
	if err != nil {
		return err
	}
	text := strings.TrimSpace(strings.NewReplacer("\r\n", "\n", "\x00", "").Replace(strings.ToValidUTF8(r.PostFormValue("text"), "\ufffd")))
	numbers, err := readNumbers(r.PostForm, "tick", "turn", "remove")
	switch runes := utf8.RuneCountInString(text); {
	case err != nil:
	case numbers["remove"] != unset:
		err = notes.Remove(r.Context(), s.store, stored.Seq, numbers["remove"])
	case runes == 0:
		err = ui.Invalid("text", "The note is empty.")
	case runes > notes.MaxRunes:
		err = ui.Invalid("text", "The note has %d characters, and may have %d.", runes, notes.MaxRunes)
	default:
		err = notes.Add(r.Context(), s.store, stored.Seq, notes.Note{Tick: max(numbers["tick"], 0), Turn: max(numbers["turn"], 0), Text: text})
	}
	if errors.Is(err, notes.ErrFull) {
		return ui.Invalid("text", "This recording has %d notes, which is the most. Remove one first.", notes.MaxNotes)
	} else if err != nil {
		return err
	}
	return ui.Redirect(w, r, ui.RecordingURL(r.Context(), stored.ID, viewIn(r)...)+"#notes")
}
