package fsutil

import (
	"os"

	"golang.org/x/sys/unix"
)

// syncFiles hands each file to the drive, and empties the drive's cache once.
// File.Sync does both, which takes milliseconds each time.
func syncFiles(paths []string) error {
	if err := syncEach(paths, func(f *os.File) error { return unix.Fsync(int(f.Fd())) }); err != nil {
		return err
	}
	return syncEach(paths[:min(len(paths), 1)], (*os.File).Sync)
}
