package fsutil

import (
	"os"

	"github.com/rogpeppe/go-internal/robustio"
)

// Windows will not replace or delete a file that is open, if only in a virus
// scanner, nor open one that is being replaced. These functions wait for up to
// two seconds for that to pass.

// ReadFile is os.ReadFile, for a file that another process may be replacing.
func ReadFile(path string) ([]byte, error) {
	return robustio.ReadFile(path)
}

// Rename is os.Rename, for files that another process may be reading.
func Rename(from, to string) error {
	return robustio.Rename(from, to)
}

// Remove is os.Remove, for a file that another process may be reading.
func Remove(path string) error {
	if info, err := os.Lstat(path); err != nil || info.IsDir() {
		return os.Remove(path)
	}
	return RemoveAll(path)
}

// RemoveAll is os.RemoveAll, for files that another process may be reading.
func RemoveAll(path string) error {
	return robustio.RemoveAll(path)
}
