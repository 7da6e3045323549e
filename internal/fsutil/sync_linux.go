package fsutil

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// syncFiles waits for the files, which share a file system, to reach the disk.
func syncFiles(paths []string) error {
	if len(paths) <= fewFiles {
		return syncEach(paths, (*os.File).Sync)
	}
	f, err := os.Open(paths[0])
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(int(f.Fd())), f.Close())
}

// fewFiles are quicker to sync one by one, since syncing a whole file system
// also waits for what other programs wrote.
const fewFiles = 16
