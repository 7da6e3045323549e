package capture

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"memvault/internal/distill"
	"memvault/internal/journal"
	"memvault/internal/llm"
	"memvault/internal/memory"
	"memvault/internal/redact"
	"memvault/internal/scrub"
	"memvault/vault"
)

// stateVersion is the version of a saved session.
const stateVersion = 1

// A session is what capture keeps of one between turns.
type session struct {
	Version int    `json:"version"`
	Agent   string `json:"agent,omitempty"`
	ID      string `json:"id,omitempty"`
	// Epoch counts the times that the digest was pruned or erased. New notes get new ids in each.
	Epoch int `json:"epoch,omitempty"`
	// Offset and Cursor say how far the journal and the transcript were read.
	Offset int64        `json:"offset,omitempty"`
	Cursor scrub.Cursor `json:"cursor,omitzero"`
	// Tree is the worktree where the work is done, and Branch was its branch.
	Branch string `json:"branch,omitempty"`
	Tree   string `json:"tree,omitempty"`
	Edited bool   `json:"edited,omitempty"`
	// Started is when the session began, and Exposure what it has read since.
	Started  time.Time       `json:"started,omitzero"`
	Exposure memory.Exposure `json:"exposure,omitzero"`
	// Joined is the first Started of a session with hooks. Capture has seen no turn before it.
	Joined time.Time `json:"joined,omitzero"`

	Digest distill.Digest `json:"digest,omitzero"`
	// Shown has the ids of the notes that were injected.
	Shown []string `json:"shown,omitempty"`
	// OwnSummary is the answer that the agent got when it saved a summary.
	OwnSummary string `json:"own_summary,omitempty"`

	// Origin is the model to ask, and Due says that its moment has come.
	Origin llm.Origin `json:"origin,omitzero"`
	Due    bool       `json:"due,omitempty"`
	// Asked counts a model's answers, and Failures the calls since the last.
	Asked    int64     `json:"asked,omitempty"`
	Failures int       `json:"failures,omitempty"`
	RetryAt  time.Time `json:"retry_at,omitzero"`
	// Erased says that a note was removed, so the transcript is not to be read again.
	Erased bool `json:"erased,omitempty"`

	// Summary is the model's last, and Relearnt has the lessons that it found repeated.
	Summary  *distill.Draft `json:"summary,omitempty"`
	Relearnt []string       `json:"relearnt,omitempty"`
	Notes    []*draftState  `json:"notes,omitempty"`

	journal  journal.Journal
	redactor *redact.Session
}

// A draftState is a draft and the files that it has had.
type draftState struct {
	distill.Draft
	Tree string `json:"tree,omitempty"`
	// Exposure is the session's when the draft last changed.
	Exposure memory.Exposure `json:"exposure,omitzero"`
	// Dirty says that the vault has yet to be told of the draft.
	Dirty bool `json:"due,omitempty"`
	// Files has the first note, then each follow-up.
	Files []writtenFile `json:"files,omitempty"`
	// Writing is the file that was about to be written when this was saved.
	Writing *writtenFile `json:"writing,omitempty"`
}

// A writtenFile is a note as capture wrote it.
type writtenFile struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	Digest string `json:"digest,omitempty"`
	// ContentHash is that of the draft at the time.
	ContentHash string `json:"said,omitempty"`
	Tree        string `json:"tree,omitempty"`
	Branch      string `json:"branch,omitempty"`
	// Frozen says that git or a person has had the file, for good.
	Frozen    bool `json:"frozen,omitempty"`
	Withdrawn bool `json:"withdrawn,omitempty"`
}

func newSession(j journal.Journal) *session {
	return &session{journal: j, redactor: j.Redactor()}
}

// migrate opens a state of version 0, which has no digest: its summary is all
// that tells of the turns so far. It also fills in Joined.
func (s *session) migrate() {
	if summary := s.note(distill.SummaryKey); s.Version == 0 && summary != nil && !summary.Withdrawn {
		s.Summary = new(summary.Draft)
	}
	s.Version = stateVersion
	if s.Epoch == 0 && s.Offset > 0 {
		s.Joined = cmp.Or(s.Joined, s.Started)
	}
}

// put takes in a new, amended or withdrawn draft.
func (s *session) put(draft distill.Draft) {
	d := s.note(draft.Key)
	if d == nil && draft.Withdrawn {
		return
	}
	if d == nil {
		d = new(draftState)
		s.Notes = append(s.Notes, d)
	}
	d.Draft = draft
	d.Tree = s.Tree
	d.Exposure = s.Exposure
	d.Dirty = true
}

// summarize brings the summary's draft up to date with the digest.
func (s *session) summarize(tree *tree) {
	draft, ok := s.Digest.Summary(s.Summary, tree.Labels())
	if !ok || s.OwnSummary != "" && len(s.Relearnt) == 0 {
		s.put(distill.Draft{Key: distill.SummaryKey, Withdrawn: true})
		return
	}
	draft.Note.Source = cmp.Or(draft.Note.Source, s.Agent+"/rules")
	draft.Note.Relearnt = s.Relearnt
	s.put(draft)
}

// wouldMask reports whether redaction would change the text.
func (s *session) wouldMask(text string) bool {
	return s.redactor.Text(text) != text
}

// isDirty reports whether the vault has yet to be told of a draft.
func (s *session) isDirty() bool {
	return slices.ContainsFunc(s.Notes, func(d *draftState) bool { return d.Dirty })
}

// fingerprint changes whenever there is something to save.
func (s *session) fingerprint() vault.Digest {
	data, _ := json.Marshal(s) // it was read from JSON
	return vault.DigestOf(data)
}

func (s *session) note(key string) *draftState {
	if i := slices.IndexFunc(s.Notes, func(d *draftState) bool { return d.Key == key }); i >= 0 {
		return s.Notes[i]
	}
	return nil
}

// drafts returns the drafts that stand, oldest first, without the summary.
func (s *session) drafts() []distill.Draft {
	var drafts []distill.Draft
	for _, d := range s.Notes {
		if !d.Withdrawn && d.Key != distill.SummaryKey {
			drafts = append(drafts, d.Draft)
		}
	}
	return drafts
}

// wrote reports whether the note is one of the session's own.
func (s *session) wrote(id string) bool {
	return slices.ContainsFunc(s.Notes, func(d *draftState) bool { return d.wrote(id) })
}

// noteID returns the id of a draft's first note or of its nth follow-up. It is
// the same whether the session is captured live or imported, on any machine.
func (s *session) noteID(key string, nth int) string {
	return vault.DeriveID("session", s.ID, strconv.Itoa(s.Epoch), key, strconv.Itoa(nth))
}

// last returns the newest file of the draft, or nil if it has none.
func (d *draftState) last() *writtenFile {
	if d == nil || len(d.Files) == 0 || d.Files[len(d.Files)-1].Withdrawn {
		return nil
	}
	return &d.Files[len(d.Files)-1]
}

func (d *draftState) wrote(id string) bool {
	return slices.ContainsFunc(d.Files, func(f writtenFile) bool { return f.ID == id })
}

// contentHash returns the hash of what a reader would notice a change in.
func (d *draftState) contentHash() string {
	n := &d.Note
	return vault.DigestOf(fmt.Append(nil, n.Type, n.Title, n.Description, n.Body)).String()
}

// record makes a file the newest.
func (d *draftState) record(file writtenFile) {
	if last := d.last(); last != nil && last.ID == file.ID {
		*last = file
	} else {
		d.Files = append(d.Files, file)
	}
}
