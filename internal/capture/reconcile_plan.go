package capture

import (
	"cmp"
	"slices"
	"time"

	"memvault/internal/config"
	"memvault/internal/distill"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// plan decides which notes to write and where, and then links them.
func (r *reconciler) plan() error {
	for _, p := range r.all() {
		r.planNote(p)
	}
	session := r.sessionID()
	for _, p := range r.all() {
		if p.next == nil {
			continue
		}
		p.next.Session = session
		if err := r.supersede(p); err != nil {
			return err
		}
	}
	r.listNotesInSummary()
	return nil
}

// tracks reports whether a draft goes to the tracked folders, and not the inbox.
func (t *tree) tracks(d distill.Draft, exposure memory.Exposure) bool {
	wanted := d.Keep || t.Config.Capture.Keep == config.KeepAlways
	return wanted && !d.Local && !t.ConfinesToInbox(exposure)
}

// planNote sets p.next, unless the vault is to stay as it is.
func (r *reconciler) planNote(p *plannedNote) {
	if !p.Dirty || p.Withdrawn {
		p.held = p.Dirty && r.mayReturn(p)
		return
	}
	encrypt := r.tree.encrypts(p.Exposure)
	if old := p.onDisk; old != nil && (encrypt && !old.Encrypted || p.Exposure.Forbids(old)) {
		p.amendable = false // the file is more public than the new words may be
	}
	n := p.Note
	n.MapText(r.session.redactor.Text) // a value may have proved secret only after it was said
	n.Encrypted = encrypt
	n.Supersedes = nil
	n.Author = r.tx.Author()
	n.Created = n.Created.UTC().Truncate(time.Second)
	if p.amendable {
		r.planAmendment(p, &n)
	} else if last := p.last(); last == nil || last.ContentHash != p.contentHash() {
		r.planNew(p, &n)
	}
}

// planAmendment keeps a note's id and date. Its name follows its title for as
// long as no frozen note can link to it.
func (r *reconciler) planAmendment(p *plannedNote, n *vault.Note) {
	old, inbox := p.onDisk, !r.tree.tracks(p.Draft, p.Exposure)
	n.ID, n.Created, n.Name = old.ID, old.Created, old.Name
	r.tx.Prepare(n, inbox)
	name := vault.FileName(n, inbox)
	if name != old.Name && (inbox != old.InInbox() || !r.hasFrozenNote()) {
		n.Name = r.tx.UnusedName(name)
	}
	p.next = n
}

func (r *reconciler) hasFrozenNote() bool {
	return slices.ContainsFunc(r.all(), func(p *plannedNote) bool { return p.onDisk != nil && !p.amendable && !p.onDisk.InInbox() })
}

// planNew plans a first note or a follow-up, unless the person has deleted it.
func (r *reconciler) planNew(p *plannedNote, n *vault.Note) {
	last, repo := p.last(), r.tree.Repo
	n.ID = r.session.noteID(p.Key, len(p.Files))
	if last != nil && r.service.importing == nil {
		n.Created = time.Time{} // a follow-up is newer than what it supersedes
	}
	r.tx.Prepare(n, !r.tree.tracks(p.Draft, p.Exposure))

	missing := last != nil && p.onDisk == nil && last.Tree == r.root
	// A committed note that is missing on another branch was not deleted.
	elsewhere := missing && repo != nil && last.Branch != repo.Branch()
	switch {
	case r.mayReturn(p):
		p.held = true
	case missing && !elsewhere, r.wasDeleted(n):
		r.service.report.Removed++
	default:
		p.next = n
	}
}

// mayReturn reports whether a draft's note is missing, but in a stash or can be
// restored. One that was deleted by hand can be too, so that wait ends with the journal.
func (r *reconciler) mayReturn(p *plannedNote) bool {
	t, last := r.tree, p.last()
	if last == nil || p.onDisk != nil || last.Tree != r.root || last.Frozen {
		return false
	}
	patience := max(distill.Patience, time.Duration(t.Config.Capture.JournalDays)*24*time.Hour)
	isRecent := r.service.importing == nil && r.session.journal.Silence() < patience
	isLost := isRecent && !vault.InInbox(last.Name) && t.State.Copies(t.Vault).Read(last.Name) != nil
	return isLost || t.Repo != nil && t.Repo.Log().Stashes(r.ctx, t.PathOf(last.Name))
}

func (r *reconciler) wasDeleted(n *vault.Note) bool {
	if r.tree.wasDeleted == nil {
		// A live session's notes were written here, so git's history can be spared.
		how := memory.DeletedHere
		if r.service.importing != nil {
			how = memory.DeletedAnywhere
		}
		r.tree.wasDeleted = r.tx.WasDeleted(how)
	}
	return r.tree.wasDeleted(n)
}

// sessionID returns the id of the session's first summary, or "" if it has none.
func (r *reconciler) sessionID() string {
	if own := summaryIn(r.tx, r.session.OwnSummary); own != nil {
		return own.ID
	}
	summary := r.summary.standing()
	if summary == nil {
		return ""
	}
	if files := r.summary.Files; len(files) > 0 && !files[0].Withdrawn {
		return files[0].ID // a follow-up does not start another session
	}
	return summary.ID
}

// supersede makes p.next replace the notes that the model named, and its own earlier files.
func (r *reconciler) supersede(p *plannedNote) error {
	n := p.next
	ids := slices.Clone(p.Note.Supersedes)
	for _, earlier := range slices.Backward(p.Files) {
		if earlier.ID != n.ID && !earlier.Withdrawn {
			ids = append(ids, earlier.ID)
		}
	}
	var replaced []*vault.Note
	for _, id := range ids {
		if old := r.tx.NoteOrDocument(id); old != nil {
			replaced = append(replaced, old)
		}
	}
	if err := r.tx.Supersede(n, replaced...); err != nil {
		return err
	}
	n.Supersedes = textutil.Unique(append(n.Supersedes, ids...))
	return nil
}

// listNotesInSummary links the summary to the session's notes, and to those that
// it learnt again. No note links back, so none changes when the summary does.
func (r *reconciler) listNotesInSummary() {
	summary := r.summary.next
	if summary == nil {
		return
	}
	var notes []*vault.Note
	for _, p := range r.notes {
		notes = append(notes, p.standing())
	}
	for _, id := range summary.Relearnt {
		notes = append(notes, r.tx.ByID(id))
	}
	var links []string
	for _, n := range notes {
		if n != nil && canLink(summary, n) {
			links = append(links, vault.Link(summary, n))
		}
	}
	summary.AddParagraph(vault.SummaryBody(vault.Progress{Notes: textutil.Bullets(links)}, r.tree.Labels()))
}

// canLink reports whether all who can read a note can read the other too, and
// would get it in the same pull request.
func canLink(from, to *vault.Note) bool {
	sameReaders := from.InInbox() || !to.InInbox() && cmp.Or(to.Branch, from.Branch) == from.Branch
	return sameReaders && (from.Encrypted || !to.Encrypted)
}
