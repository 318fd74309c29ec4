package guest

import _ "unsafe" // for go:linkname

// runMain is the program's main function. A reactor's host never calls it, so
// this package does, and a game's program can read like any other.
//
//go:linkname runMain main.main
func runMain()
