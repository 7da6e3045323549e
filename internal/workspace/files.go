package workspace

import (
	"path"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/vault"
)

// IsVaultFile tells what belongs in a vault from what merely lies in its folder,
// such as an editor's backup, a .env or source code.
func IsVaultFile(name string) bool {
	if slices.Contains([]string{config.FileName, vault.RecipientsFile, ".gitignore", ".gitattributes"}, name) {
		return true
	}
	if strings.HasPrefix(path.Base(name), ".") {
		return false
	}
	return hasExtension(name, ".md", ".mdc", ".base", ".canvas") || IsAttachment(name)
}

// IsAttachment reports whether a file of the vault is a picture or a document.
func IsAttachment(name string) bool {
	return hasExtension(name, ".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg", ".pdf")
}

func hasExtension(name string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}
