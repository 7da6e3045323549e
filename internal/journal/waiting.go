package journal

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"time"

	"memvault/internal/event"
)

// Waiting returns the journals whose digests wait for a model, oldest first.
func (s Store) Waiting() []Journal {
	journals := s.list("waiting")
	since := map[string]time.Time{}
	for _, j := range journals {
		since[j.key] = modified(j.waitingFile())
	}
	slices.SortStableFunc(journals, func(a, b Journal) int { return since[a.key].Compare(since[b.key]) })
	return journals
}

func (j Journal) waitingFile() string { return filepath.Join(j.store.Dir, "waiting", j.key) }

// IsWaiting reports whether the session's digest waits for a model.
func (j Journal) IsWaiting() bool {
	return !modified(j.waitingFile()).IsZero()
}

// SetWaiting puts the session on the list that Waiting returns, or takes it off.
func (j Journal) SetWaiting(waiting bool) error {
	if waiting {
		return touch(j.waitingFile())
	}
	return removeFiles(j.waitingFile())
}

// Postpone records why a session goes on waiting.
func (j Journal) Postpone(reason string) error {
	return os.WriteFile(j.waitingFile(), []byte(reason), 0o600)
}

// Postponed returns how many sessions a model could not be asked about, and the latest reason.
func (s Store) Postponed() (count int, reason string) {
	for _, j := range s.Waiting() {
		if data, _ := os.ReadFile(j.waitingFile()); len(data) > 0 {
			count, reason = count+1, string(data)
		}
	}
	return count, reason
}

// Silence returns how long ago a hook last wrote to the journal.
func (j Journal) Silence() time.Duration {
	return time.Since(modified(j.file(eventsFile)))
}

// Ended reports whether the session is over: its agent has said so, or is gone.
func (j Journal) Ended() bool {
	entries := j.lastEntries()
	return len(entries) > 0 && (entries[len(entries)-1].Kind == event.SessionEnd || callerGone(entries))
}

// lastEntries returns the newest that the agent reported.
func (j Journal) lastEntries() []Entry {
	var entries []Entry
	for data := range bytes.Lines(readTail(j.file(eventsFile))) {
		var e Entry
		if json.Unmarshal(data, &e) == nil && e.Kind != "" && e.Kind != Recalled {
			entries = append(entries, e)
		}
	}
	return entries
}
