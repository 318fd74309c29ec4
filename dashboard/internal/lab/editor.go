package lab

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/filters"
	"github.com/tidemark-replay/tidemark/dashboard/internal/frames"
	"github.com/tidemark-replay/tidemark/dashboard/internal/insights"
	"github.com/tidemark-replay/tidemark/dashboard/internal/publishing"
	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/engine/field"
	"github.com/tidemark-replay/tidemark/internal/analytics"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/internal/team"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// editorData is what the page's script is given. dashboard/static/lab/page.js has its type.
type editorData struct {
	// Info is the game as a module describes it, with the fields of [subject.reference].
	Info     field.Value    `json:"info"`
	Original string         `json:"original"`
	Draft    levels.Version `json:"draft"`
	CanSave  bool           `json:"canSave"`
	// Art is where the build's drawing module is, if it has one.
	Art     map[string]string  `json:"art"`
	Heat    []insights.Overlay `json:"heat"`
	Scripts map[string]string  `json:"scripts"`

	// heatBasis says which games the heatmaps count.
	heatBasis string
	drafts    []levels.Version
	// draftIsAside says that the level has a draft which the page does not show. Draft is then the zero version,
	// so the first edit is a conflict and cannot replace the draft unasked.
	draftIsAside bool
}

func (l *Lab) editorData(ctx context.Context, s *subject, pinned bool) (d *editorData, err error) {
	site, info := ui.SiteOf(ctx), *s.info
	info.LevelFields = s.reference()
	d = &editorData{Info: valueOf(info.Fields), Original: levels.Format(s.original), CanSave: site.May(team.Designer), Scripts: map[string]string{
		"renderer": site.WebAsset("draw/renderer.js"), "skins": site.WebAsset("draw/skins/index.js"), "sprites": site.WebAsset("draw/sprites.js"),
	}}
	if d.Draft, err = s.drafts.Newest(ctx, s.draftKey()); err != nil {
		return nil, err
	} else if d.drafts, err = s.drafts.All(ctx); err != nil {
		return nil, err
	} else if err := l.findHeat(ctx, s, d); err != nil {
		return nil, err
	}
	if pinned && d.Draft.Text != "" && !s.isOriginal(d.Draft.Text) {
		d.Draft, d.draftIsAside = levels.Version{}, true
	}
	set, found, err := l.store.DrawingSet(ctx, s.build, "", true)
	if !found || err != nil {
		return d, err
	}
	folder, err := l.frames.Folder(ctx, fence.Pass{Build: s.build, Release: set.Release})
	d.Art = map[string]string{"page": folder + frames.DrawingPage, "module": store.DrawingModule}
	return d, err
}

// findHeat loads the heatmaps of the original's revision. If nobody has played that, it uses the level's most played one.
func (l *Lab) findHeat(ctx context.Context, s *subject, d *editorData) error {
	if s.levelName() == "" {
		return nil
	}
	own := turntable.Revision(s.info, s.original)
	for _, revision := range []string{own, ""} {
		selection, err := analytics.ParseSelection(url.Values{"game": {s.info.Name}, "level": {s.levelName()}, "revision": {revision}})
		if err != nil {
			return err
		}
		view, err := analytics.New(l.store, l.games).View(ctx, selection, time.Now())
		if err != nil {
			return err
		}
		if view.Totals().Games == 0 {
			view = view.By(analytics.Everyone)
		}
		heatmap, err := view.Heatmap(ctx)
		if err != nil {
			return err
		} else if heatmap == nil {
			continue
		}
		d.Heat, d.heatBasis = insights.Overlays(view.Info, heatmap), "From "+ui.Plural(heatmap.Games, "game")+" by "+filters.Whose(view)+" on the original."
		if heatmap.Revision != own {
			d.heatBasis = strings.Replace(d.heatBasis, "the original", "revision "+heatmap.Revision, 1)
		}
		break
	}
	return nil
}

// standing is what publishing a level would replace.
type standing struct {
	// Version is [levels.Level.Version].
	Version int64 `json:"version"`
	// Note says it in whole sentences.
	Note string `json:"note"`
	// Differences is HTML that lists how the level differs from the live revision. It is empty for a new level.
	Differences string `json:"differences"`
}

func (l *Lab) standingOf(ctx context.Context, info *engine.Info, level field.Value) (*standing, error) {
	all, err := levels.Read(ctx, l.store.Reader(), info.Name)
	if err != nil {
		return nil, err
	}
	name, revision := info.LevelName(level), turntable.Revision(info, level)
	published, quoted := all.Level(name), "“"+ui.Clip(name, 64)+"”"
	s := &standing{Version: published.Version(), Note: "This is a new revision of " + quoted + ", " + revision + "."}
	if all.Status(info, name, revision) == levels.Retired {
		s.Note = "This is revision " + revision + " of " + quoted + ", which has been published before."
	}
	live := cmp.Or(published.Live(), levels.BuiltInRevision(info, name))
	switch {
	case live == revision:
		s.Note = "This is the revision of " + quoted + " that is live already."
		if revision != levels.BuiltInRevision(info, name) {
			s.Note += " A trial would take it away from the other players."
		}
	case published.Live() != "":
		last := published.Changes[len(published.Changes)-1]
		s.Note += " It replaces revision " + live + ". The level was last changed " + ui.Ago(last.Made) + ui.By(last.Author) + "."
	case !slices.ContainsFunc(all.Names(info), func(known string) bool { return levels.Key(known) == levels.Key(name) }):
		s.Note = quoted + " is a new level. It will come after the others."
	}
	if t := published.Trial(); t != nil && t.Revision == revision {
		s.Note = "This revision of " + quoted + " is on trial for " + ui.Count(t.Share()) + "% of players. Publishing changes its share."
	} else if t != nil {
		s.Note += " Publishing ends the trial of revision " + t.Revision + "."
	}
	if live == "" {
		return s, nil
	}
	given, err := publishing.ContentOf(ctx, l.store.Reader(), info, name, live)
	if err != nil {
		return nil, err
	}
	var html strings.Builder
	err = differencesFromLive(info, publishing.Differences(given, level)).Render(ctx, &html)
	s.Differences = html.String()
	return s, err
}
