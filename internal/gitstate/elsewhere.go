package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"memvault/internal/anchor"
	"memvault/internal/ignore"
)

// unreadable reports whether a file that could not be read may be there all the
// same: in a submodule that is not checked out, say, or behind a permission.
func (m *Resolver) unreadable(path string) bool {
	if m.Repo != nil && m.Repo.InAbsentSubmodule(path) {
		return true
	}
	if m.At != "" {
		return false
	}
	info, err := os.Lstat(m.abs(path))
	if err == nil {
		return !info.IsDir()
	}
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// ignored reports whether git ignores a path. No clone and no new work tree has
// such a file, whatever has become of it where the note was written.
func (m *Resolver) ignored(path string) bool {
	rules := ignore.Rules(nil).WithFile(filepath.Join(m.Repo.CommonDir, "info", "exclude"), "")
	_, ignored := rules.Descend(m.Root, path, false)
	return ignored
}

// heldElsewhere reports whether lines that head's history never had are in a
// stash, on another branch, in a commit that was reset, or in another work tree.
func (m *Resolver) heldElsewhere(a anchor.Anchor, head string) (bool, error) {
	holds := func(data []byte) bool { return !a.Find(anchor.Scan(data)).Lost() }
	versions, err := m.Repo.VersionsOutside(m.searching(), head, a.Path)
	if err != nil {
		return false, err
	}
	for _, hash := range versions {
		data, err := m.history().Blob(hash)
		if err != nil || holds(data) { // a partial clone has not fetched it, so it may
			return true, m.searching().Err()
		}
	}
	for _, root := range m.Repo.OtherWorktrees() {
		if data, err := ReadCode(root, a.Path); err == nil && holds(data) {
			return true, nil
		}
	}
	return false, nil
}
