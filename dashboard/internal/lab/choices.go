package lab

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/turntable"
	"github.com/tidemark-replay/tidemark/replay"
)

func (s *subject) levelName() string { return s.info.LevelName(s.original) }

// address returns a route's address for this subject.
func (s *subject) address(ctx context.Context, route string) string {
	return ui.URL(ctx, strings.TrimPrefix(route, "/"),
		"game", s.info.Name, "build", s.build, "level", s.levelName(), "recording", s.recording, "tick", s.tick, "inputs", s.inputs,
		"revision", s.revision, "from", s.from)
}

// draftKey names the draft on the server. A level has one, whichever revision of it is opened and on whichever
// build. Only a position, and a level with no name, go by their recording.
func (s *subject) draftKey() string {
	if name := levels.Key(ui.Clean(s.levelName())); s.recording == "" || s.tick == "" && name != "" {
		return ui.Clip(name, 200)
	}
	return positionPrefix + s.recording + "." + s.tick + "." + s.inputs
}

// positionPrefix begins with a space, which no level's key does, so the two cannot collide.
const positionPrefix = " recording."

// localName is the name under which a browser keeps the edits that the server does not have.
func (s *subject) localName() string {
	if s.recording != "" {
		name := s.info.Name + ".recording." + s.recording + "." + s.tick
		if s.inputs != "" {
			name += "." + s.inputs
		}
		return name
	} else if s.revision != "" {
		return s.info.Name + ".revision." + s.revision
	}
	return s.info.Name + ".level." + s.levelName()
}

// playable reports whether the players' pages have the game.
func (s *subject) playable(ctx context.Context) bool {
	return slices.ContainsFunc(ui.SiteOf(ctx).Games, func(info engine.Info) bool { return info.Name == s.info.Name })
}

// levelOptions lists the levels that players get, in order, and then those that are only drafts.
func (s *subject) levelOptions(drafts []levels.Version) (options []ui.Option) {
	for i, name := range s.published.Names(s.info) {
		options = append(options, ui.Option{Value: name, Label: strconv.Itoa(i+1) + ". " + ui.Clip(name, 32)})
	}
	for _, draft := range drafts {
		i := slices.IndexFunc(options, func(o ui.Option) bool { return levels.Key(o.Value) == draft.Draft })
		switch {
		case i >= 0:
			options[i].Label += " (has a draft)"
		case !strings.HasPrefix(draft.Draft, positionPrefix):
			options = append(options, ui.Option{Value: nameOf(draft), Label: ui.Clip(nameOf(draft), 32) + " (only a draft)"})
		}
	}
	return options
}

// nameOf returns the level's name as the draft's text spells it, or else the draft's key.
func nameOf(draft levels.Version) string {
	level, _ := replay.ReadLevel(strings.NewReader(draft.Text)) // text that is no level has no name
	if name := (*engine.Info)(nil).LevelName(level); levels.Key(name) == draft.Draft {
		return name
	}
	return draft.Draft
}

// status says who gets the original.
func (s *subject) status() levels.Status {
	return s.published.Status(s.info, s.levelName(), turntable.Revision(s.info, s.original))
}

// isPinned reports whether an address asks for one revision, and not for the level as it is being worked on.
func (s *subject) isPinned(query url.Values) bool {
	isOldRecording := query.Get("recording") != "" && s.tick == "" && s.status() != levels.Live
	return (s.revision != "" || isOldRecording) && !query.Has("draft")
}

// isOriginal reports whether a text has the original's content.
func (s *subject) isOriginal(text string) bool {
	level, err := replay.ReadLevel(strings.NewReader(text))
	return err == nil && turntable.SameLevel(level, s.original)
}

// previewFigures is the line under a draft's picture: "62 gems · danger 10%".
func previewFigures(info *engine.Info, frame replay.Frame) string {
	var figures []string
	if frame.Scene != nil && (len(frame.Scene.Pieces) > 0 || len(frame.Scene.Shapes) == 0) {
		figures = append(figures, ui.CountOf(len(frame.Scene.Pieces), info.Nouns().Piece))
	}
	if frame.Status.Danger > 0 || ui.HasDanger(info) {
		figures = append(figures, "danger "+strconv.Itoa(frame.Status.Danger)+"%")
	}
	if frame.Scene == nil {
		figures = append(figures, info.Title+" has no picture")
	}
	if frame.Status.Outcome != "" {
		figures = append(figures, string(frame.Status.Outcome)+" at "+ui.Length(frame.Status.Tick))
	}
	return strings.Join(figures, " · ")
}

func (s *subject) title() string {
	return cmp.Or(ui.Clip(s.levelName(), 40), "Level") + " · Level lab"
}
