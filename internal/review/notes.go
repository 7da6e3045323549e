package review

import (
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

// Notes reads those of a commit's files that are notes of the vault at
// vaultPath. parse runs on several goroutines, and returns nil to skip a note.
func Notes(objects *repo.Objects, vaultPath string, files []repo.Entry, parse func(name string, data []byte) *vault.Note) ([]*vault.Note, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(file repo.Entry) bool { return gitstate.NoteName(vaultPath, file.Path) == "" })
	notes := make([]*vault.Note, len(files))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	next := 0
	err := objects.EachBlob(files, func(file repo.Entry, data []byte) {
		slot := &notes[next]
		if next++; len(data) <= vault.MaxNoteSize {
			parsing.Go(func() error {
				if *slot = parse(gitstate.NoteName(vaultPath, file.Path), data); *slot != nil {
					(*slot).Path = file.Path
				}
				return nil
			})
		}
	})
	_ = parsing.Wait()
	return slices.DeleteFunc(notes, func(n *vault.Note) bool { return n == nil }), err
}

// addedWith returns the notes that a commit added, as they were then.
func addedWith(ctx context.Context, r *repo.Repo, objects *repo.Objects, vaultPath, commit string) ([]*vault.Note, error) {
	diffs, err := r.DiffOf(ctx, commit, vaultPath)
	if err != nil {
		return nil, err
	}
	return Notes(objects, vaultPath, Added(diffs), vault.Parse)
}

// Added returns the files that are new in diffs, and not merely moved.
func Added(diffs []repo.Diff) []repo.Entry {
	moved := map[string]bool{}
	for _, d := range diffs {
		moved[d.From.Hash] = true
	}
	var added []repo.Entry
	for _, d := range diffs {
		if d.From.Path == "" && !moved[d.To.Hash] {
			added = append(added, d.To)
		}
	}
	return added
}

func byID(notes []*vault.Note) map[string]*vault.Note {
	found := make(map[string]*vault.Note, len(notes))
	for _, n := range notes {
		found[n.ID] = n
	}
	return found
}

// keysOf returns every name by which a link or `supersedes` can mean n.
func keysOf(n *vault.Note) []string {
	return append(n.Keys(), vault.LinkKey(n.Title))
}

// byKey finds notes by any of their names. An id wins over another's title.
func byKey(notes []*vault.Note) map[string]*vault.Note {
	found := make(map[string]*vault.Note, 4*len(notes))
	for _, n := range notes {
		for _, key := range keysOf(n) {
			found[key] = n
		}
	}
	for _, n := range notes {
		found[strings.ToLower(n.ID)] = n
	}
	return found
}

// ancestors returns the known notes that n supersedes.
func ancestors(n *vault.Note, known map[string]*vault.Note) []*vault.Note {
	var found []*vault.Note
	for _, reference := range n.Supersedes {
		if a := known[vault.LinkKey(reference)]; a != nil && a.ID != n.ID && !slices.Contains(found, a) {
			found = append(found, a)
		}
	}
	return found
}
