package importer

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"memvault/vault"
)

// origins knows which files of the repository the vault's notes were imported from.
type origins struct {
	byPath map[string]*vault.Note
	// orphans are the notes whose file is gone.
	orphans []*vault.Note
}

func originsOf(into *Destination) origins {
	o := origins{byPath: map[string]*vault.Note{}}
	for _, n := range into.notes {
		origin := property(n, originProperty)
		if origin == "" || into.repo == nil {
			continue
		}
		if o.byPath[origin] == nil || n.ID == vault.FileID(origin) {
			o.byPath[origin] = n
		}
		if _, err := os.Lstat(into.repo.Abs(origin)); errors.Is(err, fs.ErrNotExist) {
			o.orphans = append(o.orphans, n)
		}
	}
	return o
}

// noteOf returns the note that was imported from file, here or before it moved, or
// nil. A file that moved has kept its title or its numbered name, and no other has.
func (o origins) noteOf(file, title string) *vault.Note {
	if n := o.byPath[file]; n != nil {
		return n
	}
	_, isNumbered := vault.RecordNumber(file)
	var found []*vault.Note
	for _, n := range o.orphans {
		if n.Title == title || isNumbered && path.Base(property(n, originProperty)) == path.Base(file) {
			found = append(found, n)
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}
