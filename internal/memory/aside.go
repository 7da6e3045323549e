package memory

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strconv"

	"memvault/internal/fsutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// An aside is a file that an action has set aside. It may be too large to
// read, so a stamp stands for its bytes.
type aside struct {
	from, to string
	stamp    vault.Digest
}

// Stamp returns a digest that changes whenever a file of the vault does, without reading it.
func (e *Env) Stamp(name string) vault.Digest {
	return vault.DigestOf([]byte(fsutil.SigText(e.Vault.Path(name))))
}

// CanSetAside reports whether name is a note or an attachment. The files that
// say how the vault is kept must keep their names.
func CanSetAside(name string) bool {
	return workspace.IsVaultFile(name) && !workspace.IsMendable(name) && name != vault.RecipientsFile && path.Base(name)[0] != '.'
}

// SetAside adds ".txt" to the name of a file, which is then no part of the
// vault, and returns the new name. That is the way out for one that cannot be
// read or committed, and loses none of it. seen is its Stamp as the user saw it.
func (s *Store) SetAside(ctx context.Context, name string, seen vault.Digest) (renamed string, err error) {
	if !CanSetAside(name) {
		return "", fmt.Errorf("%s cannot be set aside", s.PathOf(name))
	}
	err = s.Update(ctx, func(*Tx) error {
		renamed = name + ".txt"
		for i := 2; s.Vault.Exists(renamed); i++ {
			renamed = name + "-" + strconv.Itoa(i) + ".txt"
		}
		if err := s.renameUnread(name, renamed, seen); err != nil {
			return err
		}
		if u := s.Options.Undo; u != nil {
			u.asides = append(u.asides, aside{from: name, to: renamed, stamp: s.Stamp(renamed)})
		}
		return nil
	})
	return renamed, err
}

// renameUnread renames a file within its folder, if it still has the stamp and the new name is free.
func (s *Store) renameUnread(from, to string, stamp vault.Digest) error {
	switch {
	case !s.Vault.HasFile(from):
		return &ChangedError{Path: s.PathOf(from), Gone: true}
	case s.Stamp(from) != stamp:
		return &ChangedError{Path: s.PathOf(from)}
	case s.Vault.Exists(to):
		return &fs.PathError{Op: "move", Path: s.PathOf(to), Err: fs.ErrExist}
	}
	return fsutil.Rename(s.Vault.Path(from), s.Vault.Path(to))
}
