// Package scripts holds the bundled scripts of page games. "npm run bundle" makes them from web/page.
package scripts

import _ "embed"

// Recording is the script that records a page game.
//
//go:embed tidemark.js
var Recording []byte

// Player takes the place of [Recording] in a rerun.
//
//go:embed player.js
var Player []byte

// Host is the script of the page that frames a rerun in a server's Chromium.
//
//go:embed host.js
var Host []byte
