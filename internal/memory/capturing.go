package memory

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/event"
	"memvault/internal/journal"
	"memvault/internal/repo"
	"memvault/vault"
)

// Journals returns the journals of the repository's sessions.
func (p Place) Journals() journal.Store {
	return journal.Store{Dir: filepath.Join(p.State.Shared, "journal")}
}

// LastCapture returns when each agent last reported work in this repository.
func (p Place) LastCapture() map[string]time.Time { return p.Journals().LastHeard() }

// AskLock lets one process at a time ask a model. It is taken before DistillLock.
func (p Place) AskLock() string { return filepath.Join(p.State.Shared, "ask.lock") }

// DistillLock guards the state of all sessions. It is taken before the vault's lock.
func (p Place) DistillLock() string { return filepath.Join(p.State.Shared, "distill.lock") }

// UpkeepLock lets one process at a time do a worktree's upkeep.
func (p Place) UpkeepLock() string { return filepath.Join(p.State.Worktree, "upkeep.lock") }

// EmbedLock lets one process at a time embed a worktree's notes.
func (p Place) EmbedLock() string { return filepath.Join(p.State.Worktree, "embed.lock") }

// Behind reports whether a hook left index work for the detached child.
func (m *Memory) Behind() bool { return m.behind }

// TreeOf returns where an event happened. An agent that runs in one worktree
// can work on the files of another.
func (m *Memory) TreeOf(e event.Event) Place {
	if m.Repo == nil || e.Tool == nil || len(e.Tool.Paths) == 0 {
		return m.Place
	}
	file := e.Tool.Paths[0]
	if !filepath.IsAbs(file) {
		file = filepath.Join(e.Dir, file)
	}
	other, err := repo.Find(filepath.Dir(file))
	if err != nil || other.CommonDir != m.Repo.CommonDir || other.Root == m.Root {
		return m.Place
	}
	if place, err := Locate(Options{Dir: other.Root}); err == nil {
		return place
	}
	return m.Place
}

// Author returns the name that new notes are signed with.
func (m *Memory) Author() string {
	var n vault.Note
	m.sign(&n)
	return n.Author
}

// WasRemoved returns a test for notes that must not be written again.
func (m *Memory) WasRemoved(askGit bool) func(*vault.Note) bool {
	if askGit {
		return m.removedBefore(false)
	}
	gone := m.removedLedger().ids()
	maps.Copy(gone, m.importedLedger().ids())
	return func(n *vault.Note) bool { return gone[n.ID] }
}

// CatchUp makes the index hold every note.
func (m *Memory) CatchUp() error {
	if err := m.Refresh(index.Hook); err != nil || !m.behind {
		return err
	}
	m.behind = false
	return m.Refresh(index.Verify)
}

// Having returns the notes, whole, that have a value in a field.
func (m *Memory) Having(field index.Field, value string) (notes []*vault.Note, err error) {
	err = m.read(index.Hook, func(r *reader) error {
		notes = nil
		for _, d := range r.Having(field, value) {
			if n, err := r.whole(d); err == nil {
				notes = append(notes, n)
			}
		}
		return nil
	})
	return notes, err
}

// ByID returns the note of exactly that id, or nil.
func (m *Memory) ByID(id string) *vault.Note {
	notes, err := m.Having(index.FieldID, id)
	if err != nil {
		m.Log.Info("cannot read a note", "id", id, "error", err)
	}
	if len(notes) == 0 {
		return nil
	}
	return notes[len(notes)-1]
}

// Nearest returns the wanted notes in force that match the queries best, whole
// and scrubbed: each query's best first, then each one's second.
func (m *Memory) Nearest(queries []string, limit int, wanted func(*vault.Note) bool) (notes []*vault.Note, err error) {
	const perQuery, mostLooked = 4, 200
	err = m.read(index.Stat, func(r *reader) error {
		notes = nil
		var ranks [perQuery][]index.Doc
		for _, query := range queries {
			rank, looked := 0, 0
			for hit := range r.Search(query, index.Filter{ExceptState: index.StateRetired}) {
				if n := r.card(hit.Doc); n != nil && len(n.SupersededBy) == 0 && wanted(n) {
					ranks[rank] = append(ranks[rank], hit.Doc)
					rank++
				}
				looked++
				if rank == perQuery || looked == mostLooked {
					break
				}
			}
		}
		seen := map[string]bool{}
		for _, d := range slices.Concat(ranks[:]...) {
			if len(notes) == limit || seen[d.Name()] {
				continue
			}
			seen[d.Name()] = true
			if n, err := r.whole(d); err == nil {
				notes = append(notes, n.Redacted())
			}
		}
		return nil
	})
	return notes, err
}

// WriteCaptured writes prepared notes. It records those that are new, so that
// one deleted by hand stays deleted even if its session's state is lost.
func (m *Memory) WriteCaptured(notes, fresh []*vault.Note) error {
	if err := m.writePrepared(notes); err != nil {
		return err
	}
	if err := m.importedLedger().add(fresh); err != nil {
		m.Log.Warn("cannot record a captured note", "error", err)
	}
	return nil
}

// Withdraw deletes a note that its session has taken back.
func (m *Memory) Withdraw(n *vault.Note) error {
	if err := m.removedLedger().add([]*vault.Note{n}); err != nil {
		return err
	}
	return m.removeFile(n.Name)
}

// Drafts returns the new and edited notes that a commit here would take.
func (m *Memory) Drafts(ctx context.Context) ([]*vault.Note, error) {
	s, err := m.pending(ctx)
	if err != nil {
		return nil, err
	}
	return s.Drafts, nil
}
