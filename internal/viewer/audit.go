package viewer

import (
	"os"
	"path/filepath"
	"slices"
	"sync"

	"memvault/index"
	"memvault/internal/gitstate"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/vault"
)

// An audit is the trust and the code state of every note. They take a read of
// each note and of its code, so each is kept until the note, that code or git's
// tips change.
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

// of returns the audit as it is now, by each note's fingerprint.
func (a *audit) of(v *memory.View, fingerprint uint64) map[uint64]audited {
	a.mu.Lock()
	defer a.mu.Unlock()
	if tips, _ := v.Git().Tips(); tips != a.tips || a.notes == nil {
		a.tips, a.notes, a.files = tips, nil, map[string]fileState{}
	}
	edited := map[string]bool{}
	for file, state := range a.files {
		if statCode(v.Env().Root, file) != state {
			edited[file] = true
			delete(a.files, file)
		}
	}
	if a.notes != nil && len(edited) == 0 && a.fingerprint == fingerprint {
		return a.notes
	}
	if a.notes == nil {
		v.Prefetch(v.Notes().All(index.Filter{}))
	}
	notes := make(map[uint64]audited, v.Notes().Count())
	var replaced []string
	for d := range v.Notes().All(index.Filter{}) {
		entry, known := a.notes[d.Fingerprint()]
		if !known || slices.ContainsFunc(entry.files, func(file string) bool { return edited[file] }) {
			entry = a.examine(v, d)
		}
		entry.superseded = false
		notes[d.Fingerprint()] = entry
		replaced = append(replaced, entry.supersedes...)
	}
	for _, d := range referredTo(v.Notes(), replaced) {
		if entry, n := notes[d.Fingerprint()], d.Note(); n != nil && entry.code != vault.CodeCurrent {
			entry.superseded = !d.Index().Graph().InForce(n)
			notes[d.Fingerprint()] = entry
		}
	}
	a.notes, a.fingerprint = notes, fingerprint
	return notes
}

func (a *audit) examine(v *memory.View, d index.Doc) audited {
	entry, n := audited{trust: v.Trust(d)}, d.Note()
	if n == nil {
		return entry
	}
	watch := func(file string) {
		if _, watched := a.files[file]; !watched {
			a.files[file] = statCode(v.Env().Root, file)
		}
		entry.files = append(entry.files, file)
	}
	for _, cited := range gitstate.Cites(n) {
		watch(cited.Path)
	}
	for _, now := range v.Git().LocateAll(n) {
		if !slices.Contains(entry.files, now.Path) {
			watch(now.Path) // where the lines have moved to
		}
	}
	entry.code, entry.supersedes = v.Git().Code(n), n.Supersedes
	return entry
}
