package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
)

// A Pathspec is the changes under one folder, but for some files.
type Pathspec struct {
	Dir    string
	Except []string
	// Only, if it is not empty, names the files that are meant.
	Only []string
}

// call returns the call of git that acts on the pathspec's files. Naming each file
// instead would take git time that grows with the square of their number.
func (s Pathspec) call(args ...string) call {
	specs := []string{literal(s.Dir)}
	if len(s.Only) > 0 {
		specs = nil
	}
	for _, path := range s.Only {
		specs = append(specs, literal(path))
	}
	for _, path := range s.Except {
		specs = append(specs, ":(exclude,literal)"+path)
	}
	return call{
		args:   append(args, "--pathspec-from-file=-", "--pathspec-file-nul"),
		stdin:  strings.NewReader(strings.Join(specs, "\x00")),
		online: true,
	}
}

// Commit commits the pathspec's files alone and returns the commit's hash. git does
// it, so hooks and signing apply, and whatever else is staged stays staged. If
// it fails, nothing new is left in the index.
func (w Worktree) Commit(ctx context.Context, s Pathspec, message string) (string, error) {
	if err := w.requireNoOperation(ctx); err != nil {
		return "", err
	}
	pending, err := w.Status(ctx, s.Dir)
	if err != nil {
		return "", err
	}
	// git commits by path only the files that its index knows.
	if _, err := w.repo.run(ctx, s.call("add", "--intent-to-add", "--ignore-removal", "--sparse")); err != nil {
		return "", err
	}
	if err := w.runCommit(ctx, s.call("commit", "--quiet", "--only", "--message="+message)); err != nil {
		var unknown strings.Builder
		for _, p := range pending {
			if p.Untracked {
				unknown.WriteString(p.Path + "\x00")
			}
		}
		_, undo := w.repo.run(context.WithoutCancel(ctx), call{
			args:  []string{"update-index", "--force-remove", "-z", "--stdin"},
			stdin: strings.NewReader(unknown.String()),
		})
		return "", errors.Join(err, undo)
	}
	return w.repo.Resolve(ctx, "HEAD")
}

// runCommit runs `git commit`, which gives some of its reasons on stdout.
func (w Worktree) runCommit(ctx context.Context, commit call) error {
	said, err := w.repo.run(ctx, commit)
	if failed, ok := errors.AsType[*GitError](err); ok && failed.Stderr == "" {
		failed.Stderr = strings.TrimSpace(said)
	}
	return err
}

// A PendingCommit is a commit that git is making, as its pre-commit hook sees it.
type PendingCommit struct {
	repo *Repo
	env  []string
}

// PendingCommit returns the commit whose pre-commit hook is running, or nil if
// files must not be added to it.
func (w Worktree) PendingCommit(ctx context.Context) *PendingCommit {
	c := &PendingCommit{repo: w.repo}
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		if !filepath.IsAbs(index) {
			index = filepath.Join(w.repo.Root, index)
		}
		// `git commit -a` works on the lock that becomes the index. `git commit
		// -- path` works on a copy, and the real index would never learn of an addition.
		if strings.TrimSuffix(realPath(index), ".lock") != filepath.Join(w.repo.GitDir, "index") {
			return nil
		}
		c.env = []string{"GIT_INDEX_FILE=" + index}
	}
	// Aborting one of these deletes every file that was added during it.
	if w.Operation(ctx) != "" {
		return nil
	}
	// With nothing staged, git is about to refuse the commit, as it should.
	staged := call{args: []string{"diff", "--cached", "--quiet", "--no-ext-diff", "--no-textconv", "--no-renames"}, env: c.env}
	if _, err := w.repo.run(ctx, staged); err == nil {
		return nil
	}
	return c
}

// Add stages the pathspec's files as part of the commit.
func (c *PendingCommit) Add(ctx context.Context, s Pathspec) error {
	add := s.call("add", "--all", "--sparse")
	add.env = c.env
	_, err := c.repo.run(ctx, add)
	return err
}

// Drop leaves files out of the commit, however they came to be staged.
func (c *PendingCommit) Drop(ctx context.Context, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	reset := Pathspec{Only: paths}.call("reset", "--quiet")
	reset.env = c.env
	_, err := c.repo.run(ctx, reset)
	return err
}

func (w Worktree) requireNoOperation(ctx context.Context) error {
	if operation := w.Operation(ctx); operation != "" {
		return errors.New("a " + operation + " is under way; finish or abort it, then try again")
	}
	return nil
}

// Operation names the merge, rebase, cherry-pick or revert that is under way.
func (w Worktree) Operation(ctx context.Context) string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"sequencer", "cherry-pick or revert"},
	} {
		if fsutil.Exists(filepath.Join(w.repo.GitDir, sign[0])) {
			return sign[1]
		}
	}
	// These two are refs, so under reftable they are not files.
	if heads, err := w.repo.resolve(ctx, "CHERRY_PICK_HEAD", "REVERT_HEAD"); err == nil && heads[0]+heads[1] != "" {
		return "cherry-pick or revert"
	}
	return ""
}
