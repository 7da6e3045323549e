// Package distill turns the turns of a session into notes, by rules and with
// no I/O. docs/capture-rules.md says what is written where, and why.
package distill

import (
	"fmt"
	"slices"

	"memvault/internal/event"
	"memvault/templates"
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
	// Count is the number of keys given out.
	Count int     `json:"count,omitempty"`
	Works []*work `json:"works,omitempty"`
	Talk  talk    `json:"talk,omitzero"`
	Saves []save  `json:"saves,omitempty"`

	// What only the summary needs. Summarized says that the agent wrote its own.
	Learned    []string `json:"learned,omitempty"`
	Summarized bool     `json:"summarized,omitempty"`
	Digest     string   `json:"digest,omitempty"`
}

// Next takes in the session's next turn, redacted and with paths relative to
// the repository, and returns the drafts that it created, amended or withdrew.
// The summary comes last.
func (s *Session) Next(turn event.Turn, opts Options) []Draft {
	s.Turns++
	recalled := &recollection{texts: append(s.takeMemory(turn), opts.Recalled...)}
	for _, e := range turn.Events {
		if e.Kind == event.Compaction && len(s.Works) == 0 {
			s.readCompaction(e.Text)
		}
	}
	steps := readSteps(turn)
	for _, st := range steps {
		s.takeStep(st, recalled)
	}
	s.takeRules(steps[len(steps)-1], recalled)
	s.skipSaved()

	var drafts []Draft
	labels := templates.ForCapture(opts.Language)
	wasKept := slices.DeleteFunc(slices.Clone(s.Works), func(w *work) bool { return !w.Kept })
	s.allot()
	for _, w := range s.Works {
		if w.Turn != s.Turns && !slices.Contains(wasKept, w) {
			continue
		}
		draft := Draft{Key: w.Key, Withdrawn: true}
		if w.stands() {
			draft = Draft{Key: w.Key, Note: w.note(&labels), Keep: w.Kept, Replaces: w.Replaces, Edits: w.Edits}
		}
		drafts = appendChanged(drafts, draft, &w.Digest)
	}
	if len(drafts) > 0 || s.Summarized || len(s.Saves) > 0 {
		drafts = appendChanged(drafts, s.summary(opts.Language), &s.Digest)
	}
	s.forget()
	return drafts
}

// appendChanged appends a draft unless it is as it was last time, which digest
// records. An empty digest stands for no note.
func appendChanged(drafts []Draft, draft Draft, digest *string) []Draft {
	now := ""
	if !draft.Withdrawn {
		n := &draft.Note
		now = vault.DigestOf(fmt.Append(nil, n.Type, n.Title, n.Description, n.Tags, n.Files, n.Body, draft.Keep, draft.Edits)).String()
	}
	if now == *digest {
		return drafts
	}
	*digest = now
	return append(drafts, draft)
}

// Worthwhile reports whether a turn may hold something to remember, and so is
// worth a call to a model. Ask before passing the turn to Next.
func (s *Session) Worthwhile(turn event.Turn) bool {
	for _, st := range readSteps(turn) {
		if len(rulesOf(st)) > 0 || s.Talk.Turn > 0 && st.prompt.accepts(&s.Talk.Proposal, len(st.edits) > 0) {
			return true
		}
		if len(st.edits) > 0 && !workOf(st, nil).Routine {
			return true
		}
		if t := talkOf(st); len(st.edits) == 0 && discoveryOf(st, &t, &recollection{}) != nil {
			return true
		}
	}
	return false
}
