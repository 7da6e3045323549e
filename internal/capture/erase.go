package capture

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/journal"
	"memvault/vault"
)

// erase takes the notes out of a session, and reports whether it held any. If one
// came from it, the turns behind that note go too. A turn that is under way stays.
func (c *Service) erase(ctx context.Context, j journal.Journal, removed removedNotes) (held bool, err error) {
	s, err := c.load(j)
	if err != nil {
		return false, err
	}
	if err := j.Erase(func(e *journal.Entry, _ int64) bool { return removed.eraseEntry(e) }); err != nil {
		return false, err
	}
	isSource := removed.namedIn(s.OwnSummary) != nil
	for id := range removed {
		isSource = isSource || s.wrote(id)
	}
	inDigest := s.Digest.Erase(func(step distill.Step) bool { return removed.quotedIn(step.Text) })
	inSummary := s.eraseFromSummary(removed)
	relearnt := slices.ContainsFunc(s.Relearnt, func(id string) bool { return removed[id] != nil })
	if !isSource && !inDigest && !inSummary && !relearnt {
		return false, c.save(s) // which drops what a state of version 0 held of injections
	}
	s.Relearnt = slices.DeleteFunc(s.Relearnt, func(id string) bool { return removed[id] != nil })
	if isSource {
		s.forget(removed)
	}
	s.summarize(c.tree(s.Tree))
	if err := c.reconcile(ctx, s); err != nil {
		return true, err
	}
	// The digest has all that is still wanted of these.
	return true, j.Erase(func(e *journal.Entry, end int64) bool {
		e.Kind = ""
		return end <= s.Offset
	})
}

// eraseFromSummary drops the lines of the model's summary that quote the notes, or
// all of it if its title does. It reports whether there were any.
func (s *session) eraseFromSummary(removed removedNotes) bool {
	if s.Summary == nil {
		return false
	}
	n := &s.Summary.Note
	if removed.quotedIn(n.Title) {
		s.Summary = nil
		return true
	}
	whole := n.Body
	n.Body = strings.Join(slices.DeleteFunc(strings.Split(whole, "\n"), removed.quotedIn), "\n")
	return n.Body != whole
}

// forget drops the drafts of removed notes, and the steps that they were made of.
func (s *session) forget(removed removedNotes) {
	isRemoved := func(d *draftState) bool {
		return slices.ContainsFunc(d.Files, func(f writtenFile) bool { return removed[f.ID] != nil })
	}
	summary := s.note(distill.SummaryKey)
	onlySummary := !slices.ContainsFunc(s.Notes, func(d *draftState) bool { return d != summary && isRemoved(d) })
	if summary != nil && isRemoved(summary) {
		s.Summary = nil
		if onlySummary {
			s.Digest.Unasked = nil // it was their text
		}
	}
	s.Notes = slices.DeleteFunc(s.Notes, isRemoved)
	s.Digest.ForgetAsked()
	s.OwnSummary = ""
	s.Erased = true
	s.Epoch++
}

// eraseEntry takes the notes out of an entry that injected, showed or saved one.
func (r removedNotes) eraseEntry(e *journal.Entry) (changed bool) {
	if e.Kind == journal.Recalled && e.Text != "" {
		e.Text = ""
		return true
	}
	t := e.Tool
	if t == nil {
		return false
	}
	n := r.namedIn(t.Output)
	switch {
	case n == nil:
		return false
	case t.Name == "mem_store" && strings.Contains(t.Input, n.Title), strings.Contains(t.Input, "memvault note add"):
		*t = event.Tool{ID: t.ID, Name: distill.RemovedSave, Action: event.Memory}
	case t.Name == "mem_summarize":
		t.Input = ""
	}
	t.Output = ""
	return true
}

// quotedIn reports whether text names one of the notes, or has its very words.
func (r removedNotes) quotedIn(text string) bool {
	const shortest = 20 // bytes; fewer may be there by chance
	lower := strings.ToLower(text)
	for _, n := range r {
		firstLine, _, _ := strings.Cut(n.Body, "\n")
		for _, words := range []string{n.Title, n.Description, firstLine} {
			words = strings.ToLower(strings.TrimRight(words, ". "))
			if n.Type != vault.Summary && len(words) >= shortest && strings.Contains(lower, words) {
				return true
			}
		}
	}
	return r.namedIn(text) != nil
}

// namedIn returns the first of the notes whose id is a word of text, or nil.
func (r removedNotes) namedIn(text string) *vault.Note {
	for _, word := range wordsOf(text) {
		if n := r[word]; n != nil && len(word) >= vault.MinPrefix {
			return n
		}
	}
	return nil
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`",.:;[]`, c) })
}
