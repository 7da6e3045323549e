package index

import (
	"maps"
	"slices"
	"sync"

	"memvault/internal/fsutil"
)

// A Watcher spares a process that lives on the look at every file, for as long
// as neither the files nor the index have changed since a look that found them
// in step. Its zero value is ready, and it is safe for concurrent use.
type Watcher struct {
	files  fsutil.Watcher
	inStep sync.Map // from an index's folder to its moment
}

// A moment is a state of the files and one of their index.
type moment struct {
	files    fsutil.FileSig
	manifest string
}

// watch reports whether the index is known to be in step with the files of these
// folders. If it is not, and a look at each then finds that it is, call confirm.
func (ix *Index) watch(folders map[string]fsutil.FileSig) (inStep bool, confirm func()) {
	w := ix.Watcher
	if w == nil || ix.Freshness != Stat {
		return false, func() {}
	}
	var dirs []string
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		dirs = append(dirs, ix.Vault.Path(folder))
	}
	now := moment{w.files.Sig(dirs), string(ix.manifest)}
	last, _ := w.inStep.Load(ix.Dir)
	return now.files != fsutil.UnknownSig && now == last, func() { w.inStep.Store(ix.Dir, now) }
}
