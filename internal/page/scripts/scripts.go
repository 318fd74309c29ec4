// Package scripts holds the bundled scripts of page games. Their sources are in web/page.
package scripts

import _ "embed"

//go:generate go run ../../../cmd/internal/tools/bundlepage ../../../web/page .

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
