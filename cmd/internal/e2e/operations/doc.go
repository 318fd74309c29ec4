// Package operations holds the tests of running a server: delivery over a bad
// network, crashes, full disks, limits, and the commands that look after its data.
package operations
