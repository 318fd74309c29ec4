package viewer

import (
	"cmp"
	"context"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/design/levels"
	"github.com/tidemark-replay/tidemark/internal/turntable"
)

// describeLevel names a recording's level. If that has ever been published, it says whether players still get this revision.
func (s *Section) describeLevel(ctx context.Context, v *view) error {
	v.level = v.own.info.LevelName(v.Start.Level)
	if v.public || v.own.info == nil {
		return nil
	}
	published, err := levels.Read(ctx, s.store.Reader(), v.own.info.Name)
	if err != nil || published.Level(v.level).Changes == nil {
		return err
	}
	newest := v.own.info
	if s.builds.Newest != nil {
		if newest, err = s.builds.Newest(ctx, newest.Name); err != nil {
			return err
		}
	}
	revision := turntable.Revision(v.own.info, v.Start.Level)
	status := published.Status(cmp.Or(newest, v.own.info), v.level, revision)
	v.level = ui.Clip(v.level, 50) + ", " + revision + " (" + string(cmp.Or(status, "not live")) + ")"
	return nil
}
