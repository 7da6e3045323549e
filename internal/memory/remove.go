package memory

import (
	"errors"
	"slices"

	"memvault/index"
	"memvault/vault"
)

// A Removal is a note that has been removed.
type Removal struct {
	*vault.Note
	// InHistory says that a commit still holds the note.
	InHistory bool `json:"in_history"`
}

// Remove deletes notes and wipes every local copy. Neither capture nor an
// import brings them back. If any id is unknown, it removes none.
func (m *Memory) Remove(ids ...string) ([]Removal, error) {
	var removals []Removal
	err := m.Locked(func() error {
		notes, err := m.Find(ids...)
		if err != nil {
			return err
		}
		if err := m.removedLedger().add(notes); err != nil {
			m.Log.Warn("cannot record a removal", "error", err)
		}
		// The copies go first, so that a failure midway leaves none of a removed note.
		if err := m.wipeCopies(notes); err != nil {
			return err
		}
		history := m.EverCommitted()
		for _, n := range notes {
			if err := m.removeFile(n.Name); err != nil {
				return err
			}
			if err := m.wipeVectors(n.ID); err != nil {
				return err
			}
			_, committed := slices.BinarySearch(history, n.Path)
			removals = append(removals, Removal{n, committed})
		}
		return nil
	})
	if len(removals) > 0 {
		err = errors.Join(err, m.PurgeIndex())
	}
	return removals, err
}

// EverCommitted returns the path of each note that a commit holds. Without
// git's answer there is no history to respect.
func (m *Memory) EverCommitted() []string {
	if m.Repo == nil {
		return nil
	}
	paths, err := m.Repo.EverAdded(m.PathOf(""))
	if err != nil {
		m.Log.Info("cannot read the vault's history", "error", err)
	}
	return paths
}

// PurgeIndex rewrites the index without the text of notes that have changed or gone.
func (m *Memory) PurgeIndex() error {
	return index.Purge(m.indexOptions(index.Verify))
}
