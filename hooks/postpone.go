package hooks

import (
	"os"

	"memvault/internal/event"
	"memvault/internal/memory"
	"memvault/internal/state"
)

// Some agents announce a new or emptied context through a hook that cannot
// inject. Such a start waits in a file for the session's next hook that can.

func postpone(store *memory.Store, start event.Event) error {
	return state.WriteFile(store.State.PostponedFile(start.Agent, start.Session), []byte(start.Cause))
}

// postponed returns the start that is waiting for e, to one process only.
func postponed(store *memory.Store, e event.Event) (event.Event, bool) {
	if e.Subagent {
		return event.Event{}, false
	}
	file := store.State.PostponedFile(e.Agent, e.Session)
	cause, err := os.ReadFile(file)
	start := event.Event{
		Kind: event.SessionStart, Cause: string(cause), Agent: e.Agent, Session: e.Session, Dir: e.Dir, Transcript: e.Transcript,
	}
	return start, err == nil && os.Remove(file) == nil
}
