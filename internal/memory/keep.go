package memory

import (
	"context"
	"fmt"
	"path"

	"memvault/vault"
)

// Keep moves notes out of the inbox, to where git sees them, and corrects the
// links to and from them.
func (s *Store) Keep(ctx context.Context, ids ...string) ([]*Result, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	var kept []string
	err := s.Update(ctx, func(tx *Tx) error {
		found, err := tx.Find(ids...)
		if err != nil {
			return err
		}
		moves := map[string]string{}
		var linking []string
		for _, r := range found {
			name, err := tx.trackedName(r.Note)
			if err != nil {
				return err
			}
			moves[r.Name] = name
			kept = append(kept, name)
			linking = append(linking, r.Backlinks...)
		}
		others, err := tx.Find(linking...)
		if err != nil {
			return err
		}
		return tx.Move(NotesOf(append(found, others...)), moves)
	})
	if err != nil {
		return nil, err
	}
	return s.written(ctx, kept...)
}

// trackedName returns the name that an inbox note gets when it is kept. It first
// encrypts one that is to be.
func (tx *Tx) trackedName(n *vault.Note) (string, error) {
	if !n.InInbox() {
		return "", fmt.Errorf("%s is not in the inbox: it is %s", n.ID, n.Path)
	}
	if tx.env.Config.Encrypt && !n.Encrypted {
		if _, err := tx.encrypt([]*vault.Note{n}); err != nil {
			return "", err
		}
	}
	if n.Encrypted {
		return tx.UnusedName(vault.FileName(n, false)), nil
	}
	return tx.UnusedName(path.Join(vault.Folder(n), path.Base(n.Name))), nil
}
