package parallel_test

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/tidemark-replay/tidemark/internal/parallel"
)

func TestResultsKeepTheirOrderAndStoppingStopsTheWork(t *testing.T) {
	var taken, working atomic.Int64
	counting := func(yield func(int) bool) {
		for yield(int(taken.Add(1))) {
		}
	}
	next := 1
	for got := range parallel.Map(counting, func(n int) int {
		working.Add(1)
		defer working.Add(-1)
		for range n % 7 {
			runtime.Gosched()
		}
		return n * n
	}) {
		if got != next*next {
			t.Fatalf("result %d is %d", next, got)
		}
		if next++; next > 1000 {
			break
		}
	}
	if ahead := taken.Load() - 1000; working.Load() != 0 || ahead > int64(8*runtime.GOMAXPROCS(0)+2) {
		t.Errorf("%d calls are still running, and %d inputs were read ahead", working.Load(), ahead)
	}
}
