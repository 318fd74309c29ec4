// Package leaderboards tests entering, reading and watching scores, through a real server and browser.
package leaderboards
