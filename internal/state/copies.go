package state

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// Copies are those of one vault's notes that no commit holds yet, under the
// names that they have there. `git clean`, a hard reset and `git worktree
// remove` do not touch them.
type Copies struct {
	// Vault is where they come from.
	Vault *vault.Vault
	dir   string
	// linksInbox says that the inbox's copies may be links, which keep their files' times.
	linksInbox bool
}

// Copies returns those of the vault that d serves.
func (d Dir) Copies(v *vault.Vault) Copies {
	return Copies{Vault: v, dir: d.shared(copiesDir, filepath.Base(d.own)), linksInbox: true}
}

// Discarded returns the copies of the notes that were pruned, which expire.
func (d Dir) Discarded(v *vault.Vault) Copies {
	return Copies{Vault: v, dir: d.shared(discardedDir, filepath.Base(d.own))}
}

// Others returns the copies of the repository's other vaults.
func (c Copies) Others() []Copies {
	var others []Copies
	for _, dir := range subfolders(filepath.Dir(c.dir)) {
		if origin := readOrigin(dir); origin != "" && dir != c.dir {
			others = append(others, Copies{Vault: &vault.Vault{Dir: origin}, dir: dir})
		}
	}
	return others
}

// Orphans returns the Others whose vault is gone.
func (c Copies) Orphans() []Copies {
	return slices.DeleteFunc(c.Others(), func(other Copies) bool { return !isGone(other.Vault.Dir) })
}

// Path returns where the copy of a note is.
func (c Copies) Path(name string) string {
	return filepath.Join(c.dir, filepath.FromSlash(name))
}

// Read returns the bytes of a copy, or nil if they cannot be read.
func (c Copies) Read(name string) []byte {
	stored, _ := os.ReadFile(c.Path(name))
	return stored
}

// List returns the names of the copies, with or without those of the inbox.
func (c Copies) List(inbox bool) []string {
	var names []string
	_ = fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == vault.Inbox && !inbox {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && vault.IsNote(name) {
			names = append(names, name)
		}
		return nil
	})
	return names
}

// Save copies notes from the vault as they are stored there.
func (c Copies) Save(names ...string) error {
	if len(names) == 0 {
		return nil
	}
	if err := writeOrigin(c.dir, c.Vault.Dir); err != nil {
		return err
	}
	var errs []error
	for _, name := range names {
		errs = append(errs, c.save(name))
	}
	return errors.Join(errs...)
}

func (c Copies) save(name string) error {
	if err := os.MkdirAll(filepath.Dir(c.Path(name)), 0o700); err != nil {
		return err
	}
	// The inbox is never committed and may be large, so it is linked where the
	// system allows. A link to a tracked file would upset git's record of it.
	if c.linksInbox && vault.InInbox(name) && os.Link(c.Vault.Path(name), c.Path(name)) == nil {
		return nil
	}
	data, err := c.Vault.ReadStored(name)
	if err != nil || bytes.Equal(c.Read(name), data) {
		return err
	}
	return fsutil.WriteCache(c.Path(name), data)
}

// Drop deletes the copy of a note, if there is one.
func (c Copies) Drop(name string) error {
	return removeIfExists(c.Path(name))
}

// Vanished returns the notes, in every work tree, that only their copies hold.
func (c Copies) Vanished() []*vault.Note {
	var notes []*vault.Note
	for _, copies := range append(c.Others(), c) {
		for _, name := range copies.List(true) {
			if !copies.Vault.Exists(name) {
				notes = append(notes, c.Vault.Open(name, copies.Read(name)))
			}
		}
	}
	return notes
}

// Wipe deletes the copies of notes in every work tree, under any name.
func (c Copies) Wipe(notes []*vault.Note) error {
	names, ids := map[string]bool{}, map[string]bool{}
	for _, n := range notes {
		names[n.Name], ids[n.ID] = true, true
	}
	var errs []error
	for _, copies := range append(c.Others(), c) {
		for _, name := range copies.List(true) {
			renamed := !copies.Vault.Exists(name) && ids[c.Vault.Open(name, copies.Read(name)).ID]
			if names[name] || renamed {
				errs = append(errs, copies.Drop(name))
			}
		}
	}
	return errors.Join(errs...)
}
