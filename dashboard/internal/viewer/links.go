package viewer

import (
	"context"
	"strconv"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
)

// link returns the page's address with the same builds and report, and more pairs.
func (v *view) link(ctx context.Context, pairs ...string) string {
	kept := []string{"build", v.choice}
	if v.report != nil {
		kept = append(kept, "report", strconv.Itoa(v.report.line))
	}
	return ui.URL(ctx, v.path, append(kept, pairs...)...)
}

func (v *view) tickLink(ctx context.Context, tick int64) string {
	if tick < 0 {
		return v.turnLink(ctx, 0)
	}
	return v.link(ctx, "tick", strconv.FormatInt(min(tick, v.last), 10))
}

func (v *view) turnLink(ctx context.Context, number int) string {
	return v.link(ctx, "turn", strconv.Itoa(number))
}

// listLink returns the address of the list with one filter, for those who may see it.
func (v *view) listLink(ctx context.Context, name, value string) string {
	if v.public {
		return ""
	}
	return ui.URL(ctx, string(ui.Recordings), name, value)
}

// frameQuery returns the pairs of name and value that name the frame in view.
func (v *view) frameQuery() []string {
	turn := ""
	if v.chosen > 0 {
		turn = strconv.Itoa(v.chosen)
	}
	return []string{"tick", strconv.FormatInt(v.tick, 10), "turn", turn}
}

// labLink returns the address at which the lab has the position in view.
func (v *view) labLink(ctx context.Context) string {
	inputs := ""
	if cut := v.cut(); cut != nil {
		inputs = strconv.Itoa(cut.inputsBefore)
	}
	return ui.URL(ctx, string(ui.Lab), "recording", v.Start.ID, "tick", strconv.FormatInt(v.tick, 10), "inputs", inputs)
}
