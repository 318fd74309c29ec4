package store

import (
	"context"
	"slices"
)

// DrawingModule is the path in a file set of the ES module that draws a WASM game in the viewer.
const DrawingModule = "tidemark-draw.js"

// DrawingSet returns the set that serves a release of a build, if it has a [DrawingModule].
// If no set serves that release and anyRelease is true, it returns the last by name that has one.
func (s *Store) DrawingSet(ctx context.Context, build, release string, anyRelease bool) (set FileSet, found bool, err error) {
	releases, err := Collect(ctx, s.reader, ScanOne[string], `SELECT release FROM build_files WHERE build = $1 AND name = $2`, build, DrawingModule)
	if len(releases) == 0 || err != nil {
		return set, false, err
	}
	set, err = FileSetOf(ctx, s.reader, &Summary{Build: build, Release: label(release, maxLabelBytes)})
	if set.Version == 0 && anyRelease && err == nil {
		set, err = FileSetOf(ctx, s.reader, &Summary{Build: build, Release: slices.Max(releases)})
	}
	return set, set.Version > 0 && slices.Contains(releases, set.Release), err
}
