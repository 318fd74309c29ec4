package viewer

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/dashboard/internal/share"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	pagegame "github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// subject is the recording in view, and where it came from. Exactly one of
// summary, public and file is set.
type subject struct {
	*replay.Recording
	// path is the page's own, below the base path.
	path    string
	summary *store.Summary
	// public says that it came by a share link, without the player's details.
	public bool
	file   *file
	// shareToken is the link's, if it is public.
	shareToken string
	// earlier finds the games before a page game.
	earlier pagegame.Finder
}

func (s *Section) stored(_ http.ResponseWriter, r *http.Request) (*subject, error) {
	stored, err := s.load(r)
	if err != nil {
		return nil, err
	}
	recording, err := stored.Recording()
	return &subject{Recording: recording, path: "dashboard/recordings/" + stored.ID, summary: &stored.Summary, earlier: pagegame.InStore(s.store)}, err
}

func (s *Section) load(r *http.Request) (*store.Stored, error) {
	stored, err := s.store.View(r.Context(), strings.ToLower(chi.URLParam(r, "id")))
	if errors.Is(err, store.ErrNotFound) {
		return nil, ui.Refuse(http.StatusNotFound, "There is no such recording. It may not have been uploaded yet, or it was deleted.")
	}
	return stored, err
}

func (s *Section) shared(_ http.ResponseWriter, r *http.Request) (*subject, error) {
	token := chi.URLParam(r, "token")
	recording, err := share.Open(r.Context(), s.store, token)
	if errors.Is(err, store.ErrNotFound) {
		return nil, ui.Refuse(http.StatusNotFound, "This link shows nothing. It was revoked, or its recording was deleted, or it is mistyped.")
	}
	return &subject{Recording: recording, path: "share/" + token, public: true, shareToken: token, earlier: share.Earlier(s.store)}, err
}

// share makes a link, or revokes the one that the form names.
func (s *Section) share(w http.ResponseWriter, r *http.Request) error {
	stored, err := s.load(r)
	if err != nil {
		return err
	}
	if token := r.PostFormValue("revoke"); token != "" {
		err = share.Revoke(r.Context(), s.store, &stored.Summary, token)
	} else {
		err = share.Create(r.Context(), s.store, &stored.Summary, linksSeen(r))
	}
	if errors.Is(err, share.ErrRevealsUser) {
		return ui.Refuse(http.StatusConflict, "%s Download the recording instead.", ui.Sentence(err.Error()))
	} else if err != nil {
		return err
	}
	return ui.Redirect(w, r, ui.RecordingURL(r.Context(), stored.ID, viewIn(r)...)+"#share")
}

// viewIn returns the pairs of name and value that say what a form's page was showing.
func viewIn(r *http.Request) (pairs []string) {
	for _, name := range []string{"tick", "turn", "report", "build"} {
		pairs = append(pairs, name, r.PostFormValue(name))
	}
	return pairs
}

// linksSeen returns how many links the form's page listed, or any number if it does not say.
func linksSeen(r *http.Request) int {
	n, err := strconv.ParseUint(r.PostFormValue("links"), 10, 31)
	if err != nil {
		return math.MaxInt32
	}
	return int(n)
}

func (s *subject) isPageGame() bool { return pagegame.Is(&s.Start) }

func (s *subject) beganFromSave() bool { return len(s.Start.SavedState) > 0 && !s.isPageGame() }

// lastTick is the latest tick of any line that the game reached.
func (s *subject) lastTick() (tick int64) {
	for i := range s.Lines {
		if s.Lines[i].Type == replay.EndLine {
			return s.Lines[i].Tick
		}
		tick = max(tick, s.Lines[i].Tick)
	}
	return tick
}
