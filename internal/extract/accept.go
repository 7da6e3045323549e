package extract

import (
	"slices"
	"strings"

	"memvault/internal/distill"
	"memvault/internal/guard"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

// How many of each thing an answer may have. More are dropped.
const (
	maxNotes    = 10
	maxWhen     = 4
	maxTags     = 4
	maxPatterns = 3
	maxFiles    = 8
)

// maxTracked is how many new notes one answer may put before a reviewer. More go to the inbox.
const maxTracked = 3

// accept takes of an answer's files, keys and ids only those that are real.
func (q Question) accept(got answer) Result {
	var result Result
	tracked := 0
	for _, note := range got.Notes[:min(len(got.Notes), maxNotes)] {
		draft, isNew := q.draft(note, result.Drafts)
		if isNew && draft.Keep {
			tracked++
			draft.Keep = tracked <= maxTracked
		}
		if !hasKey(result.Drafts, draft.Key) {
			result.Drafts = append(result.Drafts, draft)
		}
	}
	for _, key := range got.Withdraw {
		if hasKey(q.Earlier, key) && !hasKey(result.Drafts, key) {
			result.Drafts = append(result.Drafts, distill.Draft{Key: key, Withdrawn: true})
		}
	}
	for _, n := range q.Standing {
		if slices.Contains(got.Relearnt, n.ID) {
			result.Relearnt = append(result.Relearnt, n.ID)
		}
	}
	if textutil.OneLine(got.Summary.Title) != "" {
		result.Summary = q.summary(got)
	}
	return result
}

func hasKey(drafts []distill.Draft, key string) bool {
	return slices.ContainsFunc(drafts, func(d distill.Draft) bool { return d.Key == key })
}

// keyOf returns the key of the draft that a note amends or repeats, or else a new one.
// The same title on other files is another note.
func keyOf(note answeredNote, drafts []distill.Draft) string {
	if hasKey(drafts, note.Amends) {
		return note.Amends
	}
	title := textutil.OneLine(note.Title)
	key := vault.DeriveID(note.Type, title)
	for _, d := range drafts {
		sameTitle := d.Key == key || d.Note.Type == note.Type && d.Note.Title == title
		if sameTitle && !areApart(d.Note.Files, note.Files) {
			return d.Key
		}
	}
	if hasKey(drafts, key) {
		return vault.DeriveID(note.Type, title, strings.Join(note.Files, "\n"))
	}
	return key
}

// areApart reports whether both lists name files, and none is in both.
func areApart(a, b []string) bool {
	return len(a) > 0 && len(b) > 0 && !slices.ContainsFunc(a, func(file string) bool { return slices.Contains(b, file) })
}

// draft returns a note of an answer as a draft. The answer's notes before it are taken.
func (q Question) draft(note answeredNote, taken []distill.Draft) (draft distill.Draft, isNew bool) {
	hadFiles := len(note.Files) > 0
	note.Files = lines(slices.DeleteFunc(note.Files, func(file string) bool { return !q.knowsFile(file) }), maxFiles, maxBody)
	if hadFiles && len(note.Files) == 0 {
		note.Forbid = nil // without its files, a pattern would apply everywhere
	}
	key := keyOf(note, slices.Concat(q.Earlier, taken))
	at := slices.IndexFunc(q.Earlier, func(d distill.Draft) bool { return d.Key == key })
	steps := q.Digest.Next()
	if at >= 0 {
		draft = q.Earlier[at]
	} else {
		draft = distill.Draft{Key: key, Note: vault.Note{Created: steps[len(steps)-1].Time}}
	}

	n := &draft.Note
	isSensitive := note.Sensitive || n.IsSensitive()
	note.applyTo(n)
	n.Type = note.Type
	n.When = lines(note.When, maxWhen, maxLine)
	n.Tags = lines(note.Tags, maxTags, maxTitle/4)
	n.Files = note.Files
	n.Forbid = slices.DeleteFunc(note.Forbid[:min(len(note.Forbid), maxPatterns)], func(text string) bool { return !guard.IsSpecific(text) })
	if at < 0 {
		n.Branch = q.Digest.BranchOf(n.Files, steps)
	}
	draft.Keep = note.Keep
	if isSensitive {
		draft.MarkSensitive()
	}
	n.Supersedes = nil
	for _, old := range q.Standing {
		// A guess retires nothing that the team relies on.
		if slices.Contains(note.Supersedes, old.ID) && (note.Keep || old.InInbox()) {
			n.Supersedes = append(n.Supersedes, old.ID)
		}
	}
	return draft, at < 0
}

// knowsFile reports whether a path is real, or is a glob for a file of the session.
func (q Question) knowsFile(file string) bool {
	if slices.Contains(q.Digest.Read, file) || len(q.Digest.ChangesTo([]string{file})) > 0 || q.HasFile(file) {
		return true
	}
	isNamed := func(used string) bool { return guard.Names(&vault.Note{Files: []string{file}}, used) }
	return vault.IsGlob(file) && slices.ContainsFunc(slices.Concat(q.Digest.Read, q.Digest.Edited()), isNamed)
}

// lines returns the first count of the texts, each as a line of at most length bytes.
func lines(texts []string, count, length int) []string {
	var kept []string
	for _, text := range texts[:min(len(texts), count)] {
		kept = append(kept, textutil.Clip(textutil.OneLine(text), length))
	}
	return textutil.Unique(kept)
}

func (q Question) summary(got answer) *distill.Draft {
	steps, said := q.Digest.Next(), got.Summary
	draft := distill.Draft{Key: distill.SummaryKey, Note: vault.Note{Type: vault.Summary, Created: steps[0].Time}}
	if q.Summary != nil {
		draft = *q.Summary
	}
	progress := vault.Progress{
		Request:      said.Request.markdown(),
		Investigated: said.Investigated.markdown(),
		Learned:      said.Learned.markdown(),
		Completed:    said.Completed.markdown(),
		NextSteps:    said.NextSteps.markdown(),
	}
	n := &draft.Note
	n.Title = textutil.Clip(textutil.OneLine(said.Title), maxTitle)
	n.Body = textutil.Clip(vault.SummaryBody(progress, templates.For(q.Language)), 2*maxBody)
	n.Branch = q.Digest.BranchOf(nil, steps)
	n.Files = q.Digest.Edited()
	draft.Keep = said.Keep && progress.NextSteps != ""
	if slices.ContainsFunc(got.Notes, func(note answeredNote) bool { return note.Sensitive }) {
		draft.MarkSensitive()
	}
	return &draft
}
