package fsutil

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// swapIn exchanges the two files, and then looks at the one that it displaced:
// nothing can open that by its old name any more.
func swapIn(temp, path string, holdsExpected func(file string) bool) error {
	exchange := func() error { return unix.Renameat2(unix.AT_FDCWD, temp, unix.AT_FDCWD, path, unix.RENAME_EXCHANGE) }
	switch err := exchange(); {
	case errors.Is(err, unix.ENOENT):
		return ErrChanged
	case err != nil: // not every file system can
		return Rename(temp, path)
	case !isOpenForWriting(temp) && holdsExpected(temp):
		return nil
	}
	return errors.Join(ErrChanged, exchange())
}

// isOpenForWriting asks for a read lease, which a writer's open file rules out.
func isOpenForWriting(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	_, err = unix.FcntlInt(file.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
