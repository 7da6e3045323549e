// Package index keeps a search index in step with a vault, and ranks its notes.
//
// The index is a manifest that names immutable segments. It is disposable:
// whatever is wrong with it, it is built again.
package index

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"time"

	"memvault/index/internal/segment"
	"memvault/internal/documents"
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
)

// HookBudget is about how long a Hook open spends on catching up.
const HookBudget = 200 * time.Millisecond

// Options say which index to open, and how.
type Options struct {
	Vault *vault.Vault
	// Documents, if set, are indexed instead of a vault.
	Documents *documents.Set
	// Dir holds the index. If it is empty or cannot be written, whatever is
	// not there yet is indexed in memory.
	Dir       string
	Freshness Freshness
	// Watcher, if set, makes Stat quick while nothing changes.
	Watcher *Watcher
	// Folder, if set, is the only one of the vault that is indexed.
	Folder string
	// Vectors is the folder that holds the vectors of these notes, if any does.
	Vectors string
	// Key stands for anything besides the files that notes are read with. An
	// index made with another key is rebuilt.
	Key string
	// FirstCommit dates a note that has no date of its own. It may be slow, and
	// returns the zero time if no commit has it. After an error it is asked again.
	FirstCommit func(name string) (time.Time, error)
	// Progress, if set, is told how many of the changed notes have been read.
	Progress func(done, total int)

	// These are for Compact, Purge and Rebuild.
	compact, purge, rebuild bool
}

// An Index is the notes of one vault at one moment.
type Index struct {
	Options
	// Behind says that a Hook open left work for a Verify one.
	Behind bool
	// Refused says why there are no Documents, if they are over a limit.
	Refused error

	joined     Set
	segments   []*liveSegment
	segmentsMu sync.Mutex // held to change segments while they are built
	folders    map[string]fsutil.FileSig
	manifest   []byte // as it was loaded
	locked     bool
}

// A Set is indexes that are searched as one, with scores that compare.
type Set []*Index

// Use brings the indexes up to date and calls read, once. Read must keep no Doc.
//
// Damage that shows when an index is opened, as that to any file which has been
// touched does, is repaired first. If it only shows during the read, the read is
// cut short with an error, and the next one rebuilds the index.
func Use(read func(Set) error, all ...Options) error {
	set, err := openSet(all)
	if errors.Is(err, segment.ErrDamaged) {
		discard(all)
		set, err = openSet(all)
	}
	if err != nil {
		return err
	}
	defer set.close()
	err = segment.Catch(func() error { return read(set) })
	if errors.Is(err, segment.ErrDamaged) {
		discard(all)
		return fmt.Errorf("%w; try again, which will rebuild it", err)
	}
	return err
}

// Compact brings an index up to date, and merges it into as few segments as is worth while.
func Compact(options Options) error {
	options.Freshness, options.compact = Verify, true
	return Use(func(Set) error { return nil }, options)
}

// Purge brings an index up to date, and rewrites whatever in it holds the text of a deleted note.
func Purge(options Options) error {
	options.Freshness, options.purge = Verify, true
	return Use(func(Set) error { return nil }, options)
}

// Rebuild builds an index from nothing, and returns the number of notes.
func Rebuild(options Options) (count int, err error) {
	options.Freshness, options.rebuild = Verify, true
	err = Use(func(s Set) error {
		count = s.Count()
		return nil
	}, options)
	return count, err
}

func openSet(all []Options) (Set, error) {
	set := make(Set, len(all))
	var opening workerGroup
	opening.SetLimit(maxWorkers)
	for i, options := range all {
		set[i] = &Index{Options: options}
		opening.Go(set[i].open)
	}
	if err := opening.Wait(); err != nil {
		set.close()
		return nil, err
	}
	return set, nil
}

// discard makes the next open start from nothing.
func discard(all []Options) {
	for _, options := range all {
		if options.Dir != "" {
			_ = fsutil.Remove(filepath.Join(options.Dir, manifestName))
		}
	}
}

func (s Set) close() {
	for _, ix := range s {
		ix.close()
	}
}

// Count returns the number of notes.
func (s Set) Count() int {
	count := 0
	for _, seg := range s.segments() {
		count += seg.LiveCount()
	}
	return count
}

func (s Set) segments() []*liveSegment {
	var segments []*liveSegment
	for _, ix := range s {
		segments = append(segments, ix.segments...)
	}
	return segments
}
