package review

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"memvault/internal/repo"
	"memvault/vault"
)

// Blobs reads files by their hashes, as repo.Objects does.
type Blobs interface {
	EachBlob(files []repo.Entry, visit func(file repo.Entry, data []byte)) error
}

// Notes reads those of a commit's files that are notes of the vault at
// vaultPath. parse runs on several goroutines, and returns nil to skip a note.
func Notes(
	objects Blobs, vaultPath string, files []repo.Entry, parse func(name string, data []byte) *vault.Note,
) ([]*vault.Note, error) {
	files = slices.DeleteFunc(slices.Clone(files), func(file repo.Entry) bool { return vault.NoteName(vaultPath, file.Path) == "" })
	return parseAll(objects, files, func(path string, data []byte) *vault.Note { return parse(vault.NoteName(vaultPath, path), data) })
}

func parseAll(objects Blobs, files []repo.Entry, parse func(path string, data []byte) *vault.Note) ([]*vault.Note, error) {
	if len(files) == 0 {
		return nil, nil
	}
	notes := make([]*vault.Note, len(files))
	var parsing errgroup.Group
	parsing.SetLimit(runtime.GOMAXPROCS(0))
	next := 0
	err := objects.EachBlob(files, func(file repo.Entry, data []byte) {
		slot := &notes[next]
		next++
		if len(data) <= vault.MaxNoteSize {
			parsing.Go(func() error {
				*slot = parse(file.Path, data)
				if *slot != nil {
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
	diffs, err := r.Log().DiffOf(ctx, commit, vaultPath)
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
