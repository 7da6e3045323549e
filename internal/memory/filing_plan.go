package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"memvault/internal/config"
	"memvault/internal/textutil"
	"memvault/vault"
)

// plan decides which notes to write and where, and then links them.
func (f *filing) plan() error {
	var joining []*vault.Note
	for _, sl := range f.slots {
		if err := f.planNote(sl, f.keeps(sl.Keep), joining); err != nil {
			return err
		}
		if sl.next != nil {
			joining = append(joining, sl.next)
		}
	}
	own := f.summaryIn(f.s.OwnSummary)
	// A frozen note's link cannot be corrected, so what it points to must stay.
	if f.summary.Withdrawn && f.hasFrozenNote() {
		f.summary.amendable = false
	}
	if err := f.planNote(f.summary, f.keepsSummary(), nil); err != nil {
		return err
	}
	for _, sl := range f.all() {
		if sl.next != nil {
			if err := f.link(sl, own); err != nil {
				return err
			}
		}
	}
	return nil
}

// keeps applies the settings to the judgement that a note is worth a review.
func (f *filing) keeps(worthy bool) bool {
	if f.importing != nil && !f.importing.Keep {
		return false
	}
	return f.Config.Capture.Keep == config.KeepAlways || f.Config.Capture.Keep == config.KeepAuto && worthy
}

// keepsSummary says whether the summary is tracked. A reviewer is not asked to
// read one that repeats a single note, or a second one for nothing.
func (f *filing) keepsSummary() bool {
	summary := f.summary
	tracked := func(n *vault.Note) bool { return n != nil && !n.InInbox() }
	notes := slices.DeleteFunc(slices.Clone(f.slots), func(sl *slot) bool { return !tracked(sl.standing()) })
	worthy := len(notes) > 1 || summary.Keep && !slices.ContainsFunc(f.slots, func(sl *slot) bool { return sl.Duplicate })
	worthy = worthy && !f.spansBranches()
	if summary.last() != nil && (!summary.amendable || len(summary.Files) > 1) {
		return f.keeps(summary.amendable && tracked(summary.onDisk) ||
			worthy && slices.ContainsFunc(f.slots, func(sl *slot) bool { return sl.Due && tracked(sl.next) }))
	}
	return f.keeps(worthy)
}

// spansBranches reports whether some of the session's work is for another pull
// request than its summary, which would then belong in neither.
func (f *filing) spansBranches() bool {
	if f.Repo == nil {
		return false
	}
	owns, summary := f.Repo.DraftOwner(f.Config.DefaultBranch), &f.summary.Note
	return slices.ContainsFunc(f.slots, func(sl *slot) bool {
		n := &sl.Note
		return !sl.Withdrawn && sl.Keep && n.Branch != summary.Branch && (!owns(n.Branch, n.Created) || !owns(summary.Branch, summary.Created))
	})
}

func (f *filing) hasFrozenNote() bool {
	return slices.ContainsFunc(f.all(), func(sl *slot) bool { return sl.onDisk != nil && !sl.amendable && !sl.onDisk.InInbox() })
}

// planNote sets sl.next, unless the vault is to stay as it is.
func (f *filing) planNote(sl *slot, keep bool, joining []*vault.Note) error {
	last := sl.last()
	keep = keep && !sl.Exposure.Any()
	encrypt := sl.Exposure.Encrypted || f.Config.Encrypt
	if old := sl.onDisk; old != nil && !sl.Withdrawn && (encrypt && !old.Encrypted || sl.Exposure.Any() && !old.InInbox()) {
		sl.amendable = false // the file is more public than the new words may be
	}
	if sl.Withdrawn || !sl.amendable && (!sl.Due || last != nil && last.Said == sl.words()) {
		return nil
	}
	// The words that close a turn would only repeat a note that its commit holds.
	keep = keep && (!f.s.Committed || sl.amendable || sl.onDisk == nil || sl.onDisk.InInbox())
	n := sl.Note
	n.MapText(f.s.redactor.Text) // a value may have proved secret only after it was said
	n.Encrypted = encrypt
	n.Supersedes, n.Author, n.Created = nil, f.author(), n.Created.UTC().Truncate(time.Second)
	if sl.amendable {
		f.planAmendment(sl, &n, keep)
		return nil
	}
	n.ID = f.s.noteID(sl.Key, len(sl.Files))
	if last != nil && f.importing == nil {
		n.Created = time.Time{} // a follow-up is newer than what it supersedes
	}
	f.Prepare(&n, !keep)

	// A note that is missing because another branch or worktree has it was not deleted.
	deleted := last != nil && sl.onDisk == nil && last.Tree == f.root && (f.Repo == nil || last.Branch == f.Repo.Branch())
	if deleted || f.wasRemoved()(&n) {
		f.report.Removed++
		return nil
	}
	if last == nil && sl.Replaces == "" && len(sl.Note.Supersedes) == 0 && (sl != f.summary || !f.hasNote()) {
		var err error
		if sl.Duplicate, err = f.repeats(&n, joining); sl.Duplicate || err != nil {
			f.report.Skipped["said by another note"]++
			return err
		}
	}
	sl.next = &n
	return nil
}

func (f *filing) hasNote() bool {
	return slices.ContainsFunc(f.slots, func(sl *slot) bool { return sl.standing() != nil })
}

// planAmendment keeps a note's id and date. Its name follows its title for as
// long as no frozen note can link to it.
func (f *filing) planAmendment(sl *slot, n *vault.Note, keep bool) {
	old := sl.onDisk
	n.ID, n.Created, n.Name = old.ID, old.Created, old.Name
	if !sl.Due && sl != f.summary {
		keep = !old.InInbox()
	}
	f.Prepare(n, !keep)
	name := vault.FileName(n, !keep)
	changesSide := keep == old.InInbox() && (keep || sl != f.summary)
	if name != old.Name && (changesSide || !f.hasFrozenNote()) {
		n.Name = f.unusedName(name)
	}
	sl.next = n
}

// link makes sl.next supersede what it replaces, and point to its summary.
func (f *filing) link(sl *slot, ownSummary *vault.Note) error {
	n := sl.next
	var replaced []*vault.Note
	ids := slices.Clone(sl.Note.Supersedes)
	for _, other := range f.all() {
		if standing := other.standing(); other.Key == sl.Replaces && other != sl && standing != nil {
			replaced = append(replaced, standing)
		}
	}
	for _, earlier := range slices.Backward(sl.Files) {
		if earlier.ID != n.ID && !earlier.Withdrawn {
			ids = append(ids, earlier.ID)
		}
	}
	for _, id := range ids {
		if old := f.byID(id); old != nil {
			replaced = append(replaced, old)
		}
	}
	if err := f.Supersede(n, replaced...); err != nil {
		return err
	}
	n.Supersedes = textutil.Unique(append(n.Supersedes, ids...))

	summary := cmp.Or(ownSummary, f.summary.standing())
	switch {
	case summary == nil:
		return nil
	case ownSummary == nil && len(f.summary.Files) > 0 && !f.summary.Files[0].Withdrawn:
		n.Session = f.summary.Files[0].ID // a follow-up does not start another session
	default:
		n.Session = summary.ID
	}
	if summary.InInbox() && !n.InInbox() && summary.ID != n.Session {
		summary = f.byID(n.Session)
	}
	if sl != f.summary && summary != nil && (n.InInbox() || !summary.InInbox()) {
		n.Body = strings.TrimSpace(n.Body + "\n\n" + fmt.Sprintf(f.Labels().FromSession, vault.Link(n, summary)))
	}
	return nil
}
