package repo

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"memvault/internal/fsutil"
)

// DraftOwner returns a function that reports whether something uncommitted,
// written on a branch at a given time, belongs to the branch that is checked
// out. It also does if that branch is no more, or is the default one and this
// was cut afterwards, since people start work first and branch when they commit.
func (r *Repo) DraftOwner(defaultBranch string) func(branch string, written time.Time) bool {
	current, exists := sync.OnceValue(r.Branch), map[string]bool{}
	return func(branch string, written time.Time) bool {
		if branch == "" || branch == current() {
			return true
		}
		if _, known := exists[branch]; !known {
			exists[branch] = r.hasBranch(branch)
		}
		return !exists[branch] || r.IsDefaultBranch(branch, defaultBranch) && !r.Reflog().cutBefore(current(), written)
	}
}

// IsDefaultBranch reports whether a name may be that of the default branch, for
// which a setting may give one.
func (r *Repo) IsDefaultBranch(name, setting string) bool {
	remoteHead := strings.TrimPrefix(readLine(r.CommonDir, "refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/")
	return slices.Contains([]string{setting, remoteHead, "main", "master"}, name)
}

// cutBefore reports whether the branch's reflog starts before the given time.
func (l Reflog) cutBefore(branch string, when time.Time) bool {
	// Each line is "old new name <email> seconds zone".
	_, after, _ := strings.Cut(readLine(l.repo.CommonDir, "logs/refs/heads/"+branch), "> ")
	seconds, _, _ := strings.Cut(after, " ")
	cut, err := strconv.ParseInt(seconds, 10, 64)
	return err == nil && cut < when.Unix()
}

func (r *Repo) hasBranch(name string) bool {
	ref := "refs/heads/" + name
	if fsutil.Exists(filepath.Join(r.CommonDir, "reftable")) {
		commits, err := r.resolve(context.Background(), ref)
		return err != nil || commits[0] != ""
	}
	return fsutil.Exists(filepath.Join(r.CommonDir, ref)) || strings.Contains(readLine(r.CommonDir, "packed-refs")+"\n", " "+ref+"\n")
}

// ReachableBlobs returns the hashes of the files under dir in every commit that a ref or
// a stash can reach, and the paths that they have there.
func (l Log) ReachableBlobs(ctx context.Context, dir string) (map[string]bool, error) {
	// Only the newest stash is a ref.
	stashes, _ := l.repo.git(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	out, err := l.repo.run(ctx, call{
		args:  versionsLog("--stdin"),
		paths: []string{dir},
		stdin: strings.NewReader(stashes),
	})
	held := map[string]bool{}
	for _, record := range fields(out) {
		if hash, found := newHash(record); found {
			record = hash
		}
		held[record] = true
	}
	return held, err
}
