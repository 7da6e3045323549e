package activity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"memvault/internal/memory"
	"memvault/vault"
)

// A Session is what memory did in one session.
type Session struct {
	ID     string `json:"id"`
	Agent  string `json:"agent,omitempty"`
	Branch string `json:"branch,omitempty"`
	// First and Last are when memory first and last did something in it.
	First      time.Time   `json:"first"`
	Last       time.Time   `json:"last"`
	Injections []Injection `json:"injections"`
	Saved      []Note      `json:"saved"`
	// Tokens estimates the size of all the injections.
	Tokens int        `json:"tokens"`
	Writer WriterCost `json:"writer"`
}

// An Injection is the notes that a session was told at one moment.
type Injection struct {
	Time     time.Time `json:"time"`
	Moment   Moment    `json:"moment"`
	Subagent bool      `json:"subagent,omitempty"`
	// Cue is the prompt, file or command. Only a replay has it.
	Cue    string `json:"cue,omitempty"`
	Notes  []Note `json:"notes"`
	Tokens int    `json:"tokens"`
}

// A Note is one that was told or saved, as it is now.
type Note struct {
	ID    string `json:"id"`
	Type  string `json:"type,omitempty"`
	Title string `json:"title,omitempty"`
	Path  string `json:"path,omitempty"`
	// Missing says that the note has been removed, or is on another branch.
	Missing bool `json:"missing,omitempty"`
	// Rule and Why say why a note was told.
	Rule Rule   `json:"rule,omitempty"`
	Why  string `json:"why,omitempty"`
}

// A Query selects sessions.
type Query struct {
	// ID is a session's id or its start, or "" for any.
	ID string
	// Limit is 0 for all.
	Limit int
}

// Sessions returns the sessions of this clone, the latest to be active first.
// Notes are named as the view shows them.
func Sessions(v *memory.View, q Query) []Session {
	sessions := []Session{}
	for _, file := range v.Env().State.ActivityFiles() {
		entries := read(file)
		if len(entries) == 0 || !strings.HasPrefix(entries[0].Session, q.ID) {
			continue
		}
		sessions = append(sessions, Summarize(v, entries))
		if len(sessions) == q.Limit {
			break
		}
	}
	return sessions
}

// read skips what is damaged.
func read(file string) []Entry {
	data, _ := os.ReadFile(file)
	var entries []Entry
	for line := range bytes.Lines(data) {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil && entry.Session != "" {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Summarize puts the entries of one session together.
func Summarize(v *memory.View, entries []Entry) Session {
	s := Session{Injections: []Injection{}, Saved: []Note{}}
	for _, entry := range entries {
		s.ID = entry.Session
		s.Agent = cmp.Or(s.Agent, entry.Agent)
		s.Branch = cmp.Or(entry.Branch, s.Branch)
		s.First = cmp.Or(s.First, entry.Time)
		s.Last = entry.Time
		s.Tokens += entry.Tokens
		s.Writer.Calls += entry.Writer.Calls
		s.Writer.Tokens += entry.Writer.Tokens
		s.Writer.Cost += entry.Writer.Cost
		if len(entry.Told) > 0 {
			s.Injections = append(s.Injections, injectionOf(v, entry))
		}
		for _, id := range entry.Saved {
			if !slices.ContainsFunc(s.Saved, func(n Note) bool { return n.ID == id }) {
				s.Saved = append(s.Saved, noteOf(id, find(v, id)))
			}
		}
	}
	return s
}

func injectionOf(v *memory.View, entry Entry) Injection {
	injection := Injection{Time: entry.Time, Moment: entry.Moment, Subagent: entry.Subagent, Tokens: entry.Tokens}
	for _, choice := range entry.Told {
		found := find(v, choice.ID)
		n := noteOf(choice.ID, found)
		n.Rule = choice.Why.Rule
		n.Why = choice.Why.Describe(found)
		injection.Notes = append(injection.Notes, n)
	}
	return injection
}

func find(v *memory.View, id string) *vault.Note {
	// Show also finds what was merged since the branch was cut, but takes a prefix for an id.
	found, err := v.Show(id)
	if err != nil || found[0].ID != id {
		return nil
	}
	return found[0].Note
}

func noteOf(id string, n *vault.Note) Note {
	if n == nil {
		return Note{ID: id, Missing: true}
	}
	return Note{ID: id, Type: n.Type, Title: n.Title, Path: n.Path}
}
