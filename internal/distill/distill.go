// Package distill turns the turns of a session into notes, by rules and with
// no I/O. docs/capture-rules.md says what is written where, and why.
package distill

import (
	"memvault/internal/event"
	"memvault/vault"
)

// SummaryKey is the Key of a session's summary.
const SummaryKey = "summary"

// Options is what the rules need to know beyond the session itself.
type Options struct {
	// Language is that of the labels in notes: en, zh or ja.
	Language string
	// Recalled is the memory that hooks have injected into the session, as
	// any number of texts. What only repeats it is not captured again.
	Recalled []string
}

// A Draft is a note as the session so far would have it.
type Draft struct {
	// Key names the draft within its session, however often it is amended.
	Key string
	// Note has a type, title, description, time, tags, files, branch and body.
	Note vault.Note
	// Keep says that the note belongs in the tracked folders, not the inbox.
	// It may change as the session goes on.
	Keep bool
	// Withdrawn says that the note drafted under Key should no longer exist.
	// No other field is then set.
	Withdrawn bool
	// Replaces is the Key of an earlier draft that this one supersedes.
	Replaces string
	// Edits are the places in the code to anchor the note to.
	Edits []Edit
}

// An Edit is text that the agent wrote into a file.
type Edit struct {
	Path    string `json:"path"`
	Written string `json:"written"`
}

// A Session is what the rules remember between turns. The zero value is a new
// session. It survives a round trip through JSON, and its size is bounded.
type Session struct {
	Turns int `json:"turns"`
}

// Next takes in the session's next turn, redacted and with paths relative to
// the repository, and returns the drafts that it created, amended or withdrew.
// The summary comes last.
func (s *Session) Next(turn event.Turn, opts Options) []Draft {
	s.Turns++
	return nil
}

// Worthwhile reports whether a turn may hold something to remember, and so is
// worth a call to a model. Ask before passing the turn to Next.
func (s *Session) Worthwhile(turn event.Turn) bool {
	for _, e := range turn.Events {
		if e.Tool != nil && e.Tool.Action == event.Edit && !e.Tool.Failed {
			return true
		}
	}
	return false
}
