//go:build !linux

package fsutil

func syncFiles(paths []string) error {
	return syncEach(paths)
}
