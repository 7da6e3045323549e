// Package activity records what memory did in each session: what the agent was
// told and why, what was saved, and what that cost.
//
// The record holds ids and hashes, and no text of a note or a session. Words are
// looked up when it is read, so those of a removed note are gone from it too.
package activity

import (
	"encoding/json"
	"time"

	"memvault/index"
	"memvault/internal/state"
)

// A Moment is when notes are recalled.
type Moment string

// The moments.
const (
	Start   Moment = "start"
	Prompt  Moment = "prompt"
	File    Moment = "file"
	Command Moment = "command"
	Failure Moment = "error"
)

// Moments returns them all.
func Moments() []Moment {
	return []Moment{Start, Prompt, File, Command, Failure}
}

// An Entry is one thing that memory did: an injection, a write, or a call to a model.
type Entry struct {
	Time    time.Time `json:"time"`
	Agent   string    `json:"agent,omitempty"`
	Session string    `json:"session"`
	Branch  string    `json:"branch,omitempty"`

	Moment Moment   `json:"moment,omitempty"`
	Told   []Choice `json:"told,omitempty"`
	// Tokens estimates the size of the injection.
	Tokens   int  `json:"tokens,omitempty"`
	Subagent bool `json:"subagent,omitempty"`

	// Saved has the ids of the notes that were written or amended.
	Saved []string `json:"saved,omitempty"`

	Writer WriterCost `json:"writer,omitzero"`
}

// A Choice is a note that was injected, and why.
type Choice struct {
	ID  string `json:"id"`
	Why Why    `json:"why"`
}

// WriterCost is what the model that writes notes has used.
type WriterCost struct {
	Calls  int `json:"calls"`
	Tokens int `json:"tokens"`
	// Cost is Tokens as llm.Cost weighs them.
	Cost int `json:"cost"`
}

// A Why is the reason for a choice.
type Why struct {
	Rule  Rule    `json:"rule"`
	Score float64 `json:"score,omitempty"`
	// Words are those of the note that the session has used.
	Words []index.Term `json:"words,omitempty"`
	// File is FileKey of the path that the note cites.
	File string `json:"file,omitempty"`
	// Replaces is the id of the superseded note that matched.
	Replaces string `json:"replaces,omitempty"`
}

// Record adds an entry to its session's record.
func Record(dir state.Dir, entry Entry) error {
	if entry.Session == "" {
		return nil
	}
	line, err := json.Marshal(entry)
	if err != nil {
		return err
	}
	// The line break comes first, so that a torn write spoils no later entry.
	return state.AppendFile(dir.ActivityFile(entry.Session), append([]byte("\n"), line...))
}
