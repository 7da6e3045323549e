package state

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"memvault/internal/fsutil"
)

const (
	// sessionLifetime is how long after its last hook a session may be resumed.
	sessionLifetime = 60 * 24 * time.Hour
	// discardedLifetime is how long a pruned note can be restored.
	discardedLifetime = 30 * 24 * time.Hour
	// gitCacheLifetime is how long an answer from git is kept before it is asked for again.
	gitCacheLifetime = 30 * 24 * time.Hour
)

// Collect deletes what has expired, and what belonged to work trees that have
// been removed. The copies of their notes stay, for `restore`.
func (d Dir) Collect(now time.Time) error {
	errs := []error{
		expire(d.shared(injectedDir), now.Add(-sessionLifetime)),
		expire(d.shared(warnedDir), now.Add(-sessionLifetime)),
		expire(d.shared(subjectDir), now.Add(-sessionLifetime)),
		expire(d.shared(activityDir), now.Add(-sessionLifetime)),
		expire(d.shared(postponedDir), now.Add(-sessionLifetime)),
		expire(d.shared(discardedDir), now.Add(-discardedLifetime)),
		expire(d.GitCacheDir(), now.Add(-gitCacheLifetime)),
	}
	for _, dir := range d.otherVaults() {
		switch origin := readOrigin(dir); {
		case origin == "":
			// No vault has opened it since the upgrade, so its work tree may be gone.
			errs = append(errs, fsutil.RemoveAll(filepath.Join(dir, indexDir)), fsutil.RemoveAll(filepath.Join(dir, gitCacheDir)))
		case isGone(origin):
			errs = append(errs, fsutil.RemoveAll(dir))
		}
	}
	for _, copies := range d.Copies(nil).Orphans() {
		if len(copies.List(true)) == 0 {
			errs = append(errs, fsutil.RemoveAll(copies.dir))
		}
	}
	return errors.Join(errs...)
}

// DropOtherIndexes deletes the indexes of the repository's other vaults, which
// may hold the text of a note that has been removed. Each is built again when
// it is next needed.
func (d Dir) DropOtherIndexes() error {
	errs := []error{fsutil.RemoveAll(d.InboxIndexDir())}
	for _, dir := range d.otherVaults() {
		for _, name := range []string{indexDir, inboxIndexDir, documentsDir} {
			errs = append(errs, fsutil.RemoveAll(filepath.Join(dir, name)))
		}
	}
	return errors.Join(errs...)
}

// DropMergedNotes deletes every work tree's cache of the default branch's notes.
func (d Dir) DropMergedNotes() error {
	var errs []error
	for _, dir := range append(d.otherVaults(), d.own) {
		errs = append(errs, fsutil.RemoveAll(filepath.Join(dir, gitCacheDir, "merged")))
	}
	return errors.Join(errs...)
}

func (d Dir) otherVaults() []string {
	var others []string
	for _, dir := range subfolders(d.shared(worktreesDir)) {
		if dir != d.own {
			others = append(others, dir)
		}
	}
	return others
}

// expire deletes the files below dir that were last written before a time.
func expire(dir string, before time.Time) error {
	return filepath.WalkDir(dir, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == originFile {
			return nil //nolint:nilerr // What cannot be listed waits for the next time.
		}
		if info, err := entry.Info(); err == nil && info.ModTime().Before(before) {
			return removeIfExists(file)
		}
		return nil
	})
}

// originFile names the folder that a part of the state belongs to.
const originFile = ".origin"

func writeOrigin(dir, origin string) error {
	file := filepath.Join(dir, originFile)
	if fsutil.Exists(file) {
		return nil
	}
	// A relative path stays true when the repository is moved.
	if relative, err := filepath.Rel(dir, origin); err == nil {
		origin = relative
	}
	return WriteFile(file, []byte(origin))
}

// readOrigin returns "" if dir has none.
func readOrigin(dir string) string {
	data, _ := os.ReadFile(filepath.Join(dir, originFile))
	origin := string(data)
	if origin == "" || filepath.IsAbs(origin) {
		return origin
	}
	return filepath.Join(dir, origin)
}

// isGone is not fooled by a folder that merely cannot be reached.
func isGone(dir string) bool {
	_, err := os.Lstat(dir)
	return errors.Is(err, fs.ErrNotExist)
}

func subfolders(dir string) []string {
	var folders []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.IsDir() {
			folders = append(folders, filepath.Join(dir, entry.Name()))
		}
	}
	return folders
}

func removeIfExists(file string) error {
	if !fsutil.Exists(file) {
		return nil
	}
	if err := fsutil.Remove(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
