package problem

import (
	"context"
	"slices"
	"strings"

	"github.com/tidemark-replay/tidemark/internal/problem/grouping"
	"github.com/tidemark-replay/tidemark/internal/problem/sourcemaps"
)

// Trace is what source maps make of an example's stack.
type Trace struct {
	// Frames is nil if no frame has a map.
	Frames []grouping.Frame
	// Code is the source around the innermost frame that has any, and CodeFile its path.
	Code     []CodeLine
	CodeFile string
	// LacksMap is the path of the script that threw, if that is minified and has no map.
	LacksMap string
}

// CodeLine is a line of a source file.
type CodeLine struct {
	Number int
	Text   string
	// Current says that the frame is on this line.
	Current bool
}

// Trace maps an example's stack. It is not stored, so it follows the maps that the build has now.
func (in *Inbox) Trace(ctx context.Context, e *Example) (trace Trace, _ error) {
	frames := grouping.Frames(e.Sentence, e.Stack)
	if len(frames) == 0 {
		return trace, nil
	}
	maps, err := in.maps.For(ctx, in.store, &e.Recording)
	if err != nil {
		return trace, err
	}
	calls, err := maps.Resolve(ctx, frames)
	if err != nil {
		return trace, err
	}
	if calls[0].InMinifiedCode() {
		// Tidemark's own pages have no files to add.
		if own, err := in.store.BuildIsReleased(ctx, e.Recording.Build); err != nil {
			return trace, err
		} else if !own {
			trace.LacksMap = calls[0].Path()
		}
	}
	if !slices.ContainsFunc(calls, func(c sourcemaps.Call) bool { return c.Mapped }) {
		return trace, nil
	}
	for _, c := range calls {
		c.Function, c.URL = oneLine(c.Function, MaxTitleRunes), oneLine(c.URL, maxMessageRunes)
		trace.Frames = append(trace.Frames, c.Frame)
		if trace.Code == nil && c.Source != "" {
			trace.Code, trace.CodeFile = codeAround(c.Source, c.Line), c.URL
		}
	}
	return trace, nil
}

func codeAround(source string, current int) (code []CodeLine) {
	const margin = 3
	number := 0
	for line := range strings.Lines(source) {
		number++
		if number > current+margin {
			break
		} else if number >= current-margin {
			indent := line[:min(len(line)-len(strings.TrimLeft(line, " \t")), MaxTitleRunes)]
			code = append(code, CodeLine{number, indent + plain(line, MaxTitleRunes+len(indent)), number == current})
		}
	}
	return code
}
