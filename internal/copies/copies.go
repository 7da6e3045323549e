// Package copies keeps a copy of each note that no commit holds yet, in a
// folder that `git clean`, a hard reset and `git worktree remove` do not touch.
package copies

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// originFile says which vault a shelf's copies come from.
const originFile = ".origin"

// A Shelf holds the copies of one vault, under the names that they have there.
type Shelf struct {
	// Dir is beside the shelves of the repository's other work trees.
	Dir   string
	Vault *vault.Vault
}

// A Copy is one file on a shelf.
type Copy struct {
	Shelf
	Name string
}

// Path returns where the copy is.
func (c Copy) Path() string {
	return filepath.Join(c.Dir, filepath.FromSlash(c.Name))
}

// Save copies notes from the vault as they are stored there.
func (s Shelf) Save(names ...string) error {
	if len(names) == 0 {
		return nil
	}
	if err := s.create(); err != nil {
		return err
	}
	var failures []error
	for _, name := range names {
		failures = append(failures, Copy{s, name}.save())
	}
	return errors.Join(failures...)
}

func (s Shelf) create() error {
	origin := filepath.Join(s.Dir, originFile)
	if _, err := os.Lstat(origin); err == nil {
		return nil
	}
	if err := os.MkdirAll(s.Dir, 0o700); err != nil {
		return err
	}
	// A relative path stays true when the repository is moved.
	relative, err := filepath.Rel(s.Dir, s.Vault.Dir)
	if err != nil {
		relative = s.Vault.Dir
	}
	return fsutil.WriteCache(origin, []byte(relative))
}

func (c Copy) save() error {
	if err := os.MkdirAll(filepath.Dir(c.Path()), 0o700); err != nil {
		return err
	}
	// The inbox is never committed and may be large, so it is linked where the
	// system allows. A link to a tracked file would upset git's record of it.
	if strings.HasPrefix(c.Name, vault.Inbox+"/") && os.Link(c.Vault.Path(c.Name), c.Path()) == nil {
		return nil
	}
	data, err := c.Vault.ReadStored(c.Name)
	if err != nil {
		return err
	}
	if old, err := os.ReadFile(c.Path()); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return fsutil.WriteCache(c.Path(), data)
}

// Drop deletes the copy, if there is one.
func (c Copy) Drop() error {
	if err := fsutil.Remove(c.Path()); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// List returns the copies on the shelf, with or without those of the inbox.
func (s Shelf) List(inbox bool) []Copy {
	var copies []Copy
	_ = fs.WalkDir(os.DirFS(s.Dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == vault.Inbox && !inbox {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && vault.IsNote(name) {
			copies = append(copies, Copy{s, name})
		}
		return nil
	})
	return copies
}

// Others returns the shelves of the repository's other work trees.
func (s Shelf) Others() []Shelf {
	var others []Shelf
	entries, _ := os.ReadDir(filepath.Dir(s.Dir))
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(s.Dir), entry.Name())
		origin, err := os.ReadFile(filepath.Join(dir, originFile))
		if err != nil || dir == s.Dir {
			continue
		}
		other := Shelf{Dir: dir, Vault: &vault.Vault{Dir: string(origin)}}
		if !filepath.IsAbs(other.Vault.Dir) {
			other.Vault.Dir = filepath.Join(dir, other.Vault.Dir)
		}
		others = append(others, other)
	}
	return others
}
