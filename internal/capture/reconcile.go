package capture

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"memvault/internal/distill"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/vault"
)

// A reconciler brings one worktree's vault in step with a session's drafts. It
// inspects the vault, plans the changes, and then applies them.
type reconciler struct {
	ctx     context.Context
	service *Service
	session *session
	tree    *tree
	root    string
	tx      *memory.Tx
	// notes has the session's notes in this worktree, the summary apart.
	notes   []*plannedNote
	summary *plannedNote
}

// A plannedNote is a draft, the note that the vault has for it, and what is to be done.
type plannedNote struct {
	*draftState
	// onDisk is nil if the draft has no note, or no longer has it.
	onDisk *vault.Note
	// amendable says that onDisk is as capture wrote it, and unknown to git.
	amendable bool
	// held says that the note is out of sight, and is amended when it returns.
	held bool
	// next is the note to write: onDisk amended, a follow-up or a first note.
	next *vault.Note
}

// standing returns the note that the draft will have, or nil.
func (p *plannedNote) standing() *vault.Note {
	switch {
	case p.next != nil:
		return p.next
	case p.Withdrawn && p.amendable:
		return nil
	}
	return p.onDisk
}

// reconcile writes a session's changed drafts, and saves the session.
func (c *Service) reconcile(ctx context.Context, s *session) error {
	var errs []error
	done := map[string]bool{}
	for _, d := range s.Notes {
		if !d.Dirty || done[d.Tree] {
			continue
		}
		done[d.Tree] = true
		r := &reconciler{ctx: ctx, service: c, session: s, tree: c.tree(d.Tree), root: d.Tree}
		err := r.tree.Update(ctx, r.run)
		if errors.Is(err, fsutil.ErrChanged) {
			err = r.tree.Update(ctx, r.run)
		}
		errs = append(errs, err)
	}
	return errors.Join(append(errs, c.save(s))...)
}

func (r *reconciler) run(tx *memory.Tx) error {
	r.tx = tx
	// An index that lacks notes would let them be written again.
	if err := r.tx.CatchUp(); err != nil {
		return err
	}
	r.notes = nil
	r.summary = &plannedNote{draftState: &draftState{Draft: distill.Draft{Withdrawn: true}}}
	for _, d := range r.session.Notes {
		switch {
		case d.Tree != r.root:
		case d.Key == distill.SummaryKey:
			r.summary = r.inspect(d)
		default:
			r.notes = append(r.notes, r.inspect(d))
		}
	}
	r.freezeWhatGitHas()
	if err := r.plan(); err != nil {
		return err
	}
	return r.apply()
}

func (r *reconciler) all() []*plannedNote {
	return append([]*plannedNote{r.summary}, r.notes...)
}

// inspect finds what has become of a draft's note.
func (r *reconciler) inspect(d *draftState) *plannedNote {
	p := &plannedNote{draftState: d}
	r.resume(d)
	// The state may have been lost, or a teammate may have imported the session.
	for d.Dirty && !d.Withdrawn && (d.last() == nil || d.last().Digest == "") {
		n := r.tx.ByID(r.session.noteID(d.Key, len(d.Files)))
		if n == nil {
			break
		}
		found := writtenFile{ID: n.ID, Name: n.Name, ContentHash: d.contentHash(), Tree: r.root, Branch: n.Branch, Frozen: true}
		d.Files = append(d.Files, found)
	}
	last := d.last()
	if last == nil {
		return p
	}
	n, err := r.tree.Vault.Read(last.Name)
	if err == nil && n.Digest.String() == last.Digest && last.Tree == r.root {
		p.onDisk, p.amendable = n, !last.Frozen
		return p
	}
	p.onDisk = r.tx.ByID(last.ID)
	last.Frozen = last.Frozen || p.onDisk != nil
	return p
}

// resume finds out how far a write had come when its process was killed.
func (r *reconciler) resume(d *draftState) {
	writing := d.Writing
	if writing == nil {
		return
	}
	d.Writing = nil
	fsutil.RemoveTemps(filepath.Dir(r.tree.Vault.Path(writing.Name)), writing.ID)
	n, err := r.tree.Vault.Read(writing.Name)
	switch last := d.last(); {
	case err != nil && slices.Contains(r.tx.EverCommitted(), r.tree.PathOf(writing.Name)):
		writing.Frozen = true // and on a branch that is no longer checked out
		d.record(*writing)
	case err != nil || n.ID != writing.ID:
	case last != nil && last.Digest == n.Digest.String():
		last.Name = writing.Name // renamed, but not yet amended
	default:
		d.record(*writing)
	}
}

// freezeWhatGitHas freezes the notes that are no longer capture's to amend.
func (r *reconciler) freezeWhatGitHas() {
	open := slices.DeleteFunc(r.all(), func(p *plannedNote) bool { return !p.Dirty || !p.amendable })
	var notes []*vault.Note
	for _, p := range open {
		notes = append(notes, p.onDisk)
	}
	amendable := r.tx.Amendable(notes...)
	for _, p := range open {
		if !slices.Contains(amendable, p.onDisk) {
			p.amendable = false
			p.last().Frozen = true
		}
	}
}
