//go:build unix

package fsutil

import (
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// clockTick is the longest that a file system's clock stands still.
const clockTick = 12 * time.Millisecond

// SigOf returns a file's signature, and when it last changed.
func SigOf(path string) (FileSig, time.Time) {
	return statAt(unix.AT_FDCWD, path)
}

// statAt includes the change time, which no tool can set back.
func statAt(folder int, name string) (FileSig, time.Time) {
	var st unix.Stat_t
	if unix.Fstatat(folder, name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return UnknownSig, time.Time{}
	}
	return sigFrom(uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano()), st.Ino), time.Unix(st.Ctim.Unix())
}

// A SigReader keeps a folder open, which spares the system from walking the
// whole path for each of its files.
type SigReader struct {
	dir    string
	folder string
	fd     int
}

// NewSigReader returns a SigReader for the files below dir.
func NewSigReader(dir string) *SigReader {
	return &SigReader{dir: dir, fd: -1}
}

// Sig returns the signature of a file in a folder below dir.
func (s *SigReader) Sig(folder, base []byte) FileSig {
	if s.fd < 0 || s.folder != string(folder) {
		s.Close()
		s.folder = string(folder)
		s.fd, _ = unix.Open(filepath.Join(s.dir, s.folder), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
	found, _ := statAt(s.fd, string(base))
	return found
}

// Close frees what the SigReader holds.
func (s *SigReader) Close() {
	if s.fd >= 0 {
		_ = unix.Close(s.fd)
	}
}
