package repo

import (
	"context"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
)

// DiffWorking is DiffRenames from a commit to the work tree's tracked files. A
// file that differs from the index, or may, has no hash.
func (w Worktree) DiffWorking(ctx context.Context, commit string, online bool) ([]Diff, error) {
	args := []string{"diff-index", "-z", "--raw", "--no-abbrev", "--find-renames", commit, "--"}
	out, err := w.repo.run(ctx, call{args: args, online: online})
	if err != nil {
		return nil, err
	}
	diffs := readDiffs(out)
	// In looking for renames git hashes unstaged files, and stores none of them.
	unstaged := map[string]bool{}
	if slices.ContainsFunc(diffs, func(d Diff) bool { return d.From.Path != "" && d.From.Path != d.To.Path }) {
		out, err = w.repo.git(ctx, "diff-files", "-z", "--name-only", "--no-renames", "--ignore-submodules=all")
		for _, path := range fields(out) {
			unstaged[path] = true
		}
	}
	for i, d := range diffs {
		if unstaged[d.To.Path] || strings.Trim(d.To.Hash, "0") == "" {
			diffs[i].To.Hash = ""
		}
	}
	return diffs, err
}

// Merging returns the commits of a merge that is not committed yet, but for HEAD.
// The work tree has their lines too. It does not start git.
func (w Worktree) Merging() []string {
	return slices.DeleteFunc(strings.Fields(readLine(w.repo.GitDir, "MERGE_HEAD")), func(hash string) bool {
		_, err := hex.DecodeString(hash)
		return err != nil
	})
}

// Untracked returns the files that git neither tracks nor ignores.
func (w Worktree) Untracked(ctx context.Context) ([]string, error) {
	out, err := w.repo.git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return fields(out), err
}

// HashFile returns the BlobHashes and the size of a regular file in the work
// tree. One that is too large to read gets a hash that matches no blob.
func (w Worktree) HashFile(path, like string) (hashes []string, size int, err error) {
	const largest = 16 << 20
	info, err := os.Lstat(w.repo.Abs(path))
	switch {
	case err != nil:
		return nil, 0, err
	case !info.Mode().IsRegular():
		return nil, 0, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	case info.Size() > largest:
		return BlobHashes(fmt.Append(nil, path, info.ModTime()), like), int(info.Size()), nil
	}
	data, err := os.ReadFile(w.repo.Abs(path))
	return BlobHashes(data, like), len(data), err
}

// Sizes returns the size of each blob, by its hash. A partial clone may fetch them.
func (r *Repo) Sizes(ctx context.Context, hashes []string) (map[string]int, error) {
	sizes := make(map[string]int, len(hashes))
	if len(hashes) == 0 {
		return sizes, nil
	}
	out, err := r.run(ctx, call{
		args:   []string{"cat-file", "--buffer", "--batch-check=%(objectname) %(objectsize)"},
		stdin:  strings.NewReader(strings.Join(hashes, "\n") + "\n"),
		online: true,
	})
	for line := range strings.Lines(out) {
		hash, size, _ := strings.Cut(strings.TrimSpace(line), " ")
		sizes[hash], _ = strconv.Atoi(size)
	}
	return sizes, err
}
