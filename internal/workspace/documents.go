package workspace

import (
	"memvault/internal/config"
	"memvault/internal/documents"
	"memvault/internal/scrub"
)

// Documents returns the documents that the settings name in this work tree.
func (w Workspace) Documents(settings *config.Config) *documents.Set {
	return documents.New(documents.Options{
		Root: w.Root, Vault: w.PathOf(""), Patterns: settings.Sources,
		IsPrivate: func(file string) bool { return scrub.IsPrivate(file, settings.Capture.IgnorePaths) },
	})
}
