package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"path/filepath"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
)

// stateAge is how long a session's state outlasts its entries. Agents delete
// their transcripts sooner, and the session can then not be resumed.
const stateAge = 90 * 24 * time.Hour

// Prune deletes the entries and the secrets' hashes of each session that has
// been quiet for longer than age, unless work in it waits for the distiller.
// distilled returns how far the distiller has read a journal. forget is called
// once the entries are gone, and must leave a state that starts at offset 0.
func (s Store) Prune(age time.Duration, distilled func(Journal) int64, forget func(Journal) error) error {
	var errs []error
	for _, j := range s.All() {
		if j.Exists() {
			errs = append(errs, j.prune(age, distilled, forget))
		} else if time.Since(modified(filepath.Dir(j.file(stateFile)))) > max(age, stateAge) && !j.IsPending() {
			errs = append(errs, removeFiles(filepath.Dir(j.file(stateFile)), j.secretsFile()))
		}
	}
	return errors.Join(errs...)
}

// ended reports whether the last entry is the session's end.
func (j Journal) ended() bool {
	tail := bytes.TrimSpace(readTail(j.file(eventsFile)))
	var last Entry
	return json.Unmarshal(tail[bytes.LastIndexByte(tail, '\n')+1:], &last) == nil && last.Kind == event.SessionEnd
}

func (j Journal) prune(age time.Duration, distilled func(Journal) int64, forget func(Journal) error) error {
	// Even with journal_days: 0, a session between two turns keeps its thread.
	quiet := func() bool {
		silence := time.Since(modified(j.file(eventsFile)))
		return silence > age && (silence > abandonedAfter || j.ended())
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
