package cli

import (
	"os"
	"runtime"
)

// heapFloor counts as live memory, so the collector runs after every 24 MB more of
// garbage than it otherwise would. Reruns make much garbage and keep little, and with
// no floor it would run a hundred times a second. The bytes are never touched, so they
// are not resident. It is in pieces because Go clears all of one that overlaps used memory.
var heapFloor [24][]byte

func raiseHeapFloor() {
	for i := range heapFloor {
		heapFloor[i] = make([]byte, 1<<20)
	}
}

// addSpareThread runs Go code on one more thread than there are cores. A goroutine
// that waits for the disk holds its processor for up to 10 ms, which would leave a core idle
// during most commits. A number that the user or a container's quota has set is kept.
func addSpareThread() {
	if cores := runtime.NumCPU(); os.Getenv("GOMAXPROCS") == "" && runtime.GOMAXPROCS(0) == cores {
		runtime.GOMAXPROCS(cores + 1)
	}
}
