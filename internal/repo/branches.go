package repo

import (
	"context"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"memvault/internal/fsutil"
)

// A Branch is a local branch and its tip.
type Branch struct {
	Name, Commit string
}

// Unmerged returns the newest local branches, up to limit, that neither of the tips has merged.
func (l Log) Unmerged(ctx context.Context, tips Tips, limit int) ([]Branch, error) {
	args := []string{"for-each-ref", "--sort=-committerdate", "--count=" + strconv.Itoa(limit), "--format=%(objectname) %(refname)"}
	for _, tip := range []string{tips.Head, tips.Default} {
		if tip != "" {
			args = append(args, "--no-merged="+tip)
		}
	}
	out, err := l.repo.git(ctx, append(args, "refs/heads")...)
	var branches []Branch
	for line := range strings.Lines(out) {
		commit, name, _ := strings.Cut(strings.TrimSpace(line), " refs/heads/")
		branches = append(branches, Branch{Name: name, Commit: commit})
	}
	return branches, err
}

// BranchesSig changes whenever a local branch is made, moved or deleted. It does not start git.
func (r *Repo) BranchesSig() string {
	sig := []string{fsutil.SigText(filepath.Join(r.CommonDir, "packed-refs")), readLine(r.CommonDir, "reftable/tables.list")}
	_ = filepath.WalkDir(filepath.Join(r.CommonDir, "refs", "heads"), func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			sig = append(sig, file, fsutil.SigText(file))
		}
		return nil
	})
	return strings.Join(sig, "\n")
}
