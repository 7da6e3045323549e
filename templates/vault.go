package templates

import "embed"

// Vault holds, under vault/, the files that a new vault starts with.
//
//go:embed all:vault
var Vault embed.FS
