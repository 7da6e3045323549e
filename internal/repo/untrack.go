package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// An Untracked is a folder that git has let go of, and what it takes to undo that.
type Untracked struct {
	dir string
	// commit is "" if only the index held the files.
	commit string
	// entries are those that the index had, as ls-files prints them.
	entries string
}

// Untrack takes the files under dir out of the index, and with a commit out of
// HEAD if they are there. They stay in the work tree, and whatever else is
// staged stays staged.
func (w Worktree) Untrack(ctx context.Context, dir, message string) (*Untracked, error) {
	if err := w.requireNoOperation(ctx); err != nil {
		return nil, err
	}
	entries, err := w.repo.run(ctx, call{args: []string{"ls-files", "--stage", "-z"}, paths: []string{dir}})
	if err != nil {
		return nil, err
	}
	u := &Untracked{dir: dir, entries: entries}
	if err := w.unstageAll(ctx, dir); err != nil {
		return nil, err
	}
	if u.commit, err = w.commitWithout(ctx, dir, message); err != nil {
		return nil, errors.Join(err, w.Retrack(context.WithoutCancel(ctx), u))
	}
	return u, nil
}

// Retrack takes back Untrack, if Uncommit can take back its commit.
func (w Worktree) Retrack(ctx context.Context, u *Untracked) error {
	if u.commit != "" {
		if _, err := w.Uncommit(ctx, u.commit); err != nil {
			return err
		}
	}
	if err := w.unstageAll(ctx, u.dir); err != nil {
		return err
	}
	_, err := w.repo.run(ctx, call{args: []string{"update-index", "-z", "--index-info"}, stdin: strings.NewReader(u.entries)})
	return err
}

// unstageAll removes the files under dir from the index alone.
func (w Worktree) unstageAll(ctx context.Context, dir string, env ...string) error {
	args := []string{"rm", "-r", "--cached", "--force", "--sparse", "--quiet", "--ignore-unmatch"}
	_, err := w.repo.run(ctx, call{args: args, paths: []string{dir}, env: env})
	return err
}

// commitWithout commits HEAD less dir, or returns "" if HEAD lacks it already. It
// needs an index of its own, since a commit by path would take the files from the work tree.
func (w Worktree) commitWithout(ctx context.Context, dir, message string) (string, error) {
	head := w.repo.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
	if head == "" || w.repo.line(ctx, "rev-parse", "--quiet", "--verify", head+":"+dir) == "" {
		return "", nil
	}
	temp, err := os.MkdirTemp("", "memvault-index")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(temp) }()
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(temp, "index")}
	if _, err := w.repo.run(ctx, call{args: []string{"read-tree", head}, env: env}); err != nil {
		return "", err
	}
	if err := w.unstageAll(ctx, dir, env...); err != nil {
		return "", err
	}
	if err := w.runCommit(ctx, call{args: []string{"commit", "--quiet", "--message=" + message}, env: env, online: true}); err != nil {
		return "", err
	}
	commit, err := w.repo.Resolve(ctx, "HEAD")
	if err == nil && w.repo.line(ctx, "rev-parse", commit+"^") != head {
		// On top of another commit, this one would revert it.
		return commit, errors.New("another commit was made meanwhile; try again")
	}
	return commit, err
}
