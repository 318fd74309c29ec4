package lab

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/design/playtest"
	"github.com/tidemark-replay/tidemark/internal/httpapi/reply"
	"github.com/tidemark-replay/tidemark/replay"
)

const (
	checkTimeout = 10 * time.Second
	// maxFileBytes leaves room for indentation.
	maxFileBytes = 16 * replay.MaxLevelBytes
	// previewSeconds is how far the picture can be run on, with nobody playing.
	previewSeconds = 120
)

// checked is the answer to a check. It has a fault, or else the level and its picture.
type checked struct {
	// Text is for the editor, when a file was sent.
	Text  string `json:"text,omitempty"`
	Fault *fault `json:"fault,omitempty"`

	Level field.Value `json:"level,omitzero"`
	Name  string      `json:"name,omitempty"`
	// Warning is about something in a sound level that its author may not have meant.
	Warning string `json:"warning,omitempty"`
	// Picture is HTML, and Seconds how far into the game it was asked to be.
	Picture string `json:"picture,omitempty"`
	Seconds uint64 `json:"seconds"`

	// The rest take the picture's place if the query has "scene". A level with a fault may have a scene too, with
	// only the stage of its board. Figures is the line under it.
	Scene   field.Value `json:"scene,omitzero"`
	Status  field.Value `json:"status,omitzero"`
	Figures string      `json:"figures,omitempty"`
	// State has its pose, for a drawing module. It is given if the query has "state".
	State field.Value `json:"state,omitzero"`
	// Published says what publishing this level would replace.
	Published *standing `json:"published,omitempty"`
	Tunable   *tunable  `json:"tunable,omitempty"`
}

// check reads the level in the body, which may be a file as any editor saved it.
func (l *Lab) check(w http.ResponseWriter, r *http.Request) error {
	query := r.URL.Query()
	game, err := l.rules(r.Context(), query.Get("game"), query.Get("build"))
	if err != nil {
		return err
	}
	text, err := readText(w, r)
	if err != nil {
		return err
	}
	ctx, stop := context.WithTimeout(r.Context(), checkTimeout)
	defer stop()
	answer, err := game.check(ctx, text, query)
	if err != nil {
		return err
	}
	if query.Has("file") {
		answer.Text = text
	}
	if query.Has("scene") && answer.Fault == nil {
		answer.Tunable = tunableIn(game.info, answer.Level)
		if answer.Published, err = l.standingOf(ctx, game.info, answer.Level); err != nil {
			return err
		}
	}
	reply.JSON(w, http.StatusOK, answer)
	return nil
}

func (g rules) check(ctx context.Context, text string, query url.Values) (answer checked, err error) {
	seed, err := readSeed(query)
	if err != nil {
		return answer, err
	}
	seconds, err := readNumber(query, "seconds", 0, 0, previewSeconds)
	if err != nil {
		return answer, err
	}
	level, frame, bad := g.load(ctx, text, seed, int64(seconds)*engine.TicksPerSecond)
	if bad != nil && query.Has("scene") {
		return checked{Fault: bad, Scene: g.emptyBoard(ctx, level, seed)}, nil
	} else if bad != nil {
		return checked{Fault: bad}, nil
	}
	if !query.Has("seconds") && isBare(frame.Scene) {
		query.Set("seconds", "5")
		return g.check(ctx, text, query)
	}
	answer = checked{Level: level, Name: g.info.LevelName(level), Warning: playtest.NullWarning(level), Seconds: seconds}
	if query.Has("state") {
		answer.State = g.posedState(ctx, level, seed, frame.Status.Tick)
	}
	if query.Has("scene") {
		answer.Scene, answer.Status, answer.Figures = sceneValue(frame.Scene), valueOf(frame.Status.Fields), previewFigures(g.info, frame)
		return answer, nil
	}
	var html strings.Builder
	err = preview(g.info, frame).Render(context.WithoutCancel(ctx), &html)
	answer.Picture = html.String()
	return answer, err
}

// isBare reports whether a scene shows little but its stage, as a track does until its
// pieces have rolled in.
func isBare(scene *engine.Scene) bool {
	return scene != nil && scene.Stage != nil && len(scene.Stage.Cells) == 0 && len(scene.Pieces)+len(scene.Shapes) < 3
}

// load reads a draft and runs it, untouched, to a tick.
func (g rules) load(ctx context.Context, text string, seed uint64, tick int64) (field.Value, replay.Frame, *fault) {
	if strings.TrimSpace(text) == "" {
		return field.Value{}, replay.Frame{}, &fault{Message: "there is nothing here; a level is a JSON object, such as {}"}
	}
	level, err := replay.ReadLevel(strings.NewReader(text))
	if err != nil {
		return level, replay.Frame{}, syntaxFault(err)
	}
	frame, err := replay.Seek(ctx, g.engine, &replay.Recording{Start: replay.Start{Game: g.info.Name, Seed: seed, Level: level}}, tick)
	if refused, ok := errors.AsType[*replay.LineError](err); ok {
		return level, frame, fieldFault(text, refused.Cause)
	} else if err != nil && ctx.Err() != nil {
		return level, frame, &fault{Message: fmt.Sprintf("the game took more than %s to run this level", checkTimeout)}
	} else if err != nil {
		return level, frame, &fault{Message: err.Error()}
	}
	return level, frame, nil
}

// readText returns the body as an editor would hold it. Text that is not a level is
// no error here, since the editor is the place to mend it.
func readText(w http.ResponseWriter, r *http.Request) (string, error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxFileBytes))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return "", ui.Refuse(http.StatusRequestEntityTooLarge, "That is too large for a level, whose limit is %d KB.", replay.MaxLevelBytes>>10)
	} else if err != nil {
		return "", ui.Refuse(http.StatusBadRequest, "The level did not arrive whole. Try again.")
	}
	plain, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), body)
	readable := err == nil && utf8.Valid(plain) && bytes.IndexByte(plain, 0) < 0
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(plain))
	if readable && (!r.URL.Query().Has("file") || strings.Contains(strings.TrimSpace(text), "\n")) {
		return text, nil
	}
	// The file is packed in some way, or all on one line.
	level, err := replay.ReadLevel(bytes.NewReader(body))
	switch {
	case err == nil:
		return levels.Format(level), nil
	case readable:
		return text, nil
	default:
		return "", ui.Refuse(http.StatusBadRequest, "That file cannot be read as a level: %s.", err)
	}
}

func readSeed(query url.Values) (uint64, error) { return readNumber(query, "seed", 1, 0, 1<<64-1) }

func readNumber(query url.Values, name string, fallback, low, high uint64) (uint64, error) {
	text := strings.TrimSpace(query.Get(name))
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil || n < low || n > high {
		return 0, ui.Invalid(name, "“%s” will not do for %s: give a whole number from %d to %d.", ui.Clip(text, 32), name, low, high)
	}
	return n, nil
}
