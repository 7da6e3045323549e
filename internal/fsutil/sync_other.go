//go:build !linux && !darwin

package fsutil

import "os"

func syncFiles(paths []string) error {
	return syncEach(paths, (*os.File).Sync)
}
