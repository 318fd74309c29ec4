// Package problems holds the tests of the inbox, on a real server and in a browser.
package problems
