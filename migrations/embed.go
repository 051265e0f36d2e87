// Package migrations holds the database schema as numbered SQL files. A released file is never
// edited: a change is a new file.
package migrations

import "embed"

// FS holds every migration.
//
//go:embed *.sql
var FS embed.FS
