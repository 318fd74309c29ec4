// Package leaderboardapi owns the public routes that read a leaderboard, enter a game and give an entry's replay.
package leaderboardapi

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"

	"github.com/tidemark-replay/tidemark/internal/httpapi/params"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/internal/leaderboard"
	"github.com/tidemark-replay/tidemark/internal/store"
)

const (
	path = "/api/v1/leaderboards/{game}"
	// maxPerMinute is how many entries and replays one client may ask for. A class behind one address stays under it.
	maxPerMinute = 300
)

// Routes adds the routes, which need no token. If limited is false, a client may ask for any number.
func Routes(r chi.Router, boards *leaderboard.Boards, limited bool) {
	r = r.With(anyOrigin)
	a, rateLimited := api{boards}, r
	if limited {
		rateLimited = r.With(httprate.LimitBy(maxPerMinute, time.Minute,
			func(r *http.Request) (string, error) {
				return httprate.CanonicalizeIP(middleware.GetClientIP(r.Context())), nil
			},
			httprate.WithLimitHandler(func(w http.ResponseWriter, _ *http.Request) {
				reply.Refuse(w, http.StatusTooManyRequests, "too many entries and replays have been asked for from this address; try again in a minute")
			})))
	}
	r.Get(path, answer(a.read))
	r.Options(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Access-Control-Allow-Headers", "Content-Type, X-Recording-Key")
		w.WriteHeader(http.StatusNoContent)
	})
	rateLimited.Post(path, answer(a.enter))
	rateLimited.Get(path+"/entries/{id}", answer(a.replay))
}

// anyOrigin is safe here, since no answer depends on a cookie and entering takes the recording's own key.
func anyOrigin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		next.ServeHTTP(w, r)
	})
}

func answer(do func(r *http.Request, game string) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		const maxBodyBytes = 4 << 10
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		value, err := do(r, cleanName(chi.URLParam(r, "game")))
		_, wrong := errors.AsType[*params.Error](err)
		switch _, refused := errors.AsType[leaderboard.Refusal](err); {
		case wrong:
			reply.Refuse(w, http.StatusBadRequest, err.Error())
		case refused && r.Method == http.MethodPost:
			reply.Refuse(w, http.StatusUnprocessableEntity, err.Error())
		case refused:
			reply.Refuse(w, http.StatusNotFound, err.Error())
		case errors.Is(err, store.ErrWrongKey):
			reply.Refuse(w, http.StatusForbidden, "only its player can enter a game: X-Recording-Key must be the key that it was uploaded with")
		case errors.Is(err, leaderboard.ErrNotYet):
			reply.Refuse(w, http.StatusConflict, err.Error())
		case errors.Is(err, store.ErrNotFound):
			reply.Refuse(w, http.StatusNotFound, "there is no such game or entry")
		case err != nil:
			reply.Fail(w, r, err)
		default:
			reply.JSON(w, http.StatusOK, value)
		}
	}
}

// cleanName makes a name from an address fit for either database.
func cleanName(text string) string {
	return strings.ToLower(strings.TrimSpace(strings.ReplaceAll(strings.ToValidUTF8(text, "?"), "\x00", "?")))
}

type api struct{ boards *leaderboard.Boards }

func (a api) read(r *http.Request, game string) (any, error) {
	const maxPlaces = 100
	query := r.URL.Query()
	board := leaderboard.Board{Environment: store.EnvironmentName(query.Get("environment")), Game: game, Level: cleanName(query.Get("level")), Revision: cleanName(query.Get("revision"))}
	if text := cleanName(query.Get("seed")); text != "" {
		seed, err := strconv.ParseUint(text, 10, 64)
		if board.Seed = &seed; err != nil {
			return nil, &params.Error{Name: "seed", Message: "A seed is a whole number from 0 to 18446744073709551615."}
		}
	}
	most, err := strconv.Atoi(cmp.Or(query.Get("limit"), strconv.Itoa(leaderboard.TopPlaces)))
	if err != nil || most < 1 || most > maxPlaces {
		return nil, &params.Error{Name: "limit", Message: "A limit is a whole number from 1 to 100."}
	}
	player := cleanName(query.Get("player"))
	if board, err = a.boards.Find(r.Context(), board, player); err != nil {
		return nil, err
	}
	standings, err := a.boards.Read(r.Context(), board, player, most)
	return struct {
		Level    string `json:"level"`
		Revision string `json:"revision"`
		leaderboard.Standings
	}{board.Level, board.Revision, standings}, err
}

func (a api) enter(r *http.Request, game string) (any, error) {
	var body struct{ Recording, Name string }
	err := json.NewDecoder(r.Body).Decode(&body)
	if body.Recording = cleanName(body.Recording); err != nil || len(body.Recording) != 32 || !params.IsHex(body.Recording) {
		return nil, &params.Error{Name: "body", Message: `It must be JSON with "name", and with "recording", which is 32 hexadecimal digits.`}
	}
	return a.boards.Enter(r.Context(), leaderboard.Request{Game: game, Recording: body.Recording, Key: r.Header.Get("X-Recording-Key"), Name: body.Name})
}

func (a api) replay(r *http.Request, game string) (any, error) {
	id, _ := strconv.ParseInt(chi.URLParam(r, "id"), 10, 64) // no entry has the id 0
	return a.boards.Replay(r.Context(), game, id)
}
