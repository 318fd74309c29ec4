package inbox

import (
	"time"

	"github.com/tidemark-replay/tidemark/dashboard/internal/ui"
	"github.com/tidemark-replay/tidemark/internal/problem"
)

// A chart's units: each bar has a slot of this width, and the tallest this height.
const (
	slotWidth   = 10
	chartHeight = 100
)

// A trend is a problem's recordings in each of some days or hours.
type trend struct {
	period problem.Period
	bars   []problem.Bar
}

func (t trend) span() string {
	if t.period == problem.Hours {
		return "last " + ui.Plural(len(t.bars), "hour")
	}
	return "last " + ui.Plural(len(t.bars), "day")
}

func (t trend) name(start time.Time) string {
	if t.period == problem.Hours {
		return start.Format("2 Jan 15:04 MST")
	}
	return start.Format("2 Jan")
}

func (t trend) figures() (total, peak int64) {
	for _, bar := range t.bars {
		total, peak = total+bar.Recordings, max(peak, bar.Recordings)
	}
	return total, peak
}

// barHeight keeps one recording visible beside thousands.
func barHeight(recordings, peak int64) int64 {
	if recordings == 0 {
		return 3
	}
	return max(recordings*chartHeight/peak, 8)
}
