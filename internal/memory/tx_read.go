package memory

import (
	"maps"
	"slices"

	"memvault/index"
	"memvault/vault"
)

// Read calls use with a view of the vault as the transaction has left it so far.
func (tx *Tx) Read(freshness index.Freshness, use func(*View) error) error {
	return tx.env.Read(tx.ctx, freshness, use)
}

// Find returns the whole notes that a user means by ids, with their links.
func (tx *Tx) Find(ids ...string) ([]*Result, error) {
	results := make([]*Result, len(ids))
	if len(ids) == 0 {
		return results, nil
	}
	return results, tx.Read(index.Stat, func(v *View) error {
		for i, id := range ids {
			d, err := v.ResolveTarget(id)
			if err != nil {
				return err
			}
			if results[i], err = v.loadLinked(d); err != nil {
				return err
			}
		}
		return nil
	})
}

// findHeaders is Find without bodies or links, so it also finds a file that cannot be read.
// It returns each note once.
func (tx *Tx) findHeaders(ids ...string) (results []*Result, err error) {
	err = tx.Read(index.Stat, func(v *View) error {
		seen := map[index.Doc]bool{}
		for _, id := range ids {
			d, err := v.ResolveTarget(id)
			if err != nil {
				return err
			}
			if !seen[d] {
				seen[d] = true
				results = append(results, v.Header(d))
			}
		}
		return nil
	})
	return results, err
}

// ByID returns the whole note of exactly that id, or nil.
func (v *View) ByID(id string) *Result {
	for _, d := range slices.Backward(v.notes.Having(index.FieldID, id)) {
		if r, err := v.Load(d); err == nil {
			return r
		}
	}
	return nil
}

// ByID is View.ByID for the vault as it is now. It logs a failure.
func (tx *Tx) ByID(id string) (n *vault.Note) {
	err := tx.Read(index.Hook, func(v *View) error {
		if r := v.ByID(id); r != nil {
			n = r.Note
		}
		return nil
	})
	if err != nil {
		tx.env.Log.Info("cannot read a note", "id", id, "error", err)
	}
	return n
}

// CatchUp makes the index hold every note, which it usually does already.
func (tx *Tx) CatchUp() error {
	behind := false
	err := tx.Read(index.Hook, func(v *View) error {
		behind = v.NeedsUpkeep()
		return nil
	})
	if err != nil || !behind {
		return err
	}
	return tx.env.Refresh(tx.ctx, index.Verify)
}

// Unchanged reports whether a note's file is as it was when n was read or put.
func (tx *Tx) Unchanged(n *vault.Note) bool {
	data, err := tx.env.Vault.ReadFile(n.Name)
	return err == nil && vault.DigestOf(data) == n.Digest
}

// Amendable returns those of the notes that their writer may still replace:
// nobody has edited them, and git has neither staged nor committed them. If git
// cannot say, it may have.
func (tx *Tx) Amendable(notes ...*vault.Note) []*vault.Note {
	e := tx.env
	notes = slices.DeleteFunc(slices.Clone(notes), func(n *vault.Note) bool { return !tx.Unchanged(n) })
	var paths []string
	for _, n := range notes {
		if !n.InInbox() && e.TrackedDir() != "" {
			paths = append(paths, e.PathOf(n.Name))
		}
	}
	if len(paths) == 0 {
		return notes
	}
	tracked, err := e.Repo.Worktree().Tracked(tx.ctx, paths...)
	return slices.DeleteFunc(notes, func(n *vault.Note) bool {
		return !n.InInbox() && (err != nil || tracked[e.PathOf(n.Name)])
	})
}

// EverCommitted returns the sorted paths of the notes that a commit holds.
// Without git's answer there is no history to respect.
func (tx *Tx) EverCommitted() []string {
	if tx.env.Repo == nil {
		return nil
	}
	paths, err := tx.env.Repo.Log().EverAdded(tx.ctx, tx.env.PathOf(""))
	if err != nil {
		tx.env.Log.Info("cannot read the vault's history", "error", err)
	}
	return paths
}

// A Deletion is a way in which a note can have left the vault. Each includes those above it.
type Deletion int

// The deletions.
const (
	// Removed is by Store.Remove.
	Removed Deletion = iota
	// DeletedHere is by hand, after capture or an import wrote it in this work tree.
	DeletedHere
	// DeletedAnywhere is by anyone, after it was committed.
	DeletedAnywhere
)

// WasDeleted returns a test for a prepared note that the vault lacks now. It
// reports whether the vault had it, so that it must not be written again.
func (tx *Tx) WasDeleted(how Deletion) func(*vault.Note) bool {
	ids, stems := tx.env.State.Removed().IDs(), map[string]bool{}
	if how >= DeletedHere {
		maps.Copy(ids, tx.env.State.Written().IDs())
	}
	if how >= DeletedAnywhere {
		for _, file := range tx.EverCommitted() {
			stems[vault.NameStem(file)] = true
		}
	}
	return func(n *vault.Note) bool {
		return ids[n.ID] || stems[vault.NameStem(vault.FileName(n, false))]
	}
}
