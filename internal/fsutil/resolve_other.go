//go:build !windows && !darwin

package fsutil

import "path/filepath"

// Resolve returns the one true name of the file at an absolute path.
func Resolve(path string) (string, error) {
	return filepath.EvalSymlinks(path)
}
