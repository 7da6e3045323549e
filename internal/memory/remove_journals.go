package memory

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/vault"
)

// removedNotes are notes by their ids.
type removedNotes map[string]*vault.Note

// wipeJournals takes removed notes out of every journal. Not under the write
// lock, which a distiller takes while it holds its own.
func (m *Memory) wipeJournals(removals []Removal) error {
	if !fsutil.Exists(m.journals().Dir) {
		return nil
	}
	unlock, err := fsutil.Lock(m.distillLock(), writeLockWait)
	if err != nil {
		return fmt.Errorf("the notes are removed, but their journals stay until they expire: %w", err)
	}
	defer unlock()
	removed := removedNotes{}
	for _, removal := range removals {
		removed[removal.ID] = removal.Note
	}
	var errs []error
	d := m.newDistiller()
	for _, j := range m.journals().All() {
		errs = append(errs, d.wipe(j, removed))
	}
	return errors.Join(errs...)
}

// wipe erases where a session was shown the notes. If one came from the session,
// its drafts and its distilled turns go too. A turn that is under way stays.
func (d *distiller) wipe(j journal.Journal, removed removedNotes) error {
	s, err := d.load(j)
	if err != nil {
		return err
	}
	source := removed.namedIn(s.OwnSummary) != nil || slices.ContainsFunc(s.Notes, func(c *captured) bool {
		return slices.ContainsFunc(c.Files, func(f filed) bool { return removed[f.ID] != nil })
	})
	if err := j.Erase(func(e *journal.Entry, end int64) bool {
		changed := removed.erase(e)
		source = source || changed && end <= s.Offset && e.Tool != nil && e.Tool.Name == distill.RemovedSave
		return changed
	}); err != nil {
		return err
	}
	told := slices.Clone(s.Recalled)
	for i, text := range told {
		s.Recalled[i] = removed.without(text)
	}
	if !source && slices.Equal(told, s.Recalled) {
		return nil
	}
	if source {
		// Its other drafts may be due, after a kill or a full disk.
		if err := d.file(s); err != nil {
			return err
		}
		if err := j.Erase(func(e *journal.Entry, end int64) bool {
			e.Kind = ""
			return end <= s.Offset
		}); err != nil {
			return err
		}
		s.Epoch, s.Rules, s.Covered, s.OwnSummary, s.Notes = s.Epoch+1, distill.Session{}, nil, "", nil
	}
	return d.save(s)
}

// erase takes the notes out of an entry that injected, showed or saved one.
func (r removedNotes) erase(e *journal.Entry) (changed bool) {
	if e.Kind == journal.Recalled {
		told := e.Text
		e.Text = r.without(told)
		return e.Text != told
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
		*t = event.Tool{ID: t.ID, Name: distill.RemovedSave, Action: event.Memory, Input: n.Type}
	case t.Name == "mem_summarize":
		t.Input = ""
	}
	t.Output = ""
	return true
}

// without returns an injection without the notes' lines, and those indented below them.
func (r removedNotes) without(injection string) string {
	var kept strings.Builder
	dropping := false
	for line := range strings.Lines(injection) {
		if dropping = dropping && strings.HasPrefix(line, " ") || r.namedIn(line) != nil; !dropping {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// namedIn returns the first of the notes whose id is a word of text, or nil.
func (r removedNotes) namedIn(text string) *vault.Note {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return unicode.IsSpace(c) || strings.ContainsRune(`",.:;[]`, c) }) {
		if n := r[word]; n != nil && len(word) >= vault.MinPrefix {
			return n
		}
	}
	return nil
}
