package fsutil

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/text/unicode/norm"
)

// Within returns the path from dir to file, if file is dir or lies below it.
// It compares the names alone, and follows no symlink.
func Within(dir, file string) (string, bool) {
	rel, err := filepath.Rel(GitSpelling(dir), GitSpelling(file))
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return rel, true
}

// GitSpelling returns a file's name as git reports it. macOS opens a file
// whether or not its accents are composed, and there git composes them.
func GitSpelling(name string) string {
	if runtime.GOOS == "darwin" {
		return norm.NFC.String(name)
	}
	return name
}

// Exists reports whether anything has this path, even a broken symlink.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
