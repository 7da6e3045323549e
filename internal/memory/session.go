package memory

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/journal"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/vault"
)

// A session is what the distiller keeps of one between turns.
type session struct {
	Agent string `json:"agent,omitempty"`
	ID    string `json:"id,omitempty"`
	// Epoch counts the times that the rest was pruned. Keys start anew in each.
	Epoch int `json:"epoch,omitempty"`
	// Offset and Cursor say how far the journal and the transcript were read.
	Offset int64        `json:"offset,omitempty"`
	Cursor scrub.Cursor `json:"cursor,omitzero"`
	// Tree is the worktree where the work is done, and Branch was its branch.
	Branch   string          `json:"branch,omitempty"`
	Tree     string          `json:"tree,omitempty"`
	Edited   bool            `json:"edited,omitempty"`
	Recalled []string        `json:"recalled,omitempty"`
	Rules    distill.Session `json:"rules,omitzero"`
	// Asked is the end of the last turn that a model was asked about. Covered
	// are the keys of the rules' drafts that its notes stand in for.
	Asked   int64    `json:"asked,omitempty"`
	Covered []string `json:"covered,omitempty"`
	// OwnSummary is the answer that the agent got when it saved a summary.
	OwnSummary string `json:"own_summary,omitempty"`
	// Committed says that a commit cut the turn, and that nothing was edited since.
	Committed bool `json:"committed,omitempty"`
	// Started is when the session began, and Exposure what it has read since.
	Started  time.Time   `json:"started,omitzero"`
	Exposure Exposure    `json:"exposure,omitzero"`
	Notes    []*captured `json:"notes,omitempty"`

	journal  journal.Journal
	redactor *redact.Session
}

// A captured is a draft and the files that it has had.
type captured struct {
	distill.Draft
	Tree string `json:"tree,omitempty"`
	// Exposure is the session's when the draft last changed.
	Exposure Exposure `json:"exposure,omitzero"`
	// Due says that the vault has yet to be told of the draft.
	Due bool `json:"due,omitempty"`
	// Duplicate says that another note already says it.
	Duplicate bool `json:"duplicate,omitempty"`
	// Files has the first note, then each follow-up.
	Files []filed `json:"files,omitempty"`
	// Writing is the file that was about to be written when this was saved.
	Writing *filed `json:"writing,omitempty"`
}

// A filed is a note as capture wrote it.
type filed struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	Digest string `json:"digest,omitempty"`
	// Said is the hash of the draft's words at the time.
	Said   string `json:"said,omitempty"`
	Tree   string `json:"tree,omitempty"`
	Branch string `json:"branch,omitempty"`
	// Frozen says that git or a person has had the file, for good.
	Frozen    bool `json:"frozen,omitempty"`
	Withdrawn bool `json:"withdrawn,omitempty"`
}

func newSession(j journal.Journal) *session {
	return &session{journal: j, redactor: j.Redactor()}
}

// put takes in a new or amended draft.
func (s *session) put(draft distill.Draft, source string) {
	c := s.note(draft.Key)
	if c == nil && draft.Withdrawn {
		return
	} else if c == nil {
		c = new(captured)
		s.Notes = append(s.Notes, c)
	}
	draft.Note.Source = source
	c.Draft, c.Tree, c.Due, c.Exposure = draft, s.Tree, true, s.Exposure
}

func (s *session) note(key string) *captured {
	if i := slices.IndexFunc(s.Notes, func(c *captured) bool { return c.Key == key }); i >= 0 {
		return s.Notes[i]
	}
	return nil
}

// drafts returns the drafts that stand, oldest first.
func (s *session) drafts() []distill.Draft {
	var drafts []distill.Draft
	for _, c := range s.Notes {
		if !c.Withdrawn {
			drafts = append(drafts, c.Draft)
		}
	}
	return drafts
}

func (s *session) noteOwnSummary(turn event.Turn) {
	for _, e := range turn.Events {
		if t := e.Tool; t != nil && t.Action == event.Memory && t.Name == "mem_summarize" && !t.Failed {
			s.OwnSummary = t.Output
		}
	}
}

// noteID returns the id of a draft's first note or of its nth follow-up. It is
// the same whether the session is captured live or imported, on any machine.
func (s *session) noteID(key string, nth int) string {
	return vault.DeriveID("session", s.ID, strconv.Itoa(s.Epoch), key, strconv.Itoa(nth))
}

// last returns the newest file of the draft, or nil if it has none.
func (c *captured) last() *filed {
	if c == nil || len(c.Files) == 0 || c.Files[len(c.Files)-1].Withdrawn {
		return nil
	}
	return &c.Files[len(c.Files)-1]
}

// words returns the hash of what a reader would notice a change in.
func (c *captured) words() string {
	n := &c.Note
	return vault.DigestOf(fmt.Append(nil, n.Type, n.Title, n.Description, n.Body)).String()
}

// wrote records a file as the newest.
func (c *captured) wrote(file filed) {
	if last := c.last(); last != nil && last.ID == file.ID {
		*last = file
	} else {
		c.Files = append(c.Files, file)
	}
}
