// Package play holds the tests that play the games in real browsers against the
// real server.
package play
