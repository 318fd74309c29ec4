package demo

import (
	"math"
	"math/rand/v2"

	"github.com/tidemark-replay/tidemark/engine"
	"github.com/tidemark-replay/tidemark/replay"
)

// device is a made-up screen that a bot is said to play on.
type device struct {
	class         string
	width, height int
	// stutterMS is the most by which its slow frames pass a sixtieth of a second.
	stutterMS float64
}

var devices = []device{
	{"phone", 390, 844, 9}, {"phone", 360, 640, 22}, {"phone", 412, 915, 12},
	{"tablet", 820, 1180, 6}, {"desktop", 1440, 900, 2}, {"desktop", 1920, 1080, 1},
}

func (d device) client() replay.Client {
	return replay.Client{Browser: "Demo", OS: "Demo", Device: d.class, Width: d.width, Height: d.height, PixelRatio: 1}
}

// addFrameTimes makes up a perf line for each half minute of a game.
func (d device) addFrameTimes(recording *replay.Recording, dice *rand.Rand) {
	const frameMS, intervalTicks = 16.7, 30 * engine.TicksPerSecond
	if len(recording.Lines) == 0 {
		return
	}
	slower := func(than, byAtMost float64) float64 { return math.Round((than+dice.Float64()*byAtMost)*10) / 10 }
	for tick, last := int64(intervalTicks), recording.Lines[len(recording.Lines)-1].Tick; tick < last; tick += intervalTicks {
		perf := replay.Perf{Frames: intervalTicks / engine.TicksPerFrame, P50MS: frameMS, Long: [][2]float64{}}
		perf.P95MS = slower(frameMS, d.stutterMS)
		if perf.MaxMS = slower(perf.P95MS, 2*d.stutterMS); perf.MaxMS > 50 {
			perf.Long = append(perf.Long, [2]float64{float64(tick - dice.Int64N(intervalTicks)), perf.MaxMS})
		}
		addNote(recording, replay.PerfLine, tick, perf)
	}
}
