package memory

import (
	"errors"
	"path/filepath"
	"slices"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/internal/fsutil"
	"memvault/vault"
)

var errEditedMeanwhile = errors.New("a note was edited while it was being amended")

// A filing brings one worktree's vault in step with a session's drafts.
type filing struct {
	*distiller
	*tree
	s    *session
	root string
	// slots has the session's notes in this worktree, the summary apart.
	slots   []*slot
	summary *slot
}

// A slot is a draft, the note that the vault has for it, and what is to be done.
type slot struct {
	*captured
	// onDisk is nil if the draft has no note, or no longer has it.
	onDisk *vault.Note
	// amendable says that onDisk is as capture wrote it, and unknown to git.
	amendable bool
	// next is the note to write: onDisk amended, a follow-up or a first note.
	next *vault.Note
}

// standing returns the note that the slot will have, or nil.
func (sl *slot) standing() *vault.Note {
	switch {
	case sl.next != nil:
		return sl.next
	case sl.Withdrawn && sl.amendable:
		return nil
	}
	return sl.onDisk
}

// file writes what is due of a session's drafts, and saves the session.
func (d *distiller) file(s *session) error {
	var errs []error
	done := map[string]bool{}
	for _, c := range s.Notes {
		if root := c.Tree; c.Due && !done[root] {
			done[root] = true
			f := &filing{distiller: d, tree: d.tree(root), s: s, root: root}
			err := f.locked(f.run)
			if errors.Is(err, errEditedMeanwhile) {
				err = f.locked(f.run)
			}
			errs = append(errs, err)
		}
	}
	return errors.Join(append(errs, d.save(s))...)
}

func (f *filing) run() error {
	// An index that lacks notes would let them be written again.
	if err := f.Refresh(index.Hook); err != nil {
		return err
	}
	if f.behind {
		f.behind = false
		if err := f.Refresh(index.Verify); err != nil {
			return err
		}
	}
	f.slots, f.summary = nil, &slot{captured: &captured{Draft: distill.Draft{Withdrawn: true}}}
	for _, c := range f.s.Notes {
		switch {
		case c.Tree != f.root:
		case c.Key == distill.SummaryKey:
			f.summary = f.inspect(c)
		default:
			f.slots = append(f.slots, f.inspect(c))
		}
	}
	f.freezeWhatGitHas()
	if err := f.plan(); err != nil {
		return err
	}
	return f.apply()
}

func (f *filing) all() []*slot {
	return append([]*slot{f.summary}, f.slots...)
}

// inspect finds what has become of a draft's note.
func (f *filing) inspect(c *captured) *slot {
	sl := &slot{captured: c}
	f.resume(c)
	// The state may have been lost, or a teammate may have imported the session.
	for c.Due && !c.Withdrawn && (c.last() == nil || c.last().Digest == "") {
		n := f.byID(f.s.noteID(c.Key, len(c.Files)))
		if n == nil {
			break
		}
		c.Files = append(c.Files, filed{ID: n.ID, Name: n.Name, Said: c.words(), Tree: f.root, Branch: n.Branch, Frozen: true})
		f.report.Present++
	}
	last := c.last()
	if last == nil {
		return sl
	}
	n, err := f.Vault.Read(last.Name)
	if err == nil && n.Digest.String() == last.Digest && last.Tree == f.root {
		sl.onDisk, sl.amendable = n, !last.Frozen
	} else if sl.onDisk = f.byID(last.ID); sl.onDisk != nil {
		last.Frozen = true
	}
	return sl
}

// resume finds out how far a write had come when the distiller was killed.
func (f *filing) resume(c *captured) {
	writing := c.Writing
	if c.Writing = nil; writing == nil {
		return
	}
	fsutil.RemoveTemps(filepath.Dir(f.Vault.Path(writing.Name)), writing.ID)
	n, err := f.Vault.Read(writing.Name)
	switch last := c.last(); {
	case err != nil && slices.Contains(f.everCommitted(), f.PathOf(writing.Name)):
		writing.Frozen = true // and on a branch that is no longer checked out
		c.wrote(*writing)
	case err != nil || n.ID != writing.ID:
	case last != nil && last.Digest == n.Digest.String():
		last.Name = writing.Name // renamed, but not yet amended
	default:
		c.wrote(*writing)
	}
}

// freezeWhatGitHas freezes the notes that are staged or committed, and all that
// may be if git cannot say.
func (f *filing) freezeWhatGitHas() {
	var paths []string
	open := slices.DeleteFunc(f.all(), func(sl *slot) bool { return !sl.amendable || sl.onDisk.InInbox() })
	for _, sl := range open {
		if path, inside := f.relative(f.Vault.Path(sl.onDisk.Name)); inside && f.Repo != nil {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 || !f.Repo.MayBeStaged(paths...) {
		return
	}
	tracked, err := f.Repo.Tracked(paths...)
	for _, sl := range open {
		if err != nil || tracked[f.PathOf(sl.onDisk.Name)] {
			sl.amendable, sl.last().Frozen = false, true
		}
	}
}
