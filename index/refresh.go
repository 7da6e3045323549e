package index

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/internal/fsutil"
	"memvault/vault"
)

const (
	// fewChanges are quicker to index in memory than to wait for.
	fewChanges = 200
	lockWait   = 10 * time.Minute
	// A small part is built within the processor's cache. A large vault gets
	// larger ones, which spares merging them.
	leastPartTerms, mostPartTerms = 150_000, 1_100_000
	mostWorkers                   = 4
	// notesPerTake keeps a folder's notes together in a part.
	notesPerTake = 32
	// leastNotes are read whatever the deadline, so that a busy machine's first
	// session is not blank.
	leastNotes = 3 * notesPerTake
)

// open loads the index and brings it in step with the vault.
func (ix *Index) open() error {
	start := time.Now()
	ix.load()
	if ix.Care == Sealed && ix.folders != nil {
		return nil
	}
	found, err := ix.sweep()
	if err != nil || found.empty() && (ix.Care < Thorough || len(ix.mergesDue()) == 0) {
		return err
	}
	if ix.Care == Eager {
		ix.Care = Fresh // there is known to be work, so every file is looked at first
	}
	if ix.Dir != "" {
		wait := time.Duration(0)
		if ix.Care >= Thorough || ix.Care != Quick && len(found.toRead) > fewChanges {
			wait = lockWait
		}
		unlock, err := fsutil.Lock(filepath.Join(ix.Dir, lockName), wait)
		if ix.locked = err == nil; ix.locked {
			defer unlock()
		} else if ix.Care >= Purge {
			return err
		}
	}
	if ix.locked && ix.replaced() {
		ix.load()
		if found, err = ix.sweep(); err != nil {
			return err
		}
	}
	if err := ix.apply(found, start); err != nil || !ix.locked {
		return err
	}
	if err := ix.commit(); err != nil && ix.Care >= Thorough {
		return err
	}
	return nil
}

func (ix *Index) apply(found changes, start time.Time) error {
	for _, d := range found.outdated {
		d.part.delete(d.number)
	}
	ix.folders = found.folders
	names := byUrgency(found.toRead)
	var deadline time.Time
	if ix.Care == Quick {
		// Building a part takes about as long again as reading its notes.
		deadline = time.Now().Add(max(QuickBudget-time.Since(start), QuickBudget/2) / 2)
	}
	settled := make([]bool, len(names))
	err := ix.add(len(names), func(i int) (*vault.Note, fsutil.Stamp) {
		n, s := ix.readNote(names[i])
		settled[i] = n == nil || s != fsutil.UnknownStamp
		return n, s
	}, deadline)
	for i, name := range names {
		if !settled[i] {
			ix.folders[folderOf(name)], ix.Behind = fsutil.UnknownStamp, true
		}
	}
	if err != nil {
		return err
	}
	return ix.merge()
}

// readNote returns nil for a file that is gone. One that cannot be read is
// indexed by its name, with the cause as its fault.
func (ix *Index) readNote(name string) (*vault.Note, fsutil.Stamp) {
	s := fsutil.SettledStamp(ix.Vault.Path(name))
	n, err := ix.Vault.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, s
	}
	if err != nil {
		n = vault.Parse(name, nil)
		n.Fault = &vault.SyntaxError{Line: 1, Reason: cmp.Or(errors.Unwrap(err), err).Error()}
	}
	if n.Created.IsZero() && ix.FirstCommit != nil {
		if ix.Care == Quick {
			s = fsutil.UnknownStamp // a hook does not wait for git, so the note is read again later
		} else {
			n.Created = ix.FirstCommit(name).UTC()
		}
	}
	if n.Created.IsZero() {
		if info, err := os.Lstat(ix.Vault.Path(name)); err == nil {
			n.Created = info.ModTime().UTC().Truncate(time.Second)
		}
	}
	return n, s
}

// add indexes count notes on several cores, in about their order, and stops
// early at a deadline that is not zero.
func (ix *Index) add(count int, read func(i int) (*vault.Note, fsutil.Stamp), deadline time.Time) error {
	var (
		taken, done atomic.Int64
		mu          sync.Mutex
		workers     errgroup.Group
	)
	finish := func(documents []*document) error {
		if len(documents) == 0 {
			return nil
		}
		p, err := ix.buildPart(documents)
		if err == nil {
			mu.Lock()
			defer mu.Unlock()
			ix.parts = append(ix.parts, p)
		}
		return err
	}
	for range min(runtime.GOMAXPROCS(0), mostWorkers, 1+count/fewChanges) {
		goGuarded(&workers, func() error {
			v, terms := newVocabulary(), 0
			var documents []*document
			for {
				first := int(taken.Add(notesPerTake)) - notesPerTake
				if first >= count || first >= leastNotes && !deadline.IsZero() && time.Now().After(deadline) {
					return finish(documents)
				}
				for i := first; i < min(first+notesPerTake, count); i++ {
					if n, s := read(i); n != nil {
						d := v.document(n, s)
						documents, terms = append(documents, d), terms+len(d.text.counts)+len(d.labels.counts)
					}
					if ix.Progress != nil {
						ix.Progress(int(done.Add(1)), count)
					}
				}
				if terms > mostPartTerms || terms > leastPartTerms && len(documents) > count/(fewParts-2) {
					if err := finish(documents); err != nil {
						return err
					}
					documents, terms = nil, 0
				}
			}
		})
	}
	return workers.Wait()
}

func folderOf(name string) string {
	return name[:max(strings.LastIndexByte(name, '/'), 0)]
}
