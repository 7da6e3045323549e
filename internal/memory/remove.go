package memory

import (
	"context"
	"errors"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/semantic"
	"memvault/vault"
)

// A Removal is a note that has been removed.
type Removal struct {
	*Result
	// InHistory says that a commit still holds the note.
	InHistory bool `json:"in_history"`
}

// Remove deletes notes, with their copies, their vectors and what the index of
// any work tree holds of them. Neither capture nor an import brings them back.
// If any id is unknown, it removes none.
//
// The journals are capture's, so front ends remove notes through that package.
func (s *Store) Remove(ctx context.Context, ids ...string) ([]Removal, error) {
	var removals []Removal
	g := gate{env: s.Env}
	err := s.Update(ctx, func(tx *Tx) error {
		found, err := tx.findHeaders(ids...)
		if err != nil {
			return err
		}
		if err := s.State.Removed().Add(NotesOf(found)...); err != nil {
			s.Log.Warn("cannot record a removal", "error", err)
		}
		// The copies go first, so that a failure midway leaves none of a removed note.
		if err := s.wipeCopies(NotesOf(found)); err != nil {
			return err
		}
		history := tx.EverCommitted()
		for _, r := range found {
			if err := tx.Delete(r.Name); err != nil {
				return err
			}
			if err := semantic.Wipe(s.State.VectorsDir(), r.ID); err != nil {
				return err
			}
			_, committed := slices.BinarySearch(history, r.Path)
			removals = append(removals, Removal{g.disclose(r), committed})
		}
		return nil
	})
	if len(removals) == 0 {
		return nil, err
	}
	return removals, errors.Join(err, s.PurgeIndexes(ctx), s.State.Collect(s.Now()))
}

// Unlink replaces the links that memvault made to notes, which spell their titles,
// with their ids. It leaves the linking notes for which except is true, and committed
// ones: git has their text anyway, and an edit would make them unmerged.
func (s *Store) Unlink(ctx context.Context, ids []string, except func(*vault.Note) bool) error {
	return s.Update(ctx, func(tx *Tx) error {
		var links [][2]*vault.Note
		err := tx.Read(index.Stat, func(v *View) error {
			for _, id := range ids {
				d, err := v.ResolveTarget(id)
				if err != nil {
					return err
				}
				to := d.Note()
				_, incoming := Links(d, to)
				for _, linking := range incoming {
					from := v.Header(linking)
					if !from.IsCommitted() && !except(from.Note) && strings.Contains(linking.Body(), vault.Link(from.Note, to)) {
						links = append(links, [2]*vault.Note{from.Note, to})
					}
				}
			}
			return nil
		})
		for _, link := range links {
			from, to := link[0], link[1]
			err = errors.Join(err, tx.Rewrite(from, func(n *vault.Note) error {
				n.Body = strings.ReplaceAll(n.Body, vault.Link(from, to), to.ID)
				return nil
			}))
		}
		return err
	})
}

// PurgeIndexes takes the text of notes that have changed or gone out of the index of every work tree.
func (s *Store) PurgeIndexes(ctx context.Context) error {
	return errors.Join(index.Purge(s.indexOptions(ctx, index.Verify)), s.State.DropOtherIndexes(), s.State.DropMergedNotes())
}

// Forget removes notes that only copies or abandoned commits hold.
func (e *Env) Forget(notes []*vault.Note) error {
	return errors.Join(e.State.Removed().Add(notes...), e.wipeCopies(notes))
}

func (e *Env) wipeCopies(notes []*vault.Note) error {
	return errors.Join(e.State.Copies(e.Vault).Wipe(notes), e.State.Discarded(e.Vault).Wipe(notes))
}
