package hooks

import (
	"os"
	"path/filepath"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/vault"
)

// Some agents announce a new or emptied context through a hook that cannot
// inject. Such a start waits in a file for the session's next hook that can.

func postponedFile(m *memory.Memory, e event.Event) string {
	return filepath.Join(m.State.Shared, "postponed", vault.DeriveID(e.Agent+"/"+e.Session))
}

func postpone(m *memory.Memory, start event.Event) error {
	const longestWait = 30 * 24 * time.Hour
	file := postponedFile(m, start)
	dir := filepath.Dir(file)
	waiting, _ := os.ReadDir(dir)
	for _, entry := range waiting {
		if info, err := entry.Info(); err == nil && m.Now().Sub(info.ModTime()) > longestWait {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return fsutil.WriteCache(file, []byte(start.Cause))
}

// postponed returns the start that is waiting for e, to one process only.
func postponed(m *memory.Memory, e event.Event) (event.Event, bool) {
	if e.Subagent {
		return event.Event{}, false
	}
	file := postponedFile(m, e)
	cause, err := os.ReadFile(file)
	start := event.Event{
		Kind: event.SessionStart, Cause: string(cause), Agent: e.Agent, Session: e.Session, Dir: e.Dir, Transcript: e.Transcript,
	}
	return start, err == nil && os.Remove(file) == nil
}
