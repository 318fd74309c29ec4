package impact

import (
	"cmp"
	"context"
	"errors"

	"github.com/tidemark-replay/tidemark/internal/page"
	"github.com/tidemark-replay/tidemark/replay"
)

// OfPage is [Of] for a page game. With no build to run it on, the game is skipped. A difference is excused only
// by an error that rerunOwn shows to be of the player's build.
func OfPage(ctx context.Context, browser page.Rerunner, build *page.Build, recording *replay.Recording, find page.Finder,
	rerunOwn func() (*page.Result, error),
) (Change, error) {
	change := Change{Game: recording.Start.Game, Level: cmp.Or(page.Claimed(recording).Level, "unnamed"), Effect: Skipped}
	if build == nil {
		return change, nil
	}
	visit, err := page.LoadVisit(ctx, recording, find)
	if err != nil {
		return change, err
	}
	result, err := browser.Rerun(ctx, build, visit, replay.MaxTick)
	if errors.Is(err, page.ErrUnplayable) {
		change.Effect, change.Turn, change.What = Visible, 1, err.Error()
		return change, nil
	} else if err != nil {
		return change, err
	}
	review := result.Review(recording, replay.MaxTick, rerunOwn)
	visible := cmp.Or(result.Visible, result.Broken)
	if visible == nil && len(review.New) > 0 {
		thrown := review.New[0]
		visible = &replay.Finding{Turn: max(thrown.Turn, 1), Tick: thrown.Tick, What: "it now throws: " + thrown.What}
	}
	change.take(visible, result.Divergence)
	if change.Errors = review.Recorded; review.Mended && review.Confirmed {
		change.Effect = ErrorGone
	}
	return change, nil
}
