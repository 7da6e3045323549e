package fsutil

import (
	"fmt"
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

// Stamp changes whenever a file does, and is "" if the file is missing.
func Stamp(file string) string {
	info, err := os.Lstat(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), " ", info.Size())
}
