// Package levelapi owns the public route from which a game's page gets its published levels.
package levelapi

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/internal/store"
)

var (
	playerID  = regexp.MustCompile(`^([0-9a-f]{32})?$`)
	buildName = regexp.MustCompile(`^([0-9a-f]{64})?$`)
)

// Routes adds the route, which needs no token.
func Routes(r chi.Router, publisher *levels.Publisher) {
	r.Get("/api/v1/levels/{game}", func(w http.ResponseWriter, r *http.Request) {
		// Anyone may read the answer, so any page may.
		w.Header().Set("Access-Control-Allow-Origin", "*")
		plain := func(text string) string { return strings.ToLower(strings.TrimSpace(text)) }
		game, player, build := plain(chi.URLParam(r, "game")), plain(r.URL.Query().Get("player")), plain(r.URL.Query().Get("build"))
		if !playerID.MatchString(player) {
			reply.Refuse(w, http.StatusBadRequest, "player must be 32 hexadecimal digits, as in a recording's start line")
			return
		} else if !buildName.MatchString(build) {
			reply.Refuse(w, http.StatusBadRequest, "build must be 64 hexadecimal digits, as in a recording's start line")
			return
		}
		offers, err := []levels.Offer(nil), store.ErrNotFound
		// Every name that a module's game may have is a valid one for a page game too.
		if page.CheckGameName(game) == nil {
			offers, err = publisher.Offers(r.Context(), game, player, build)
		}
		switch {
		case errors.Is(err, store.ErrNotFound):
			reply.Refuse(w, http.StatusNotFound, fmt.Sprintf("no stored build has a game %.40q", game))
		case err != nil:
			reply.Fail(w, r, err)
		default:
			reply.JSON(w, http.StatusOK, map[string]any{"levels": append([]levels.Offer{}, offers...)})
		}
	})
}
