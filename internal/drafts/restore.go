package drafts

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/state"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A lostNote is a copy whose note is nowhere else.
type lostNote struct {
	*vault.Note
	from   state.Copies
	stored []byte
}

// Lost returns the uncommitted and inbox notes that have vanished from this
// work tree or with a removed one, and that no commit, stash or trash holds.
// With ids, it returns those alone. The vault itself may be gone.
func Lost(ctx context.Context, e *memory.Env, ids ...string) ([]*memory.Result, error) {
	lost, err := findLost(ctx, e)
	if err != nil {
		return nil, err
	}
	if len(lost) == 0 && e.NoVault != nil {
		return nil, e.NoVault
	}
	if len(ids) > 0 {
		if lost, err = pick(lost, ids); err != nil {
			return nil, err
		}
	}
	notes := make([]*vault.Note, len(lost))
	for i, l := range lost {
		notes[i] = l.Note
	}
	return e.Disclose(notes...), nil
}

func findLost(ctx context.Context, e *memory.Env) ([]lostNote, error) {
	lost := vanished(e)
	if len(lost) == 0 {
		return nil, nil
	}
	reachable, err := e.Repo.ReachableBlobs(ctx, e.TrackedDir())
	if err != nil {
		return nil, err
	}
	tip, _ := e.Repo.Resolve(ctx, "HEAD")
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		inGit := slices.ContainsFunc(repo.BlobHashes(l.stored, tip), func(hash string) bool { return reachable[hash] })
		return len(l.stored) == 0 || reachable[l.Path] || inGit
	})
	skip, err := accountedFor(ctx, e, lost)
	if err != nil {
		return nil, err
	}
	// A note may have been renamed by hand, and may have left a copy under each name.
	slices.SortStableFunc(lost, func(a, b lostNote) int {
		_, aChanged := fsutil.SigOf(a.from.Path(a.Name))
		_, bChanged := fsutil.SigOf(b.from.Path(b.Name))
		return bChanged.Compare(aChanged)
	})
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		skipped := skip[l.ID]
		skip[l.ID] = true
		return skipped
	})
	slices.SortStableFunc(lost, func(a, b lostNote) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	return lost, nil
}

// vanished returns the copies whose files are gone. Another work tree's losses
// are its own, for as long as it is there.
func vanished(e *memory.Env) []lostNote {
	if e.TrackedDir() == "" {
		return nil
	}
	var lost []lostNote
	own := e.State.Copies(e.Vault)
	for _, copies := range append(own.Orphans(), own) {
		for _, name := range copies.List(true) {
			if copies.Vault.Exists(name) {
				continue
			}
			stored := copies.Read(name)
			n := e.Vault.Open(name, stored)
			n.Path, n.Body = e.PathOf(name), ""
			lost = append(lost, lostNote{n, copies, stored})
		}
	}
	return lost
}

// accountedFor returns the ids of notes that were removed on purpose, are in
// Obsidian's trash, or are in the vault under another name.
func accountedFor(ctx context.Context, e *memory.Env, lost []lostNote) (map[string]bool, error) {
	ids := e.State.Removed().IDs()
	for _, dir := range []string{e.Vault.Dir, e.Root} {
		trash := &vault.Vault{Dir: filepath.Join(dir, ".trash"), Cipher: e.Vault.Cipher}
		_ = fs.WalkDir(os.DirFS(trash.Dir), ".", func(name string, _ fs.DirEntry, _ error) error {
			if n, err := trash.Read(name); err == nil {
				ids[n.ID] = true
			}
			return nil
		})
	}
	if !fsutil.Exists(e.Vault.Dir) {
		return ids, nil
	}
	return ids, e.Read(ctx, index.Stat, func(v *memory.View) error {
		for _, l := range lost {
			ids[l.ID] = ids[l.ID] || len(v.Notes().Having(index.FieldID, l.ID)) > 0
		}
		return nil
	})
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

// Restore puts notes that Lost returned back in the vault.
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
			if l.from.Vault != s.Vault { // this work tree has a copy of its own now
				err = errors.Join(err, l.from.Drop(l.Name))
			}
		}
		return err
	})
}

// Forget deletes the copies of notes that Lost returned, for good.
func Forget(e *memory.Env, lost []*memory.Result) error {
	notes := memory.NotesOf(lost)
	return errors.Join(e.State.Removed().Add(notes...), e.State.Copies(e.Vault).Wipe(notes))
}
