package review

import (
	"context"
	"fmt"
	"slices"

	"memvault/internal/gitstate"
	"memvault/internal/repo"
)

// files reads a change's files by their hashes, from git or from the work tree.
type files struct {
	repo    *repo.Repo
	objects *repo.Objects
	working map[string]workingFile
}

type workingFile struct {
	path string
	size int
}

func (f *files) Blob(hash string) ([]byte, error) {
	if file, ok := f.working[hash]; ok {
		return gitstate.ReadCode(f.repo.Root, file.path)
	}
	return f.objects.Blob(hash)
}

func (f *files) EachBlob(entries []repo.Entry, visit func(repo.Entry, []byte)) error {
	if len(f.working) == 0 {
		return f.objects.EachBlob(entries, visit)
	}
	for _, entry := range entries {
		data, err := f.Blob(entry.Hash)
		if err != nil {
			return err
		}
		visit(entry, data)
	}
	return nil
}

func (f *files) sizes(ctx context.Context, hashes []string) (map[string]int, error) {
	stored := slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return hash == "" || f.working[hash].path != "" })
	sizes, err := f.repo.Sizes(ctx, stored)
	for hash, file := range f.working {
		sizes[hash] = file.size
	}
	return sizes, err
}

// workingDiffs returns how the work tree differs from the base, untracked files included.
func (c *change) workingDiffs(ctx context.Context) ([]repo.Diff, error) {
	diffs, untracked, err := gitstate.WorkingDiffs(ctx, c.repo, c.objects, c.base)
	if err != nil {
		return nil, err
	}
	if untracked > gitstate.MaxUntracked {
		c.limits = append(c.limits, fmt.Sprintf("Only %d of %d untracked files were read.", gitstate.MaxUntracked, untracked))
	}
	for i := range diffs {
		d := &diffs[i]
		if d.To.Path == "" || d.To.Hash != "" {
			continue
		}
		hashes, size, err := c.repo.Worktree().HashFile(d.To.Path, c.base)
		if err != nil { // a link, a nested repository, or a file that has just gone
			d.To = repo.Entry{}
			continue
		}
		if slices.Contains(hashes, d.From.Hash) {
			d.To.Hash = d.From.Hash
		} else {
			d.To.Hash = hashes[0]
			c.files.working[d.To.Hash] = workingFile{d.To.Path, size}
		}
	}
	return slices.DeleteFunc(diffs, func(d repo.Diff) bool { return d.From == d.To }), nil
}
