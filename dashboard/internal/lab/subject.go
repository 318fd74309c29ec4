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
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// rules is a game on one build.
type rules struct {
	engine replay.Engine
	info   *engine.Info
	build  string
}

// subject is what an address asks the lab to open.
type subject struct {
	rules
	// original is the level that a draft starts from and is compared with.
	original field.Value
	seed     uint64
	// recording is the id of the recording that the level comes from, if one does,
	// and tick is not empty if the level is a position in it.
	recording, tick string
	// inputs, if not empty, is how many of the recording's inputs that position has.
	inputs string
	// notice says why this is not quite what was asked for.
	notice string

	current string
	stored  []store.Build
}

func (l *Lab) subject(ctx context.Context, query url.Values) (s *subject, err error) {
	s = &subject{seed: 1, current: l.builds.CurrentID()}
	if s.stored, err = l.store.Builds(ctx); err != nil {
		return nil, err
	}
	build := query.Get("build")
	if build != "" && build != s.current {
		if build, err = ui.BuildNamed(s.stored, build); err != nil {
			return nil, err
		}
	}
	if id := query.Get("recording"); id != "" {
		return s, l.fromRecording(ctx, s, id, build, query)
	}
	game := query.Get("game")
	if games := ui.SiteOf(ctx).Games; game == "" && len(games) > 0 {
		game = games[0].Name
	}
	if s.rules, err = l.rules(ctx, game, cmp.Or(build, s.buildWith(game, s.current))); err != nil {
		return nil, err
	}
	name := query.Get("level")
	if name != "" {
		if level, unknown := s.info.Level(field.StringValue(name)); unknown == nil {
			s.original = level
			return s, nil
		}
		// Analytics also names the levels that players brought themselves.
		played, err := l.store.List(ctx, store.Filter{Game: game, Level: name}, "", 1)
		if err != nil {
			return nil, err
		} else if len(played.Recordings) > 0 {
			return s, l.fromRecording(ctx, s, played.Recordings[0].ID, build, query)
		}
		s.notice = s.info.Title + " has no level “" + ui.Clip(name, 64) + "” on this build, so this is its first."
	}
	s.original, err = s.info.Level(field.Value{})
	return s, err
}

// buildWith returns the first of the preferred builds that has a game, or else the
// newest that does.
func (s *subject) buildWith(game string, preferred ...string) string {
	builds := ui.BuildsWith(s.stored, game)
	for _, id := range preferred {
		if slices.ContainsFunc(builds, func(b store.Build) bool { return b.ID == id }) {
			return id
		}
	}
	if len(builds) > 0 {
		return builds[0].ID
	}
	return s.current
}

func (s *subject) isPageGame(game string) bool {
	return slices.ContainsFunc(ui.BuildsWith(s.stored, game), func(b store.Build) bool { return b.Page })
}

func (l *Lab) rules(ctx context.Context, game, build string) (rules, error) {
	build = cmp.Or(build, l.builds.CurrentID())
	if _, err := l.store.PageManifest(ctx, build); err == nil {
		return rules{}, ui.NotFound("game", "That is a page game. Its levels are in its own code, so the lab cannot open them.")
	}
	e, err := l.builds.Engine(ctx, build)
	if err != nil {
		return rules{}, err
	}
	info := replay.Describe(e, game)
	if info == nil {
		return rules{}, ui.NotFound("game", "%s", ui.Sentence(engine.UnknownGame(ui.Clip(game, 64), e.Games()).Error()))
	}
	return rules{e, info, build}, nil
}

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
	s.rules, err = l.rules(ctx, start.Game, cmp.Or(build, own.build))
	return err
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
