package viewer

import (
	"context"
	"slices"

	"github.com/tidemark-replay/tidemark/dashboard/internal/frames"
	"github.com/tidemark-replay/tidemark/dashboard/internal/share"
	"github.com/tidemark-replay/tidemark/internal/page/fence"
	"github.com/tidemark-replay/tidemark/internal/store"
)

// A WASM game's own art comes from the drawing module among its build's files.
// dashboard/static/viewer/art.js runs it in a fenced frame.

// findArt gives a folder to each run whose build has a drawing module.
func (s *Section) findArt(ctx context.Context, v *view) (err error) {
	release := v.Start.Release
	if v.public {
		if release, err = share.Release(ctx, s.store, v.shareToken); err != nil {
			return err
		}
	}
	for _, r := range []*run{v.own, v.other} {
		if r == nil {
			continue
		}
		// Another build was seldom deployed under this recording's release.
		set, found, err := s.store.DrawingSet(ctx, r.build, release, r.build != v.Start.Build && !v.public)
		if found && err == nil {
			pass := fence.Pass{Build: r.build, Release: set.Release}
			if v.public {
				pass = fence.Pass{Build: r.build, Share: v.shareToken, SharedRelease: true}
			}
			r.folder, err = s.frames.Folder(ctx, pass)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *view) hasArt() bool {
	return slices.ContainsFunc(v.panes, func(r *run) bool { return r.folder != "" })
}

// artData returns where a run's drawing module is, or nil.
func (r *run) artData() object {
	if r.folder == "" {
		return nil
	}
	return object{"page": r.folder + frames.DrawingPage, "module": store.DrawingModule}
}
