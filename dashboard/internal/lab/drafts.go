package lab

import (
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/publishing"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/replay"
)

// saveDraft stores the text in the body, or gives the draft up if there is none. It answers with the draft as it
// then stands, which after a conflict is somebody else's.
func (l *Lab) saveDraft(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	s, err := l.subject(r.Context(), query)
	if err != nil {
		return err
	}
	base, err := readNumber(query, "base", 0, 0, math.MaxInt32)
	if err != nil {
		return err
	}
	text, err := readText(w, r)
	if err != nil {
		return err
	}
	edit := levels.Edit{Draft: s.draftKey(), Text: text, Base: int64(base), Tab: ui.Clip(ui.Clean(query.Get("tab")), 40), Step: query.Has("step")}
	newest, err := s.drafts.Save(r.Context(), edit)
	conflict := errors.Is(err, levels.ErrDraftChanged)
	if err != nil && !conflict {
		return err
	}
	reply.JSON(w, http.StatusOK, map[string]any{"draft": newest, "conflict": conflict})
	return nil
}

// A step is a version in a draft's history.
type step struct {
	levels.Version
	// change says how it differs from the one before.
	change string
	sound  bool
}

func (l *Lab) history(w http.ResponseWriter, r *http.Request) error {
	s, err := l.subject(r.Context(), r.URL.Query())
	if err != nil {
		return err
	}
	versions, err := s.drafts.History(r.Context(), s.draftKey())
	if err != nil {
		return err
	}
	steps, before := make([]step, len(versions)), s.original
	for i, v := range slices.Backward(versions) {
		steps[i] = step{Version: v, change: "Not yet a level"}
		if level, err := replay.ReadLevel(strings.NewReader(v.Text)); v.Text == "" {
			steps[i].change, before = "Went back to the original", s.original
		} else if err == nil {
			steps[i].change, steps[i].sound, before = describeChange(before, level), true, level
		}
	}
	return ui.Render(w, r, historyList(s, steps))
}

func describeChange(before, after field.Value) string {
	const most = 4
	var changes []string
	for _, d := range publishing.Differences(before, after) {
		change := ui.Clip(d.Path, 40)
		if d.Old.Kind() == field.KindNumber && d.New.Kind() == field.KindNumber {
			change += " " + d.Old.String() + " → " + d.New.String()
		}
		changes = append(changes, change)
	}
	switch {
	case len(changes) == 0:
		return "Only the layout or the comments"
	case len(changes) > most:
		return strings.Join(changes[:most], ", ") + " and " + ui.Count(len(changes)-most) + " more"
	}
	return strings.Join(changes, ", ")
}

// play hands a draft to the players' page: its newest version, or the one that the address names.
func (l *Lab) play(w http.ResponseWriter, r *http.Request) error {
	ctx, query := r.Context(), r.URL.Query()
	s, err := l.subject(ctx, query)
	if err != nil {
		return err
	} else if !s.playable(ctx) {
		return ui.Refuse(http.StatusNotFound, "This server has no page for playing %s.", s.info.Title)
	}
	number, err := readNumber(query, "version", 0, 1, math.MaxInt32)
	if err != nil {
		return err
	}
	versions, err := s.drafts.History(ctx, s.draftKey())
	if err != nil {
		return err
	}
	text := s.original.String()
	if i := slices.IndexFunc(versions, func(v levels.Version) bool { return number == 0 || v.Number == int64(number) }); i < 0 && number > 0 {
		return ui.Refuse(http.StatusNotFound, "The draft's history no longer has version %d.", number)
	} else if i >= 0 && versions[i].Text != "" {
		text = versions[i].Text
	}
	ctx, stop := context.WithTimeout(ctx, checkTimeout)
	defer stop()
	level, _, bad := s.load(ctx, text, s.seed, 0)
	if bad != nil {
		return ui.Refuse(http.StatusUnprocessableEntity, "This draft cannot be played until its error is mended: %s.", strings.TrimPrefix(bad.Field+": "+bad.Message, ": "))
	}
	return ui.Render(w, r, playPage(s, level))
}
