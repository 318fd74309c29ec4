package demo

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tidemark-replay/tidemark/internal/catalog"
	"github.com/tidemark-replay/tidemark/internal/catalog/modulefile"
	"github.com/tidemark-replay/tidemark/internal/store"
	"github.com/tidemark-replay/tidemark/replay"
)

// buildDays is the age of the current build. Few games are older, since they take longer to rerun.
const buildDays = 36

// addPastBuild stores the current rules under another id, so that their games run in the sandbox
// as those of a past build do.
func addPastBuild(ctx context.Context, w *world) (id string, _ error) {
	games, err := catalog.Describe(ctx, w.engine)
	if err != nil {
		return "", err
	}
	module := modulefile.Stamp(slices.Clone(w.Builds.Module), strings.Repeat("0", 64))
	_, err = catalog.AddBuild(ctx, w.Store, module, games, store.Origin{})
	return replay.BuildID(module), err
}

// buildAt returns the build that players had so long ago.
func (w *world) buildAt(age time.Duration) string {
	if age > buildDays*day {
		return w.pastBuild
	}
	return w.Builds.CurrentID()
}
