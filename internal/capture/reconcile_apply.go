package capture

import (
	"slices"

	"memvault/internal/activity"
	"memvault/internal/scrub"
	"memvault/vault"
)

// apply makes the planned changes, having first saved what they are.
func (r *reconciler) apply() error {
	var writes []*plannedNote
	for _, p := range r.all() {
		n := p.next
		if n == nil {
			continue
		}
		r.tx.Prepare(n, n.InInbox()) // it has gained links, and the digest must be that of its file
		digest := vault.DigestOf(n.Render())
		if p.amendable && n.Name == p.onDisk.Name && digest == p.onDisk.Digest {
			continue
		}
		p.Writing = &writtenFile{ID: n.ID, Name: n.Name, Digest: digest.String(), ContentHash: p.contentHash(), Tree: r.root, Branch: n.Branch}
		writes = append(writes, p)
	}
	if r.service.report.DryRun {
		r.report(writes)
		return nil
	}
	if err := r.service.save(r.session); err != nil {
		return err
	}
	if err := r.write(writes); err != nil {
		return err
	}
	r.report(writes)
	for _, p := range r.all() {
		if p.Dirty && p.Withdrawn && !p.held {
			if err := r.withdraw(p); err != nil {
				return err
			}
		}
		p.Dirty = p.held
	}
	return nil
}

func (r *reconciler) write(writes []*plannedNote) error {
	var fresh []*vault.Note
	for _, p := range writes {
		if !p.amendable {
			fresh = append(fresh, p.next)
		}
	}
	if len(fresh) > 0 {
		if err := r.tx.Put(fresh...); err != nil {
			return err
		}
		// So that a note deleted by hand stays deleted, even if its session's state is lost.
		if err := r.tree.State.Written().Add(fresh...); err != nil {
			r.tree.Log.Warn("cannot record a captured note", "error", err)
		}
	}
	for i, p := range writes {
		if p.amendable {
			if err := r.tx.Amend(p.onDisk, p.next); err != nil {
				forgetAmendments(writes[i:])
				return err
			}
		}
		p.record(*p.Writing)
		p.Writing = nil
	}
	return nil
}

// forgetAmendments records that they were not made, or the next run would take
// a person's edit for one.
func forgetAmendments(writes []*plannedNote) {
	for _, p := range writes {
		if p.amendable {
			p.Writing = nil
		}
	}
}

// withdraw deletes a note that its session has taken back. The versions that git or
// a person has had are marked as rejected, which also revives what they superseded.
func (r *reconciler) withdraw(p *plannedNote) error {
	if p.amendable {
		if err := r.tree.State.Removed().Add(p.onDisk); err != nil {
			return err
		}
		if err := r.tx.Delete(p.onDisk.Name); err != nil {
			return err
		}
		*p.last() = writtenFile{ID: p.last().ID, Withdrawn: true} // its name would keep its title
	}
	if p == r.summary {
		return nil
	}
	for i, file := range p.Files {
		if file.Withdrawn {
			continue
		}
		n := r.tx.ByID(file.ID)
		if n == nil {
			continue
		}
		err := r.tx.Rewrite(n, func(n *vault.Note) error {
			n.Status = "rejected"
			return nil
		})
		if err != nil {
			return err
		}
		p.Files[i].Withdrawn = true
		r.announce(n.ID)
	}
	return nil
}

// report lists the written notes for the caller, and announces them.
func (r *reconciler) report(writes []*plannedNote) {
	c := r.service
	var news, saved []string
	for _, p := range writes {
		c.report.Notes = slices.DeleteFunc(c.report.Notes, func(n *vault.Note) bool { return n.ID == p.next.ID })
		c.report.Notes = append(c.report.Notes, p.next)
		saved = append(saved, p.next.ID)
		if p != r.summary || !p.next.InInbox() {
			news = append(news, p.next.ID)
		}
	}
	if len(saved) > 0 {
		c.record(r.session, activity.Entry{Saved: saved})
	}
	r.announce(news...)
}

// announce leaves the news of a live session's notes for the next hook that can show it.
func (r *reconciler) announce(ids ...string) {
	c := r.service
	if c.importing != nil || !r.tree.Config.Recall.Notices {
		return
	}
	if err := c.journals.AddNews(scrub.Tilde(r.tree.Root), ids); err != nil {
		c.store.Log.Warn("cannot leave the news of a note", "error", err)
	}
}
