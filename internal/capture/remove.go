package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/memory"
	"memvault/vault"
)

// Remove removes notes with all that was derived from them: the summaries that
// capture wrote of their sessions, and what journals and digests hold of them.
func (c *Service) Remove(ctx context.Context, ids ...string) ([]memory.Removal, error) {
	all := slices.Clone(ids)
	sessions := map[string]bool{}
	err := c.store.Read(ctx, index.Stat, func(v *memory.View) error {
		for _, id := range ids {
			d, err := v.ResolveTarget(id)
			if err != nil {
				return err
			}
			session := d.Note().Session
			if session == "" {
				continue
			}
			sessions[session] = true
			for _, sibling := range v.Notes().Having(index.FieldSession, session) {
				if isCapturedSummary(sibling.Note()) {
					all = append(all, sibling.ID())
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	// A summary may have been cleaned away or pruned, and could be restored.
	var copied []*vault.Note
	if len(sessions) > 0 {
		state, v := c.store.State, c.store.Vault
		copied = slices.DeleteFunc(slices.Concat(state.Copies(v).Vanished(), state.Discarded(v).Vanished()), func(n *vault.Note) bool {
			return !sessions[n.Session] || !isCapturedSummary(n)
		})
	}
	return c.remove(ctx, all, copied)
}

// isCapturedSummary tells by the source, which is AGENT/rules or AGENT/MODEL.
func isCapturedSummary(n *vault.Note) bool {
	agent, writer, _ := strings.Cut(n.Source, "/")
	return n.Type == vault.Summary && writer != "" && writer != "agent" && agent != "import"
}

// RemoveOnly is Remove for notes that are merely of no use to keep, and leaves their
// sessions' summaries.
func (c *Service) RemoveOnly(ctx context.Context, ids ...string) ([]memory.Removal, error) {
	return c.remove(ctx, ids, nil)
}

// remove also forgets the copied notes, which the vault no longer has.
func (c *Service) remove(ctx context.Context, ids []string, copied []*vault.Note) ([]memory.Removal, error) {
	removals, err := c.store.Remove(ctx, ids...)
	if err == nil && len(copied) > 0 {
		err = c.store.Forget(copied)
	}
	if len(removals) == 0 || !fsutil.Exists(c.journals.Dir) {
		return removals, err
	}
	removed := removedNotes{}
	for _, n := range copied {
		removed[n.ID] = n
	}
	for _, removal := range removals {
		removed[removal.ID] = removal.Note
	}
	// Not under the vault's lock, which is taken inside this one.
	erased := c.locked(time.Minute, func() error {
		var errs []error
		for _, j := range c.journals.All() {
			errs = append(errs, c.erase(ctx, j, removed))
		}
		return errors.Join(errs...)
	})
	if erased != nil {
		erased = fmt.Errorf("the notes are removed, but their journals stay until they expire: %w", erased)
	} else if len(c.report.Notes) > 0 {
		erased = c.store.PurgeIndexes(ctx) // of the summaries as they were
	}
	return removals, errors.Join(err, erased)
}

// removedNotes are notes by their ids.
type removedNotes map[string]*vault.Note

// erase takes the notes out of a session. If one came from it, the turns behind
// that note go too. A turn that is under way stays.
func (c *Service) erase(ctx context.Context, j journal.Journal, removed removedNotes) error {
	s, err := c.load(j)
	if err != nil {
		return err
	}
	if err := j.Erase(func(e *journal.Entry, _ int64) bool { return removed.eraseEntry(e) }); err != nil {
		return err
	}
	isSource := removed.namedIn(s.OwnSummary) != nil
	for id := range removed {
		isSource = isSource || s.wrote(id)
	}
	quoted := s.Digest.Erase(func(step distill.Step) bool { return removed.quotedIn(step.Text) })
	relearnt := slices.ContainsFunc(s.Relearnt, func(id string) bool { return removed[id] != nil })
	if !isSource && !quoted && !relearnt {
		return c.save(s) // which drops what a state of version 0 held of injections
	}
	s.Relearnt = slices.DeleteFunc(s.Relearnt, func(id string) bool { return removed[id] != nil })
	if isSource {
		s.forget(removed)
	}
	s.summarize(c.tree(s.Tree))
	if err := c.reconcile(ctx, s); err != nil {
		return err
	}
	// The digest has all that is still wanted of these.
	return j.Erase(func(e *journal.Entry, end int64) bool {
		e.Kind = ""
		return end <= s.Offset
	})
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
