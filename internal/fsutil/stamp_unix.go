//go:build unix

package fsutil

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the longest that a file system's clock stands still.
const clockTick = 12 * time.Millisecond

// StampOf returns a file's stamp, and when it last changed.
func StampOf(path string) (Stamp, time.Time) {
	return statAt(unix.AT_FDCWD, path)
}

// statAt includes the change time, which no tool can set back.
func statAt(folder int, name string) (Stamp, time.Time) {
	var st unix.Stat_t
	if unix.Fstatat(folder, name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return UnknownStamp, time.Time{}
	}
	return stampFrom(uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano()), st.Ino), time.Unix(st.Ctim.Unix())
}

// A Stamper keeps a folder open, which spares the system from walking the
// whole path for each of its files.
type Stamper struct {
	dir    string
	folder string
	fd     int
}

// NewStamper returns a Stamper for the files below dir.
func NewStamper(dir string) *Stamper {
	return &Stamper{dir: dir, fd: -1}
}

// Stamp returns the stamp of a file in a folder below dir.
func (s *Stamper) Stamp(folder, base []byte) Stamp {
	if s.fd < 0 || s.folder != string(folder) {
		s.Close()
		s.folder = string(folder)
		s.fd, _ = unix.Open(filepath.Join(s.dir, s.folder), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
	found, _ := statAt(s.fd, string(base))
	return found
}

// Close frees what the Stamper holds.
func (s *Stamper) Close() {
	if s.fd >= 0 {
		_ = unix.Close(s.fd)
	}
}
