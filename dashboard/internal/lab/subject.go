package lab

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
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
	// revision is that of the original, if the address names a published one. from names the level that
	// the original copies, if it is a new one.
	revision, from string
	// notice says why this is not quite what was asked for.
	notice string

	current string
	stored  []store.Build
	// published and drafts are the game's.
	published *levels.Published
	drafts    levels.Drafts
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
	if err := l.setRules(ctx, s, game, cmp.Or(build, s.buildWith(game, s.current))); err != nil {
		return nil, err
	}
	return s, l.findOriginal(ctx, s, build, query)
}

func (l *Lab) setRules(ctx context.Context, s *subject, game, build string) (err error) {
	if s.rules, err = l.rules(ctx, game, build); err != nil {
		return err
	}
	s.drafts = levels.Drafts{Store: l.store, Game: game}
	s.published, err = levels.Read(ctx, l.store.Reader(), game)
	return err
}

// findOriginal takes the level that the address names, in the revision that most players get.
func (l *Lab) findOriginal(ctx context.Context, s *subject, build string, query url.Values) (err error) {
	if s.revision = query.Get("revision"); s.revision != "" {
		if s.original, err = levels.Content(ctx, l.store.Reader(), s.info.Name, ui.Clean(s.revision)); errors.Is(err, store.ErrNotFound) {
			return ui.NotFound("revision", "No revision “%s” of a level of %s has been published.", ui.Clip(s.revision, 16), s.info.Title)
		}
		return err
	}
	first, name := s.info.LevelName(field.Value{}), strings.TrimSpace(ui.Clean(query.Get("level")))
	if found, err := l.findLevel(ctx, s, cmp.Or(name, first)); found || err != nil {
		return err
	}
	if name != "" {
		draft, err := s.drafts.Newest(ctx, levels.Key(name))
		if err != nil {
			return err
		} else if query.Has("from") {
			return l.beginLevel(ctx, s, name, cmp.Or(query.Get("from"), first))
		}
		// Analytics also names the levels that players brought themselves.
		played, err := l.store.List(ctx, store.Filter{Game: s.info.Name, Level: name}, "", 1)
		switch {
		case err != nil:
			return err
		case len(played.Recordings) > 0:
			return l.fromRecording(ctx, s, played.Recordings[0].ID, build, query)
		case draft.Text != "":
			return l.beginLevel(ctx, s, nameOf(draft), first)
		}
		s.notice = s.info.Title + " has no level “" + ui.Clip(name, 64) + "” on this build, so this is its first."
	}
	return l.firstLevel(ctx, s)
}

func (l *Lab) firstLevel(ctx context.Context, s *subject) error {
	found, err := l.findLevel(ctx, s, s.info.LevelName(field.Value{}))
	if !found && err == nil {
		s.original, err = s.info.Level(field.Value{})
	}
	return err
}

// findLevel takes a level's live revision, or the build's own, or else the last that was published.
func (l *Lab) findLevel(ctx context.Context, s *subject, name string) (found bool, err error) {
	published := s.published.Level(name)
	revision := published.Live()
	if own, unknown := s.info.Level(field.StringValue(name)); unknown == nil && revision == "" {
		s.original = own
		return true, nil
	}
	for _, change := range slices.Backward(published.Changes) {
		revision = cmp.Or(revision, change.Revision)
	}
	if revision != "" {
		s.original, err = levels.Content(ctx, l.store.Reader(), s.info.Name, revision)
	}
	return revision != "", err
}

// beginLevel makes a copy of one level the start of a new one.
func (l *Lab) beginLevel(ctx context.Context, s *subject, name, from string) error {
	if err := levels.CheckName(name); err != nil {
		return ui.Invalid("level", "%s", ui.Sentence(err.Error()))
	}
	found, err := l.findLevel(ctx, s, from)
	if !found && err == nil {
		err = l.firstLevel(ctx, s)
	}
	fields := slices.DeleteFunc(slices.Clone(s.original.Fields()), func(f field.Field) bool { return levels.Key(f.Name) == "name" })
	s.from = cmp.Or(s.levelName(), "nothing")
	s.original = field.ObjectValue(slices.Insert(fields, 0, field.Field{Name: "name", Value: field.StringValue(name)})...)
	return err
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

func (l *Lab) rules(ctx context.Context, game, build string) (rules, error) {
	build = cmp.Or(build, l.builds.CurrentID())
	if _, err := l.store.PageManifest(ctx, build); err == nil {
		return rules{}, ui.NotFound("game", "That is a page game. Only its own code can read its levels, so the lab cannot open them. “tidemark level publish” gives it one from a file.")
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
