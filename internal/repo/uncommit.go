package repo

import (
	"context"
	"errors"
	"strings"
)

// Uncommit takes back the last commit, which must be the one named and be on no
// other branch. It leaves the work tree alone, and returns the paths that the
// commit changed, which are then neither committed nor staged.
func (w Worktree) Uncommit(ctx context.Context, commit string) ([]string, error) {
	if err := w.requireNoOperation(ctx); err != nil {
		return nil, err
	}
	if head, err := w.repo.Resolve(ctx, "HEAD"); err != nil || head != commit {
		return nil, errors.New("that is no longer the last commit")
	}
	holders, err := w.repo.run(ctx, call{args: []string{"for-each-ref", "--format=%(refname)", "--contains", commit}})
	if err != nil {
		return nil, err
	}
	for ref := range strings.FieldsSeq(holders) {
		if ref != "refs/heads/"+w.repo.Branch() {
			return nil, errors.New(ref + " has that commit too, so it stays")
		}
	}
	changed, err := w.repo.run(ctx, call{args: []string{"diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit}})
	if err != nil {
		return nil, err
	}
	// Naming the old value makes git refuse if HEAD has moved since.
	move := []string{"update-ref", "-m", "memvault: undo a commit", "-d", "HEAD", commit}
	parents, err := w.repo.run(ctx, call{args: []string{"rev-parse", commit + "^@"}})
	if err != nil {
		return nil, err
	}
	if parent := strings.TrimSpace(parents); parent != "" {
		move = []string{"update-ref", "-m", "memvault: undo a commit", "HEAD", parent, commit}
	}
	if _, err := w.repo.run(ctx, call{args: move}); err != nil {
		return nil, err
	}
	paths := strings.FieldsFunc(changed, func(c rune) bool { return c == 0 })
	if len(paths) > 0 {
		_, err = w.repo.run(ctx, Pathspec{Only: paths}.call("reset", "--quiet"))
	}
	return paths, err
}
