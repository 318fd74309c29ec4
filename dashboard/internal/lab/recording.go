package lab

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// fromRecording takes the level as the recording's own build knew it, even if it is
// to be tried on another.
func (l *Lab) fromRecording(ctx context.Context, s *subject, id, build string, query url.Values) error {
	stored, err := l.store.View(ctx, strings.ToLower(id))
	if errors.Is(err, store.ErrNotFound) {
		return ui.NotFound("recording", "There is no recording “%s”. It may have been deleted.", ui.Clip(id, 64))
	} else if err != nil {
		return err
	}
	recording, err := stored.Recording()
	if err != nil {
		return err
	}
	start := &recording.Start
	own, err := l.rules(ctx, start.Game, s.buildWith(start.Game, start.Build, s.current))
	if err != nil {
		return err
	}
	s.recording, s.seed, s.tick = stored.ID, start.Seed, query.Get("tick")
	if s.original, err = own.info.Level(start.Level); err != nil {
		return ui.Refuse(http.StatusUnprocessableEntity, "That recording's level cannot be opened: %s.", ui.Clip(err.Error(), 400))
	}
	if s.tick != "" {
		if err := s.takePosition(ctx, own.engine, recording, query); err != nil {
			return err
		}
	}
	return l.setRules(ctx, s, start.Game, cmp.Or(build, own.build))
}

func (s *subject) takePosition(ctx context.Context, e replay.Engine, recording *replay.Recording, query url.Values) error {
	tick, err := strconv.ParseInt(s.tick, 10, 64)
	if err != nil || tick < 0 {
		return ui.Invalid("tick", "The tick must be a whole number from 0, not “%s”.", ui.Clip(s.tick, 32))
	}
	most, err := readNumber(query, "inputs", replay.MaxLines, 0, replay.MaxLines)
	if err != nil {
		return err
	}
	s.inputs = query.Get("inputs")
	var inputs uint64
	recording.Lines = slices.DeleteFunc(recording.Lines, func(line replay.Line) bool {
		if line.Type == replay.InputLine {
			inputs++
		}
		return line.Type == replay.InputLine && inputs > most
	})
	ctx, stop := context.WithTimeout(ctx, checkTimeout)
	defer stop()
	if position, err := replay.Position(ctx, e, recording, tick); err == nil {
		s.original = position
	} else {
		s.tick, s.inputs, s.notice = "", "", "That position cannot be written as a level, so this is the level on which the game began."
	}
	return nil
}
