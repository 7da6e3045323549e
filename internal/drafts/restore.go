package drafts

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"memvault/internal/memory"
	"memvault/internal/workspace"
	"memvault/vault"
)

// Restorable returns the lost or pruned notes with the given ids. Without ids it
// returns those that are lost or, if none is, those that were pruned.
func Restorable(ctx context.Context, e *memory.Env, ids ...string) ([]*memory.Result, error) {
	lost, err := findLost(ctx, e)
	if err == nil && (len(lost) == 0 || len(ids) > 0) {
		lost, err = withDiscarded(ctx, e, lost)
	}
	switch {
	case err != nil:
		return nil, err
	case len(lost) == 0 && e.NoVault != nil:
		return nil, e.NoVault
	case len(ids) > 0:
		lost, err = pick(lost, ids)
	}
	return disclose(e, lost), err
}

func pick(lost []lostNote, ids []string) ([]lostNote, error) {
	var picked []lostNote
	for _, id := range ids {
		matches := slices.DeleteFunc(slices.Clone(lost), func(l lostNote) bool {
			return l.ID != id && (len(id) < vault.MinPrefix || !strings.HasPrefix(l.ID, strings.ToLower(id)))
		})
		if len(matches) != 1 {
			return nil, fmt.Errorf("%q is not the id of one lost note; `memvault restore --dry-run` lists them", id)
		}
		if !slices.ContainsFunc(picked, func(l lostNote) bool { return l.ID == matches[0].ID }) {
			picked = append(picked, matches[0])
		}
	}
	return picked, nil
}

// Restore puts notes that Restorable returned back in the vault.
func Restore(ctx context.Context, e *memory.Env, notes []*memory.Result) error {
	// `git clean` may have taken the vault itself, and with it the settings.
	if !e.Vault.Exists(".gitignore") {
		where := workspace.Options{Dir: e.Dir, Vault: e.Vault.Dir}
		if _, _, err := workspace.Create(ctx, workspace.CreateOptions{Options: where, Restoring: true}); err != nil {
			return err
		}
	}
	s, err := memory.OpenIn(e.Workspace, e.Options)
	if err != nil {
		return err
	}
	wanted := map[string]bool{}
	for _, n := range notes {
		wanted[n.ID] = true
	}
	return s.Update(ctx, func(tx *memory.Tx) error {
		lost, err := findLost(ctx, s.Env)
		if err == nil {
			lost, err = withDiscarded(ctx, s.Env, lost)
		}
		if err != nil {
			return err
		}
		lost = slices.DeleteFunc(lost, func(l lostNote) bool { return !wanted[l.ID] })
		files := make([]vault.File, len(lost))
		for i, l := range lost {
			files[i] = vault.File{Name: tx.UnusedName(l.Name), Data: l.stored}
		}
		if err := tx.PutStored(files...); err != nil {
			return err
		}
		for _, l := range lost {
			if l.from != nil && *l.from != s.State.Copies(s.Vault) { // this work tree has a copy of its own now
				err = errors.Join(err, l.from.Drop(l.Name))
			}
		}
		return err
	})
}
