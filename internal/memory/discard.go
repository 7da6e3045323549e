package memory

import (
	"context"
	"fmt"

	"memvault/vault"
)

// Discard deletes notes that are of no more use. Unlike Remove, it can be undone:
// it keeps a copy, for a while, of each one that git does not hold as it is.
func (s *Store) Discard(ctx context.Context, ids ...string) error {
	return s.Update(ctx, func(tx *Tx) error {
		found, err := tx.findHeaders(ids...)
		if err != nil {
			return err
		}
		var uncommitted []string
		for _, r := range found {
			if !r.IsCommitted() {
				uncommitted = append(uncommitted, r.Name)
			}
		}
		if err := s.State.Discarded(s.Vault).Save(uncommitted...); err != nil {
			return fmt.Errorf("nothing was removed, since no copy can be kept: %w", err)
		}
		if err := s.State.Written().Add(NotesOf(found)...); err != nil {
			return err
		}
		for _, r := range found {
			if err := tx.Delete(r.Name); err != nil {
				return err
			}
		}
		return nil
	})
}

// IsCommitted reports whether a commit holds the note as it is.
func (r *Result) IsCommitted() bool {
	return r.Trust == vault.TrustMerged || r.Trust == vault.TrustBranch
}
