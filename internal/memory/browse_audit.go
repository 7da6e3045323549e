package memory

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

// An audit is the marks of every note. They take a read of each note and of
// its code, so each is kept until the note, that code or git's tips change.
type audit struct {
	mu          sync.Mutex
	tips        repo.Tips
	fingerprint uint64
	// notes is replaced, never changed, so callers may keep it.
	notes map[uint64]audited
	files map[string]fileState
}

type audited struct {
	trust, code       string
	files, supersedes []string
	superseded        bool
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

// of returns the marks as they are now, by each note's fingerprint.
func (a *audit) of(r *reader, fingerprint uint64) map[uint64]audited {
	a.mu.Lock()
	defer a.mu.Unlock()
	if tips, _ := r.git().Tips(); tips != a.tips || a.notes == nil {
		a.tips, a.notes, a.files = tips, nil, map[string]fileState{}
	}
	edited := map[string]bool{}
	for file, state := range a.files {
		if statCode(r.m.Root, file) != state {
			edited[file] = true
			delete(a.files, file)
		}
	}
	if a.notes != nil && len(edited) == 0 && a.fingerprint == fingerprint {
		return a.notes
	}
	if a.notes == nil {
		r.foresee(r.All(index.Filter{}))
	}
	notes := make(map[uint64]audited, r.Count())
	var replaced []string
	for d := range r.All(index.Filter{}) {
		marked, known := a.notes[d.Fingerprint()]
		if !known || slices.ContainsFunc(marked.files, func(file string) bool { return edited[file] }) {
			marked = a.mark(r, d)
		}
		marked.superseded = false
		notes[d.Fingerprint()], replaced = marked, append(replaced, marked.supersedes...)
	}
	for _, d := range referredTo(r.Set, replaced) {
		if marked, n := notes[d.Fingerprint()], d.Note(); n != nil && marked.code != vault.CodeCurrent {
			marked.superseded = len(successors(d, n)) > 0
			notes[d.Fingerprint()] = marked
		}
	}
	a.notes, a.fingerprint = notes, fingerprint
	return notes
}

func (a *audit) mark(r *reader, d index.Doc) audited {
	marked, n := audited{trust: r.trust(d)}, d.Note()
	if n == nil {
		return marked
	}
	watch := func(file string) {
		if _, watched := a.files[file]; !watched {
			a.files[file] = statCode(r.m.Root, file)
		}
		marked.files = append(marked.files, file)
	}
	for _, cited := range gitstate.Cites(n) {
		watch(cited.Path)
	}
	for _, place := range r.places(n) {
		if !slices.Contains(marked.files, place.Path) {
			watch(place.Path) // where the lines have moved to
		}
	}
	marked.code, marked.supersedes = r.git().Code(n), n.Supersedes
	return marked
}
