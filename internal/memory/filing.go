package memory

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/distill"
	"memvault/vault"
)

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
			errs = append(errs, f.locked(f.run))
		}
	}
	return errors.Join(append(errs, d.save(s))...)
}

func (f *filing) run() error {
	// An index that lacks notes would let them be written again.
	if err := f.Refresh(index.Quick); err != nil {
		return err
	}
	if f.behind {
		f.behind = false
		if err := f.Refresh(index.Thorough); err != nil {
			return err
		}
	}
	f.summary = &slot{captured: &captured{Draft: distill.Draft{Withdrawn: true}}}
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
	n, err := f.Vault.Read(writing.Name)
	switch last := c.last(); {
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
	if len(paths) == 0 {
		return
	}
	tracked, err := f.Repo.Tracked(paths...)
	for _, sl := range open {
		if err != nil || tracked[f.PathOf(sl.onDisk.Name)] {
			sl.amendable, sl.last().Frozen = false, true
		}
	}
}

// apply makes the planned changes, having first saved what they are.
func (f *filing) apply() error {
	var writes []*slot
	for _, sl := range f.all() {
		if n := sl.next; n != nil {
			digest := vault.DigestOf(n.Render())
			if sl.amendable && n.Name == sl.onDisk.Name && digest == sl.onDisk.Digest {
				continue
			}
			sl.Writing = &filed{ID: n.ID, Name: n.Name, Digest: digest.String(), Said: sl.words(), Tree: f.root, Branch: n.Branch}
			writes = append(writes, sl)
			f.count(sl)
		}
	}
	if f.report.DryRun {
		return nil
	}
	if err := f.save(f.s); err != nil {
		return err
	}
	if err := f.put(writes); err != nil {
		return err
	}
	for _, sl := range f.all() {
		if sl.Withdrawn && sl.amendable {
			if err := f.withdraw(sl.onDisk); err != nil {
				return err
			}
			sl.last().Withdrawn = true
		}
		sl.Due = false
	}
	return nil
}

func (f *filing) count(sl *slot) {
	f.written = append(f.written, sl.next)
	if f.report.Added++; sl.next.InInbox() {
		f.report.Inbox++
	}
}

func (f *filing) put(writes []*slot) error {
	if len(writes) == 0 {
		return nil
	}
	var notes, fresh, bystanders []*vault.Note
	moves := map[string]string{}
	for _, sl := range writes {
		notes = append(notes, sl.next)
		if !sl.amendable {
			fresh = append(fresh, sl.next)
		} else if from := sl.onDisk.Name; from != sl.next.Name {
			if err := f.Vault.Move(from, sl.next.Name); err != nil {
				return err
			}
			moves[from] = sl.next.Name
		}
	}
	if err := f.writePrepared(notes); err != nil {
		return err
	}
	for _, sl := range writes {
		sl.wrote(*sl.Writing)
		sl.Writing = nil
	}
	// So that a note deleted by hand stays deleted, even if the state is lost.
	if err := f.importedLedger().add(fresh); err != nil {
		f.Log.Warn("cannot record a captured note", "error", err)
	}
	for _, sl := range f.slots {
		if sl.onDisk != nil && !sl.amendable && len(moves) > 0 && strings.Contains(sl.onDisk.Body, "](") {
			bystanders = append(bystanders, sl.onDisk)
		}
	}
	return f.move(bystanders, moves)
}

// withdraw deletes a note that its session has taken back.
func (f *filing) withdraw(n *vault.Note) error {
	if err := f.removedLedger().add([]*vault.Note{n}); err != nil {
		return err
	}
	if err := f.Vault.Remove(n.Name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
