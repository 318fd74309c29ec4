package draw

import (
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"

	"github.com/tidemark-replay/tidemark/internal/browsertest"
)

// BenchmarkDraw times the renderer's script on a phone's screen with the CPU
// slowed four times, while a bot fires twice a second at a board that is three
// quarters of the way to being lost.
func BenchmarkDraw(b *testing.B) {
	for _, c := range []struct {
		game  string
		level any
	}{
		{"marshfall", nil},
		{"bubbletrouble", map[string]any{"opening_rows": 10}},
		{"chimpchain", -1},
		{"rail", -1},
	} {
		b.Run(c.game, func(b *testing.B) {
			screen := browsertest.Phone
			screen.PixelRatio = 3
			p := open(b, screen)
			var times []float64
			for b.Loop() {
				p.Do(`probes.prepare(%s, %s)`, c.game, c.level)
				browsertest.Call(p, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: 4})
				times = append(times, browsertest.Eval[[]float64](p, `probes.time()`)...)
			}
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2], "p50-ms")
			b.ReportMetric(times[len(times)*95/100], "p95-ms")
		})
	}
}
