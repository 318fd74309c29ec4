// Package draw holds the browser tests of the drawing and the sound, which run
// on real games but apart from any page.
package draw
