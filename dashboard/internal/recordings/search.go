package recordings

import (
	"context"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/problem"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/text/fold"
)

const problemsFound = 10

// findings are the results of a search. Digits alone may be both a reference and a
// seed.
type findings struct {
	text string
	// prefix is the part of the text by which byID was found.
	prefix       string
	seed         *uint64
	byID, bySeed store.Page
	// reports are those of the one recording that a reference names. They all have that reference.
	reports  []problem.Report
	problems []problem.Problem
	// player is the newest recording of the player whose id, or whose studio's id, is the text. It may be nil.
	player *store.Summary
}

func (s *Section) search(w http.ResponseWriter, r *http.Request) (err error) {
	ctx, found := r.Context(), &findings{text: strings.TrimSpace(r.URL.Query().Get("q"))}
	if found.text == "" {
		return ui.Redirect(w, r, ui.URL(ctx, string(ui.Recordings)))
	}
	if err := s.findRecordings(ctx, found); err != nil {
		return err
	}
	if err := s.findPlayer(ctx, found); err != nil {
		return err
	}
	if address := found.only(ctx); address != "" {
		return ui.Redirect(w, r, address)
	}
	if len(found.prefix) < referenceDigits {
		found.problems, err = problem.NewInbox(s.store).List(ctx, problem.Filter{Text: found.text}, problem.LastSeen, 0, problemsFound)
		if err != nil {
			return err
		}
	}
	return ui.Render(w, r, searchPage(found))
}

func (s *Section) findRecordings(ctx context.Context, found *findings) (err error) {
	text := fold.Text(found.text)
	for _, prefix := range idPrefixes(text) {
		if found.byID, err = s.store.List(ctx, store.Filter{IDPrefix: prefix}, "", pageSize); err != nil {
			return err
		}
		if len(found.byID.Recordings) > 0 {
			found.prefix = prefix
			break
		}
	}
	if list := found.byID.Recordings; len(list) == 1 && len(found.prefix) < idDigits {
		if found.reports, err = problem.NewInbox(s.store).ReportsOf(ctx, list[0].Seq); err != nil {
			return err
		}
	}
	if found.seed = params.SeedIn(text); found.seed != nil {
		found.bySeed, err = s.store.List(ctx, store.Filter{Seed: found.seed}, "", pageSize)
	}
	return err
}

func (s *Section) findPlayer(ctx context.Context, found *findings) error {
	filters := []store.Filter{{User: store.UserName(found.text)}}
	if id := fold.Text(found.text); isPlayerID(id) {
		filters = append(filters, store.Filter{Player: id})
	}
	for _, filter := range slices.DeleteFunc(filters, func(f store.Filter) bool { return f.User+f.Player == "" }) {
		if page, err := s.store.List(ctx, filter, "", 1); err != nil {
			return err
		} else if len(page.Recordings) > 0 {
			found.player = &page.Recordings[0]
			found.player.User = filter.User
			return nil
		}
	}
	return nil
}

// only returns the address of the one thing that the search can mean, or "" if there is a choice.
func (f *findings) only(ctx context.Context) string {
	// A short number that happens to begin an id was more likely meant as a seed.
	meantSeed := f.seed != nil && strconv.FormatUint(*f.seed, 10) == f.prefix && (len(f.prefix) < referenceDigits || len(f.bySeed.Recordings) > 0)
	switch {
	case f.player != nil && len(f.byID.Recordings)+len(f.bySeed.Recordings) == 0:
		return ui.PlayerURL(ctx, f.player)
	case f.player != nil || len(f.byID.Recordings) != 1 || meantSeed || len(f.reports) > 1:
		return ""
	case len(f.reports) == 1:
		return reportURL(ctx, &f.reports[0])
	default:
		return ui.RecordingURL(ctx, f.byID.Recordings[0].ID)
	}
}

// reportURL opens the viewer at a report. A script's lines have no numbers.
func reportURL(ctx context.Context, r *problem.Report) string {
	if r.Line == 0 {
		return ui.TickURL(ctx, r.Recording.ID, r.Tick)
	}
	return ui.RecordingURL(ctx, r.Recording.ID, "report", strconv.Itoa(r.Line))
}
