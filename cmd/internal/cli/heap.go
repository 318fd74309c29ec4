package cli

// heapFloor counts as live memory, so the collector runs after every 24 MB more of
// garbage than it otherwise would. Reruns make much garbage and keep little, and with
// no floor it would run a hundred times a second. The bytes are never touched, so they
// are not resident.
var heapFloor []byte //nolint:unused // only the collector reads it

func raiseHeapFloor() { heapFloor = make([]byte, 24<<20) }
