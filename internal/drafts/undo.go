package drafts

import (
	"context"
	"fmt"

	"memvault/internal/memory"
	"memvault/vault"
)

// Uncommit takes back a commit that Commit made, so that its notes are drafts again.
func Uncommit(ctx context.Context, s *memory.Store, commit string) error {
	paths, err := s.Repo.Worktree().Uncommit(ctx, commit)
	saveCopiesAt(s, paths)
	return err
}

// saveCopiesAt keeps copies of the notes among files that git no longer holds.
func saveCopiesAt(s *memory.Store, paths []string) {
	for _, path := range paths {
		if name := vault.NoteName(s.TrackedDir(), path); name != "" && s.Vault.Exists(name) {
			s.SaveCopies(name)
		}
	}
}

// Undelete brings back committed notes that the work tree lacks, by their names in the vault.
func Undelete(ctx context.Context, s *memory.Store, names []string) error {
	if _, err := s.RequireTracked(); err != nil {
		return err
	}
	head, err := s.Repo.Resolve(ctx, "HEAD")
	if err != nil {
		return err
	}
	objects := s.Repo.Objects(ctx).Online()
	defer objects.Close()
	return s.Update(ctx, func(tx *memory.Tx) error {
		var files []vault.File
		var ids []string
		for _, name := range names {
			if s.Vault.Exists(name) {
				return &memory.ChangedError{Path: s.PathOf(name)}
			}
			stored, err := objects.File(head, s.PathOf(name))
			if err != nil {
				return fmt.Errorf("%s: %w", s.PathOf(name), err)
			}
			files = append(files, vault.File{Name: name, Data: stored})
			ids = append(ids, s.Vault.Open(name, stored).ID)
		}
		if err := tx.PutStored(files...); err != nil {
			return err
		}
		return s.State.Removed().Remove(ids...)
	})
}
