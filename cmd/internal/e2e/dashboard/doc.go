// Package dashboard holds the tests of the recordings list, the viewer and share
// links, on a real server and mostly in a real browser.
package dashboard
