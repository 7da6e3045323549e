package fsutil

import (
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadPlain is ReadFile for a file that may have come with a clone, where it
// can be a link to a device or a pipe. It refuses one over a number of MiB.
func ReadPlain(path string, mebibytes int64) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > mebibytes<<20) {
		return nil, fmt.Errorf("%s must be a plain file of at most %d MiB", path, mebibytes)
	}
	return ReadFile(path)
}

// ReadAll is io.ReadAll that refuses more than a number of MiB, and if r is a
// file, does so without reading it.
func ReadAll(r io.Reader, mebibytes int64) ([]byte, error) {
	tooLarge := fmt.Errorf("it is over the limit of %d MiB", mebibytes)
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > mebibytes<<20 {
			return nil, tooLarge
		}
	}
	data, err := io.ReadAll(io.LimitReader(r, mebibytes<<20+1))
	if int64(len(data)) > mebibytes<<20 {
		return nil, tooLarge
	}
	return data, err
}
