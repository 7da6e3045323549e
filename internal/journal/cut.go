package journal

import (
	"bytes"
	"encoding/json"
	"slices"
	"time"

	"memvault/internal/event"
)

// Committing is the kind of an entry that marks a commit in the middle of a
// turn. What came before it is distilled as a turn of its own, so that the
// commit can hold its notes.
const Committing event.Kind = "committing"

// Cut marks a commit in the worktree tree, if the session is in the middle of a
// turn there.
func (j Journal) Cut(tree string, now time.Time) error {
	here := false
	var last Entry
	for _, data := range slices.Backward(bytes.Split(readTail(j.file(eventsFile)), []byte("\n"))) {
		var e Entry
		if json.Unmarshal(data, &e) != nil || e.Kind == Recalled {
			continue
		}
		if e.endsTurn() {
			break
		}
		if here = here || e.Tree == tree && e.isWork(); last.Kind == "" {
			last = e
		}
	}
	if !here {
		return nil
	}
	last.Event = event.Event{Kind: Committing, Time: now, Agent: last.Agent, Session: last.Session, Branch: last.Branch}
	return j.Append(last)
}

// IsEdit reports whether the entry puts its session's work in its Tree.
func (e *Entry) IsEdit() bool {
	return e.Tool != nil && (e.Tool.Action == event.Edit || e.ShellEdit)
}

func (e *Entry) endsTurn() bool {
	return (e.Kind == event.TurnEnd || e.Kind == event.Compaction) && !e.Subagent || e.Kind == Committing
}
