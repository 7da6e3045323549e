//go:build unix

package index

import (
	"time"

	"golang.org/x/sys/unix"

	"memvault/vault"
)

func statFile(path string) (stamp, time.Time) {
	return statAt(unix.AT_FDCWD, path)
}

// statAt includes the change time, which no tool can set back.
func statAt(folder int, name string) (stamp, time.Time) {
	var st unix.Stat_t
	if unix.Fstatat(folder, name, &st, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return unknownStamp, time.Time{}
	}
	return stampFrom(uint64(st.Size), uint64(st.Mtim.Nano()), uint64(st.Ctim.Nano()), st.Ino), time.Unix(st.Ctim.Unix())
}

// A stamper keeps a folder open, which spares the system from walking the
// whole path for each of its files.
type stamper struct {
	vault  *vault.Vault
	folder string
	fd     int
}

func newStamper(v *vault.Vault) *stamper {
	return &stamper{vault: v, fd: -1}
}

func (s *stamper) stamp(folder, base []byte) stamp {
	if s.fd < 0 || s.folder != string(folder) {
		s.close()
		s.folder = string(folder)
		s.fd, _ = unix.Open(s.vault.Path(s.folder), unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	}
	found, _ := statAt(s.fd, string(base))
	return found
}

func (s *stamper) close() {
	if s.fd >= 0 {
		_ = unix.Close(s.fd)
	}
}
