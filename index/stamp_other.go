//go:build !unix

package index

import (
	"os"
	"path"
	"time"

	"memvault/vault"
)

func statFile(path string) (stamp, time.Time) {
	info, err := os.Lstat(path)
	if err != nil {
		return unknownStamp, time.Time{}
	}
	return stampFrom(uint64(info.Size()), uint64(info.ModTime().UnixNano())), info.ModTime()
}

type stamper struct {
	vault *vault.Vault
}

func newStamper(v *vault.Vault) *stamper {
	return &stamper{v}
}

func (s *stamper) stamp(folder, base []byte) stamp {
	found, _ := statFile(s.vault.Path(path.Join(string(folder), string(base))))
	return found
}

func (s *stamper) close() {}
