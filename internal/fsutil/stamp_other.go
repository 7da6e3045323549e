//go:build !unix

package fsutil

import (
	"os"
	"path/filepath"
	"time"
)

// StampOf returns a file's stamp, and when it last changed.
func StampOf(path string) (Stamp, time.Time) {
	info, err := os.Lstat(path)
	if err != nil {
		return UnknownStamp, time.Time{}
	}
	return stampFrom(uint64(info.Size()), uint64(info.ModTime().UnixNano())), info.ModTime()
}

// A Stamper stamps many files.
type Stamper struct {
	dir string
}

// NewStamper returns a Stamper for the files below dir.
func NewStamper(dir string) *Stamper {
	return &Stamper{dir}
}

// Stamp returns the stamp of a file in a folder below dir.
func (s *Stamper) Stamp(folder, base []byte) Stamp {
	found, _ := StampOf(filepath.Join(s.dir, string(folder), string(base)))
	return found
}

// Close frees what the Stamper holds.
func (s *Stamper) Close() {}
