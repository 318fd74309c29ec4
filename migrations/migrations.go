// Package migrations owns the database's schema, as numbered SQL files that goose
// applies in order when a store is opened.
package migrations

import "embed"

// Files holds the migrations.
//
//go:embed *.sql
var Files embed.FS
