package journal

import (
	"errors"
	"path/filepath"
	"time"

	"memvault/internal/fsutil"
)

// stateAge is how long a session's state outlasts its entries. Most agents delete
// their transcripts sooner, and the session can then not be resumed.
const stateAge = 90 * 24 * time.Hour

// NeedsPruning reports whether there are journals, and Prune has not run within the interval.
func (s Store) NeedsPruning(interval time.Duration) bool {
	return fsutil.Exists(s.Dir) && time.Since(modified(s.prunedFile())) >= interval
}

func (s Store) prunedFile() string { return filepath.Join(s.Dir, "pruned") }

// Prune deletes the entries and the secrets' hashes of each session that has
// been quiet for longer than age, unless work in it waits to be distilled
// or asked about.
// distilled returns how far the distiller has read a journal. forget is called
// once the entries are gone, and must leave a state that starts at offset 0.
// An old state is deleted too or, if it is needed, passed to forget again.
func (s Store) Prune(age time.Duration, distilled func(Journal) int64, forget func(Journal) error, needed func(Journal) bool) error {
	errs := []error{touch(s.prunedFile()), s.pruneNews()}
	for _, j := range s.All() {
		folder := filepath.Dir(j.file(stateFile))
		switch {
		case j.Exists():
			errs = append(errs, j.prune(age, distilled, forget))
		case time.Since(modified(folder)) <= max(age, stateAge) || j.IsPending():
		case needed(j):
			errs = append(errs, removeFiles(j.secretsFile()), forget(j))
		default:
			errs = append(errs, removeFiles(folder, j.secretsFile()))
		}
	}
	return errors.Join(errs...)
}

func (j Journal) prune(age time.Duration, distilled func(Journal) int64, forget func(Journal) error) error {
	// Even with journal_days: 0, a session between two turns keeps its thread.
	quiet := func() bool {
		silence := j.Silence()
		return silence > age && (silence > abandonedAfter || j.Ended()) && !j.IsWaiting()
	}
	if !quiet() {
		return nil
	}
	// Once no hook can append, see that it is still quiet and that no work waits.
	unlock, err := fsutil.Lock(j.file(lockFile), time.Second)
	if err != nil {
		return err
	}
	defer unlock()
	work, err := j.hasWork(distilled(j))
	switch {
	case err != nil || !quiet():
		return err
	case work || j.IsPending():
		return touch(j.pendingFile())
	}
	if err := removeFiles(j.file(eventsFile)); err != nil {
		return err
	}
	return errors.Join(removeFiles(j.secretsFile()), forget(j))
}
