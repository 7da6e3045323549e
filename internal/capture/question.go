package capture

import (
	"context"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/internal/extract"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// question gathers what the writer is shown about a session's next steps.
func (c *Service) question(ctx context.Context, s *session) (extract.Question, error) {
	t := c.tree(s.Tree)
	s.Digest.Redact(s.redactor.Text) // a value may have proved secret only after it was said
	q := extract.Question{Digest: &s.Digest, Language: t.Config.Language, Summary: s.Summary, Shown: s.Shown, HasFile: t.hasFile}
	err := t.For(memory.Audience{Masked: true}).ReadWithDocuments(ctx, index.Stat, func(v *memory.View) error {
		q.Earlier = t.earlier(v, s)
		q.Standing = t.standing(v, s, q.Earlier)
		return nil
	})
	return q, err
}

// earlier returns the session's drafts as their files read now, or the writer would undo a person's edit.
func (t *tree) earlier(v *memory.View, s *session) []distill.Draft {
	drafts := s.drafts()
	for i := range drafts {
		last := s.note(drafts[i].Key).last()
		if last == nil {
			continue
		}
		edited := v.ByID(last.ID)
		if edited == nil || edited.Digest.String() == last.Digest || edited.Locked || edited.Encrypted && !t.encrypts(s.Exposure) {
			continue
		}
		n := &drafts[i].Note
		n.Title, n.Description = edited.Title, edited.Description
		n.When, n.Files, n.Forbid = edited.When, edited.Files, edited.Forbid
		n.Body, _ = memory.SplitClosingLinks(edited.Body)
	}
	return drafts
}

// standing returns the notes and records that are nearest in subject to the session's
// next steps, and those that its earlier notes supersede, which it may yet take back.
func (t *tree) standing(v *memory.View, s *session, earlier []distill.Draft) []*vault.Note {
	const mostNotes, mostQueries, queryTokens = 12, 24, 400
	var queries []string
	for _, step := range s.Digest.Next() {
		if step.Kind != distill.Remark {
			queries = append(queries, textutil.ClipTokens(step.Text+" "+strings.Join(step.Files, " "), queryTokens))
		}
	}
	// The longest texts say most about the subject.
	slices.SortStableFunc(queries, func(a, b string) int { return len(b) - len(a) })
	mayShow := func(n *vault.Note) bool { return t.mayShow(s, n) }
	notes := memory.NotesOf(v.Nearest(queries[:min(len(queries), mostQueries)], mostNotes, mayShow))
	for _, draft := range earlier {
		for _, id := range draft.Note.Supersedes {
			isListed := slices.ContainsFunc(notes, func(n *vault.Note) bool { return n.ID == id })
			if old := v.ByID(id); old != nil && !isListed && mayShow(old.Note) {
				notes = append(notes, old.Note)
			}
		}
	}
	return notes
}

// mayShow reports whether the session's writer may be shown a note, to supersede it or count it as learnt again.
func (t *tree) mayShow(s *session, n *vault.Note) bool {
	switch {
	case n.IsDocument():
		_, section := vault.DocumentOf(n.Name)
		return n.Type == vault.Decision && section == ""
	case n.Type == vault.Summary || n.Locked || s.wrote(n.ID):
		return false
	}
	// In either case, what the writer makes of an encrypted note is encrypted too.
	return !n.Encrypted || t.Config.Encrypt || s.Exposure.Encrypted && slices.Contains(s.Shown, n.ID)
}

// encrypts reports whether the notes of a session that has seen so much are encrypted.
func (t *tree) encrypts(exposure memory.Exposure) bool {
	return exposure.Encrypted || t.Config.Encrypt
}
