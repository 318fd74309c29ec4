// Package examples tests the added games from end to end, in a browser.
package examples
