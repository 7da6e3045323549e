package fsutil

import (
	"path/filepath"
	"runtime"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Resolve returns the one true name of the file at an absolute path. After
// `cd ~/code`, the working folder is spelled so even if its name is Code.
func Resolve(path string) (string, error) {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if stored, ok := storedName(path); ok {
		return stored, nil
	}
	// A file is not asked, as it may answer with the name of another hard link.
	if stored, ok := storedName(filepath.Dir(path)); ok {
		return filepath.Join(stored, filepath.Base(path)), nil
	}
	return path, nil
}

// storedName returns a folder's path in the letter case that it has on disk.
func storedName(dir string) (string, bool) {
	fd, err := unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", false
	}
	defer unix.Close(fd) //nolint:errcheck // nothing was written
	name := new([unix.PathMax]byte)
	var pinner runtime.Pinner
	pinner.Pin(name)
	defer pinner.Unpin()
	_, err = unix.FcntlInt(uintptr(fd), unix.F_GETPATH, int(uintptr(unsafe.Pointer(name))))
	stored := unix.ByteSliceToString(name[:])
	return stored, err == nil && strings.EqualFold(GitSpelling(stored), GitSpelling(dir))
}
