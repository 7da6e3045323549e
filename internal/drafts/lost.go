package drafts

import (
	"context"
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
	"memvault/vault"
)

// A lostNote is a note that only a copy or an abandoned commit holds.
type lostNote struct {
	*vault.Note
	stored []byte
	// from is nil for a commit.
	from *state.Copies
}

// Lost returns the notes that have vanished from this work tree or with a removed
// one, and that no branch, stash or trash holds. The vault itself may be gone.
func Lost(ctx context.Context, e *memory.Env) ([]*memory.Result, error) {
	lost, err := findLost(ctx, e)
	if err == nil && len(lost) == 0 {
		err = e.NoVault
	}
	return disclose(e, lost), err
}

func disclose(e *memory.Env, lost []lostNote) []*memory.Result {
	notes := make([]*vault.Note, len(lost))
	for i, l := range lost {
		notes[i] = l.Note
	}
	return e.Disclose(notes...)
}

func findLost(ctx context.Context, e *memory.Env) ([]lostNote, error) {
	if e.TrackedDir() == "" {
		return nil, nil
	}
	own := e.State.Copies(e.Vault)
	// Another work tree's losses are its own, for as long as it is there.
	lost := append(vanished(e, append(own.Orphans(), own)...), abandoned(ctx, e)...)
	if len(lost) == 0 {
		return nil, nil
	}
	reachable, err := e.Repo.Log().ReachableBlobs(ctx, e.TrackedDir())
	if err != nil {
		return nil, err
	}
	tip, _ := e.Repo.Resolve(ctx, "HEAD")
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		inGit := slices.ContainsFunc(repo.BlobHashes(l.stored, tip), func(hash string) bool { return reachable[hash] })
		return len(l.stored) == 0 || reachable[l.Path] || inGit
	})
	return unaccounted(ctx, e, lost)
}

func withDiscarded(ctx context.Context, e *memory.Env, lost []lostNote) ([]lostNote, error) {
	discarded := vanished(e, e.State.Discarded(e.Vault))
	if len(discarded) == 0 {
		return lost, nil
	}
	return unaccounted(ctx, e, append(lost, discarded...))
}

// unaccounted returns the first version of each note that has no other explanation.
func unaccounted(ctx context.Context, e *memory.Env, lost []lostNote) ([]lostNote, error) {
	skip, err := accountedFor(ctx, e, lost)
	if err != nil {
		return nil, err
	}
	lost = slices.DeleteFunc(lost, func(l lostNote) bool {
		skipped := skip[l.ID]
		skip[l.ID] = true
		return skipped
	})
	slices.SortStableFunc(lost, func(a, b lostNote) int { return strings.Compare(path.Base(a.Name), path.Base(b.Name)) })
	return lost, nil
}

// vanished returns the copies whose files are gone, newest first: a note may have
// been renamed by hand, and have left a copy under each name.
func vanished(e *memory.Env, all ...state.Copies) []lostNote {
	var lost []lostNote
	for _, copies := range all {
		for _, name := range copies.List(true) {
			if !copies.Vault.Exists(name) {
				lost = append(lost, newLostNote(e, name, copies.Read(name), &copies))
			}
		}
	}
	slices.SortStableFunc(lost, func(a, b lostNote) int {
		_, aChanged := fsutil.SigOf(a.from.Path(a.Name))
		_, bChanged := fsutil.SigOf(b.from.Path(b.Name))
		return bChanged.Compare(aChanged)
	})
	return lost
}

// abandoned returns the notes of commits that a reset, a rebase or a bisect left behind.
func abandoned(ctx context.Context, e *memory.Env) []lostNote {
	files, err := e.Repo.Log().Abandoned(ctx, e.TrackedDir())
	if err != nil {
		e.Log.Info("cannot look through git's reflogs", "error", err)
	}
	objects := e.Repo.Objects(ctx)
	defer objects.Close()
	var lost []lostNote
	for _, file := range files {
		name := vault.NoteName(e.TrackedDir(), file.Path)
		if name == "" || e.Vault.Exists(name) {
			continue
		}
		if stored, err := objects.Blob(file.Hash); err == nil {
			lost = append(lost, newLostNote(e, name, stored, nil))
		}
	}
	return lost
}

func newLostNote(e *memory.Env, name string, stored []byte, from *state.Copies) lostNote {
	n := e.Vault.Open(name, stored)
	n.Path, n.Body = e.PathOf(name), ""
	return lostNote{n, stored, from}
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
