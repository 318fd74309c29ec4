// Package parallel owns spreading work over every core while keeping its order.
package parallel

import (
	"iter"
	"runtime"
	"sync"
)

// Map applies f to each input on every core, and yields the results in the
// inputs' order. It reads only a little ahead, so memory stays flat, and all its
// goroutines have ended when the loop over it has.
func Map[In, Out any](inputs iter.Seq[In], f func(In) Out) iter.Seq[Out] {
	type job struct {
		in  In
		out chan Out
	}
	return func(yield func(Out) bool) {
		workers := runtime.GOMAXPROCS(0)
		jobs, ordered := make(chan job, 8*workers), make(chan chan Out, 8*workers)
		stop := make(chan struct{})
		var running sync.WaitGroup
		defer running.Wait()
		defer close(stop)

		running.Go(func() {
			defer close(ordered)
			defer close(jobs)
			for in := range inputs {
				j := job{in, make(chan Out, 1)}
				if !send(ordered, j.out, stop) || !send(jobs, j, stop) {
					return
				}
			}
		})
		for range workers {
			running.Go(func() {
				for j := range jobs {
					select {
					case <-stop:
						return
					default:
						j.out <- f(j.in)
					}
				}
			})
		}
		for out := range ordered {
			if !yield(<-out) {
				return
			}
		}
	}
}

func send[T any](to chan<- T, value T, stop <-chan struct{}) bool {
	select {
	case to <- value:
		return true
	case <-stop:
		return false
	}
}
