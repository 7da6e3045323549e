package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged says that a file was not replaced, since someone else has written to it.
var ErrChanged = errors.New("it was changed meanwhile; try again")

// Swap is WriteFile for a file that a person may be editing, whose editor takes
// no lock. It replaces only bytes that isExpected accepts.
func Swap(path string, data []byte, isExpected func([]byte) bool) error {
	temp, err := writeTemp(path, data, 0o644, true)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(temp) }()
	holdsExpected := func(file string) bool {
		data, err := ReadFile(file)
		return err == nil && isExpected(data)
	}
	// The wait for the disk is over, so this look is as late as it can be.
	err = ErrChanged
	if holdsExpected(path) {
		err = swapIn(temp, path, holdsExpected)
	}
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: err}
	}
	syncDir(filepath.Dir(path))
	return nil
}
