// Package draw holds the browser tests of drawing, sound and decoding, which run
// on real games but apart from any page.
package draw
