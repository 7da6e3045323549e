package viewer

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"unique"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/vault"
)

// An audit is what a view says of the trust and the code of every note. That
// takes a read of each note and of its code, so each answer is kept until the
// note, that code or git's tips change.
type audit struct {
	// generation counts the changes in the code that notes cite.
	generation atomic.Uint64

	mu          sync.Mutex
	tips        repo.Tips
	staged      string
	fingerprint uint64
	// notes is replaced, never changed, so callers may keep it.
	notes map[uint64]audited
	files map[string]fileState
}

type audited struct {
	trust, code string
	stands      bool
	supersedes  []string
	// Many notes cite the same few files.
	files []unique.Handle[string]
}

// A fileState is zero for a file that does not exist.
type fileState struct {
	size, modified int64
}

func statCode(root, file string) fileState {
	info, err := os.Stat(filepath.Join(root, filepath.FromSlash(file)))
	if err != nil {
		return fileState{}
	}
	return fileState{info.Size(), info.ModTime().UnixNano()}
}

// of returns the audit as it is now, by each note's fingerprint. To start afresh, it waits for its turn.
func (a *audit) of(v *memory.View, fingerprint uint64, turn sync.Locker) map[uint64]audited {
	a.mu.Lock()
	defer a.mu.Unlock()
	if tips, _ := v.Git().Tips(); tips != a.tips || a.notes == nil {
		turn.Lock()
		defer turn.Unlock()
		a.tips, a.notes, a.files = tips, nil, map[string]fileState{}
		v.Prefetch(v.Notes().All(index.Filter{}))
	}
	edited, restaged := a.forgetEdited(v.Env().Root), a.noteStaging(v.Env().Repo)
	moved := restaged || len(edited) > 0
	if a.notes != nil && !moved && a.fingerprint == fingerprint {
		return a.notes
	}
	watched := len(a.files)
	notes := make(map[uint64]audited, v.Notes().Count())
	var replaced []string
	for d := range v.Notes().All(index.Filter{}) {
		entry, known := a.notes[d.Fingerprint()]
		// Lines that were gone may have turned up in another file, and a successor may have been removed.
		mayReturn := moved && entry.code == vault.CodeGone || codeDiffers(entry.code) && !entry.stands
		if !known || mayReturn || slices.ContainsFunc(entry.files, func(file unique.Handle[string]) bool { return edited[file.Value()] }) {
			entry = a.examine(v, d)
		}
		notes[d.Fingerprint()] = entry
		replaced = append(replaced, entry.supersedes...)
	}
	for _, d := range referredTo(v.Notes(), replaced) {
		if entry := notes[d.Fingerprint()]; codeDiffers(entry.code) && entry.stands {
			notes[d.Fingerprint()] = a.examine(v, d)
		}
	}
	// A file that is watched only from now on may have changed since a page showed it.
	if moved || len(a.files) > watched {
		a.generation.Add(1)
	}
	a.notes, a.fingerprint = notes, fingerprint
	return notes
}

// forgetEdited returns the files that have changed since they were first watched, and stops watching them.
func (a *audit) forgetEdited(root string) map[string]bool {
	edited := map[string]bool{}
	for file, state := range a.files {
		if statCode(root, file) != state {
			edited[file] = true
			delete(a.files, file)
		}
	}
	return edited
}

// noteStaging reports whether git's index has changed since the last call.
func (a *audit) noteStaging(r *repo.Repo) bool {
	if r == nil {
		return false
	}
	before := a.staged
	a.staged = r.IndexSig()
	return a.staged != before
}

func (a *audit) examine(v *memory.View, d index.Doc) (entry audited) {
	n := d.Note()
	if n == nil {
		return entry
	}
	watch := func(file string) {
		if _, watched := a.files[file]; !watched {
			a.files[file] = statCode(v.Env().Root, file)
		}
		entry.files = append(entry.files, unique.Make(file))
	}
	for _, cited := range gitstate.Cites(n) {
		watch(cited.Path)
	}
	r := v.Present(d, n)
	if !r.Foreign {
		for _, now := range v.Git().Locator.LocateAll(n) {
			if !slices.Contains(entry.files, unique.Make(now.Path)) {
				watch(now.Path) // where the lines have moved to
			}
		}
	}
	entry.trust, entry.code, entry.stands, entry.supersedes = r.Trust, r.Code, r.InForce && stands(r), n.Supersedes
	return entry
}
