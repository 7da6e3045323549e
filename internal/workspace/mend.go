package workspace

import (
	"errors"
	"fmt"
	"io/fs"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// IsMendable reports whether name is one of the vault's files that `check` can
// fail on although it is no note: its settings and its ignore file.
func IsMendable(name string) bool {
	return name == config.FileName || name == ".gitignore"
}

// ReadMendable returns such a file, which is empty if it is not there.
func ReadMendable(w Workspace, name string) ([]byte, error) {
	if !IsMendable(name) {
		return nil, fmt.Errorf("%s cannot be edited here", w.PathOf(name))
	}
	data, err := w.Vault.ReadStored(name)
	if errors.Is(err, fs.ErrNotExist) && !w.Vault.Exists(name) {
		return nil, nil
	}
	return data, err
}

// Mend replaces such a file, and returns what it held. It needs no valid
// settings. If the file is not the one that was seen, the error is fsutil.ErrChanged.
func Mend(w Workspace, name string, seen vault.Digest, data []byte) (former []byte, err error) {
	if former, err = ReadMendable(w, name); err != nil {
		return nil, err
	}
	if vault.DigestOf(former) != seen {
		return nil, fmt.Errorf("%s: %w", w.PathOf(name), fsutil.ErrChanged)
	}
	return former, fsutil.WriteFile(w.Vault.Path(name), data, 0o644)
}
