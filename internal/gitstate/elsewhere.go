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
func (l *Locator) unreadable(path string) bool {
	if l.Repo != nil && l.Repo.InAbsentSubmodule(path) {
		return true
	}
	if l.At != "" {
		return false
	}
	info, err := os.Lstat(l.abs(path))
	if err == nil {
		return !info.IsDir()
	}
	return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
}

// ignored reports whether git ignores a path. No clone and no new work tree has
// such a file, whatever has become of it where the note was written.
func (l *Locator) ignored(path string) bool {
	rules := ignore.Rules(nil).WithFile(filepath.Join(l.Repo.CommonDir, "info", "exclude"), "")
	_, ignored := rules.Descend(l.Root, path, false)
	return ignored
}

// existsElsewhere reports whether lines that head's history never had are in a
// stash, on another branch, in a commit that was reset, or in another work tree.
func (l *Locator) existsElsewhere(a anchor.Anchor, head string) (bool, error) {
	holds := func(data []byte) bool { return !a.Find(anchor.Scan(data)).Lost() }
	versions, err := l.Repo.Log().VersionsOutside(l.searchContext(), head, a.Path)
	if err != nil {
		return false, err
	}
	for _, hash := range versions {
		data, err := l.objectReader().Blob(hash)
		if err != nil || holds(data) { // a partial clone has not fetched it, so it may
			return true, l.searchContext().Err()
		}
	}
	for _, root := range l.Repo.OtherWorktrees() {
		if data, err := ReadCode(root, a.Path); err == nil && holds(data) {
			return true, nil
		}
	}
	return false, nil
}
