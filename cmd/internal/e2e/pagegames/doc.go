// Package pagegames tests page games from end to end: played in a browser, and rerun by the server,
// the viewer and the commands.
package pagegames
