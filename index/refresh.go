package index

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

const (
	// fewChanges are quicker to index in memory than to wait for.
	fewChanges = 200
	lockWait   = 10 * time.Minute
)

// open loads the index and brings it in step with the vault.
func (ix *Index) open() error {
	start := time.Now()
	ix.load()
	if ix.Freshness == Cached && ix.folders != nil {
		return nil
	}
	found, err := ix.sweep()
	if err != nil {
		return err
	}
	mustMerge := ix.Freshness == Verify && len(ix.mergesDue()) > 0
	if found.empty() && !mustMerge {
		return nil
	}
	if ix.Dir != "" {
		unlock, err := fsutil.Lock(filepath.Join(ix.Dir, lockName), ix.lockTimeout(len(found.toRead)))
		if err == nil {
			ix.locked = true
			defer unlock()
		} else if ix.purge || ix.rebuild {
			return err
		}
	}
	if ix.locked && ix.manifestChanged() {
		ix.load()
		if found, err = ix.sweep(); err != nil {
			return err
		}
	}
	if err := ix.apply(found, start); err != nil || !ix.locked {
		return err
	}
	if err := ix.commit(); err != nil && ix.Freshness == Verify {
		return err
	}
	return nil
}

// lockTimeout returns how long another writer is worth waiting for. Without the
// lock, changes are indexed in memory.
func (ix *Index) lockTimeout(changes int) time.Duration {
	if ix.Freshness == Verify || ix.Freshness != Hook && changes > fewChanges {
		return lockWait
	}
	return 0
}

func (ix *Index) apply(found changes, start time.Time) error {
	for _, d := range found.outdated {
		d.segment.Delete(d.number)
	}
	ix.folders = found.folders
	var deadline time.Time
	if ix.Freshness == Hook {
		// Building a segment takes about as long again as reading its notes.
		deadline = time.Now().Add(max(HookBudget-time.Since(start), HookBudget/2) / 2)
	}
	add := ix.addNotes
	if ix.Documents != nil {
		add = ix.addDocuments
	}
	if err := add(found.toRead, deadline); err != nil {
		return err
	}
	return ix.merge()
}

func (ix *Index) addNotes(names []string, deadline time.Time) error {
	names = byPriority(names)
	settled := make([]bool, len(names))
	err := ix.add(len(names), func(i int) (*vault.Note, fsutil.FileSig) {
		n, s := ix.readNote(names[i])
		settled[i] = n == nil || s != fsutil.UnknownSig
		return n, s
	}, deadline)
	for i, name := range names {
		if !settled[i] {
			ix.folders[folderOf(name)] = fsutil.UnknownSig
			ix.Behind = true
		}
	}
	return err
}

// readNote returns nil for a file that is gone. One that cannot be read is
// indexed by its name, with the cause as its fault.
func (ix *Index) readNote(name string) (*vault.Note, fsutil.FileSig) {
	s := fsutil.SettledSig(ix.Vault.Path(name))
	n, err := ix.Vault.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, s
	}
	if err != nil {
		n = vault.Parse(name, nil)
		n.Fault = &vault.SyntaxError{Line: 1, Reason: cmp.Or(errors.Unwrap(err), err).Error()}
	}
	if !ix.date(n, name, ix.Vault.Path(name)) {
		s = fsutil.UnknownSig // so that the note is read again later
	}
	return n, s
}

// date dates a note that has no date of its own, and reports whether that is final.
func (ix *Index) date(n *vault.Note, name, file string) (final bool) {
	final = !n.Created.IsZero() || ix.FirstCommit == nil
	if !final && ix.Freshness != Hook { // which does not wait for git
		created, err := ix.FirstCommit(name)
		n.Created, final = created.UTC(), err == nil
	}
	if n.Created.IsZero() {
		if info, err := os.Lstat(file); err == nil {
			n.Created = info.ModTime().UTC().Truncate(time.Second)
		}
	}
	return final
}

func folderOf(name string) string {
	return name[:max(strings.LastIndexByte(name, '/'), 0)]
}
