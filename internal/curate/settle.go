package curate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/vault"
)

// Prefer makes one note hold in the place of others, even of those that
// supersede it now, as in a cycle.
func Prefer(ctx context.Context, s *memory.Store, holder string, others []string) error {
	return s.Update(ctx, func(tx *memory.Tx) error {
		found, err := tx.Find(slices.Concat([]string{holder}, others)...)
		if err != nil {
			return err
		}
		preferred, replaced := found[0].Note, memory.NotesOf(found[1:])
		for i, old := range replaced {
			if replaced[i], err = stopSuperseding(s, tx, old, preferred); err != nil {
				return err
			}
		}
		return tx.Rewrite(preferred, func(n *vault.Note) error {
			if n.Retired() || n.Proposed() {
				n.Status = "accepted"
			}
			return tx.Supersede(n, replaced...)
		})
	})
}

// stopSuperseding returns n as it is once it no longer supersedes the other note.
func stopSuperseding(s *memory.Store, tx *memory.Tx, n, other *vault.Note) (*vault.Note, error) {
	if !slices.ContainsFunc(n.Supersedes, other.IsCalled) {
		return n, nil
	}
	err := tx.Rewrite(n, func(edited *vault.Note) error {
		edited.Supersedes = slices.DeleteFunc(edited.Supersedes, other.IsCalled)
		edited.Body = strings.Replace(edited.Body, s.Labels().Replaces+" "+vault.Link(n, other)+".", "", 1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	now, err := s.Vault.Read(n.Name)
	if err == nil && slices.ContainsFunc(now.Supersedes, other.IsCalled) {
		err = fmt.Errorf("the text of %s says that it supersedes %s; change that first", n.Path, other.ID)
	}
	return now, err
}

// Reconcile records that the notes all hold. Of each two, the later in the list says so.
func Reconcile(ctx context.Context, s *memory.Store, ids []string) error {
	return s.Update(ctx, func(tx *memory.Tx) error {
		found, err := tx.Find(ids...)
		if err != nil {
			return err
		}
		notes := memory.NotesOf(found)
		for i := 1; i < len(notes); i++ {
			if err := tx.Rewrite(notes[i], func(n *vault.Note) error { return tx.HoldWith(n, notes[:i]...) }); err != nil {
				return err
			}
		}
		return nil
	})
}

// Retire takes notes out of force: a plan is done, and any other deprecated.
func Retire(ctx context.Context, s *memory.Store, ids []string) error {
	return s.Update(ctx, func(tx *memory.Tx) error {
		found, err := tx.Find(ids...)
		if err != nil {
			return err
		}
		for _, r := range found {
			err := tx.Rewrite(r.Note, func(n *vault.Note) error {
				n.Status = "deprecated"
				if n.Type == vault.Plan {
					n.Status = "done"
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
}
