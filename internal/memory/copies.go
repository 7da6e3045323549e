package memory

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"memvault/index"
	"memvault/internal/copies"
	"memvault/internal/fsutil"
	"memvault/vault"
)

func (p Place) shelf() copies.Shelf {
	return copies.Shelf{Dir: filepath.Join(p.State.Shared, "copies", filepath.Base(p.State.Worktree)), Vault: p.Vault}
}

// copyFiles keeps local copies of notes, where git could take them. Failing to
// is no reason to fail the write that has just succeeded.
func (m *Memory) copyFiles(names ...string) {
	if m.trackedPath() == "" {
		return
	}
	if err := m.shelf().Save(names...); err != nil {
		m.Log.Warn("cannot keep a local copy of a note", "error", err)
	}
}

func (m *Memory) copyNotes(notes ...*vault.Note) {
	names := make([]string, len(notes))
	for i, n := range notes {
		names[i] = n.Name
	}
	m.copyFiles(names...)
}

// MoveFile renames a note, and its local copy with it.
func (m *Memory) MoveFile(from, to string) error {
	if err := m.Vault.Move(from, to); err != nil {
		return err
	}
	m.copyFiles(to)
	return copies.Copy{Shelf: m.shelf(), Name: from}.Drop()
}

// removeFile deletes a note that is no longer wanted, and its local copy.
func (m *Memory) removeFile(name string) error {
	if err := m.Vault.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return copies.Copy{Shelf: m.shelf(), Name: name}.Drop()
}

// wipeCopies deletes the copies of notes in every work tree, under any name.
func (m *Memory) wipeCopies(notes []*vault.Note) error {
	names, ids := map[string]bool{}, map[string]bool{}
	for _, n := range notes {
		names[n.Name], ids[n.ID] = true, true
	}
	var failures []error
	for _, shelf := range append(m.shelf().Others(), m.shelf()) {
		for _, c := range shelf.List(true) {
			if names[c.Name] || !shelf.Vault.Exists(c.Name) && ids[m.readCopy(c).ID] {
				failures = append(failures, c.Drop())
			}
		}
	}
	return errors.Join(failures...)
}

// tendCopies copies the drafts that were written or edited by hand, and lets
// go of the copies that a commit now holds.
func (m *Memory) tendCopies() error {
	return m.read(index.Hook, func(r *reader) error {
		m.copyNotes(r.recentDrafts(func(*vault.Note) bool { return true })...)
		m.releaseCopies()
		return nil
	})
}

// releaseCopies drops the copies of committed notes, once for each new commit.
func (m *Memory) releaseCopies() {
	git := m.newMarker(false, "")
	defer git.Close()
	stamp := filepath.Join(m.shelf().Dir, ".released")
	tips, err := git.Tips()
	if last, _ := os.ReadFile(stamp); err != nil || git.Vault == "" || string(last) == tips.Head+tips.Default {
		return
	}
	committed := func(data []byte, err error) bool {
		trust, _ := git.Trust(data)
		return err == nil && (trust == vault.TrustMerged || trust == vault.TrustBranch)
	}
	for _, c := range m.shelf().List(false) {
		if committed(os.ReadFile(c.Path())) || committed(m.Vault.ReadStored(c.Name)) {
			_ = c.Drop()
		}
	}
	_ = fsutil.WriteCache(stamp, []byte(tips.Head+tips.Default)) // fails if there are no copies
}
