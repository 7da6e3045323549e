package index

import (
	"maps"
	"slices"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// Rewind makes the index, in memory only, that of another state of the vault,
// such as a commit. It calls read for those of its files that differ from today's.
func (ix *Index) Rewind(files map[string]vault.Digest, read func(names []string) ([]*vault.Note, error)) error {
	const notesAtOnce = 4000
	ix.locked = false
	differing := maps.Clone(files)
	for d := range (Set{ix}).All(Filter{}) {
		if name := d.Name(); files[name] == d.Digest() {
			delete(differing, name)
		} else {
			d.Hide()
		}
	}
	for names := range slices.Chunk(slices.Sorted(maps.Keys(differing)), notesAtOnce) {
		notes, err := read(names)
		if err == nil {
			err = ix.add(len(notes), func(i int) (*vault.Note, fsutil.FileSig) { return notes[i], 0 }, time.Time{})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
