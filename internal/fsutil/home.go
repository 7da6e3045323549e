package fsutil

import (
	"os"
	"path/filepath"
	"strings"
)

// ExpandHome replaces the "~" that starts a path, as a shell would have.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return filepath.Join(home, path[1:])
	}
	return path
}
