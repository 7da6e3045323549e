package fsutil

import (
	"os"
	"path/filepath"
)

// Within returns the path from dir to file, if file is dir or lies below it.
// It compares the names alone, and follows no symlink.
func Within(dir, file string) (string, bool) {
	rel, err := filepath.Rel(dir, file)
	if err != nil || !filepath.IsLocal(rel) {
		return "", false
	}
	return rel, true
}

// Exists reports whether anything has this path, even a broken symlink.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
