// Package index keeps a search index in step with a vault, and ranks its notes.
//
// The index is made of bluge's segments, merged by bluge's planner. It does
// without bluge's writer and searchers, whose start-up costs a hook 3 ms, whose
// BM25 is wrong, and whose goroutines panic on damage beyond recovery. The
// index is disposable: whatever is wrong with it, it is built again.
package index

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// Freshness says how closely an open index follows the files, and so what opening it costs.
type Freshness int

// The levels of freshness, from least to most.
const (
	// Cached trusts an index that exists, for a vault that only memvault changes.
	Cached Freshness = iota - 2
	// Hook is for hooks. It looks only in folders that have changed, never
	// waits, and after HookBudget leaves the rest undone.
	Hook
	// Stat looks at every file, since only that shows an edit in place.
	Stat
	// Verify also waits for other writers, and checks the index for damage.
	Verify
	purge
	rebuild
)

// HookBudget is about how long a Hook open spends on catching up.
const HookBudget = 200 * time.Millisecond

// Options say which index to open, and how.
type Options struct {
	Vault *vault.Vault
	// Dir holds the index. If it is empty or cannot be written, whatever is
	// not there yet is indexed in memory.
	Dir       string
	Freshness Freshness
	// Vectors is the folder that holds the vectors of these notes, if any does.
	Vectors string
	// Key stands for anything besides the files that notes are read with. An
	// index made with another key is rebuilt.
	Key string
	// FirstCommit dates a note that has no date of its own. It may be slow, and
	// returns the zero time if it cannot.
	FirstCommit func(name string) time.Time
	// Progress, if set, is told how many of the changed notes have been read.
	Progress func(done, total int)
}

// An Index is the notes of one vault at one moment.
type Index struct {
	Options
	// Behind says that a Hook open left work for a Verify one.
	Behind bool

	parts    []*part
	changing sync.Mutex // held to change parts while they are built
	folders  map[string]fsutil.FileSig
	manifest []byte // as it was loaded
	locked   bool
}

// A Set is indexes that are searched as one, with scores that compare.
type Set []*Index

// Use brings the indexes up to date and calls read, which must keep no Doc.
// If an index proves damaged, it is rebuilt and read is called once more.
func Use(read func(Set) error, all ...Options) error {
	err := use(read, all)
	if !errors.As(err, &damage{}) {
		return err
	}
	for _, options := range all {
		if options.Dir != "" {
			_ = fsutil.Remove(filepath.Join(options.Dir, manifestName))
		}
	}
	return use(read, all)
}

func use(read func(Set) error, all []Options) error {
	set := make(Set, len(all))
	defer set.close()
	var opening errgroup.Group
	opening.SetLimit(4)
	for i, options := range all {
		set[i] = &Index{Options: options}
		goGuarded(&opening, set[i].open)
	}
	if err := opening.Wait(); err != nil {
		return err
	}
	return guarded(func() error { return read(set) })
}

// Purge brings an index up to date, and rewrites whatever in it holds the text of a deleted note.
func Purge(options Options) error {
	options.Freshness = purge
	return Use(func(Set) error { return nil }, options)
}

// Rebuild builds an index from nothing, and returns the number of notes.
func Rebuild(options Options) (count int, err error) {
	options.Freshness = rebuild
	err = Use(func(s Set) error {
		count = s.Count()
		return nil
	}, options)
	return count, err
}

func (s Set) close() {
	for _, ix := range s {
		ix.close()
	}
}

// Count returns the number of notes.
func (s Set) Count() int {
	count := 0
	for _, p := range s.parts() {
		count += int(p.LiveSize())
	}
	return count
}

func (s Set) parts() []*part {
	var parts []*part
	for _, ix := range s {
		parts = append(parts, ix.parts...)
	}
	return parts
}

// damage is a panic while reading an index. Bluge has no other way of
// reporting most kinds.
type damage struct {
	cause any
	stack []byte
}

func (d damage) Error() string {
	return fmt.Sprintf("reading the index: %v\n%s", d.cause, d.stack)
}

// check stops a read that has met damage.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func guarded(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damage{cause, debug.Stack()}
		}
	}()
	return work()
}

// goGuarded is how this package starts work that reads parts: a panic in any
// other goroutine would end the process.
func goGuarded(group *errgroup.Group, work func() error) {
	group.Go(func() error { return guarded(work) })
}
