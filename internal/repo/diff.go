package repo

import (
	"context"
	"strings"
)

// A Diff is what became of one file between two commits. From is zero for a
// file that was added, and To for one that was deleted.
type Diff struct {
	From, To Entry
}

// Diff returns the regular files that differ between two commits, under paths
// if any are given. For a first commit, from is "". Renames are not looked for.
func (r *Repo) Diff(ctx context.Context, from, to string, paths ...string) ([]Diff, error) {
	return r.diff(ctx, call{args: []string{"--no-renames"}, paths: paths}, from, to)
}

// DiffRenames is Diff of the whole tree, pairing each renamed file with its old
// name. That reads files, so online lets a partial clone fetch them.
func (r *Repo) DiffRenames(ctx context.Context, from, to string, online bool) ([]Diff, error) {
	diffs, err := r.diff(ctx, call{args: []string{"--find-renames"}, online: online}, from, to)
	if err != nil && !online {
		// A partial clone can still pair the files that were not edited.
		return r.diff(ctx, call{args: []string{"--find-renames=100%"}}, from, to)
	}
	return diffs, err
}

func (r *Repo) diff(ctx context.Context, c call, from, to string) ([]Diff, error) {
	c.args = append([]string{"diff-tree", "-r", "-z", "--raw", "--no-abbrev", "--no-commit-id"}, c.args...)
	if from == "" {
		from = "--root"
	}
	c.args = append(c.args, from, to)
	out, err := r.run(ctx, c)
	if err != nil {
		return nil, err
	}
	return readDiffs(out), nil
}

func readDiffs(out string) []Diff {
	var diffs []Diff
	for rest := fields(out); len(rest) >= 2; rest = rest[2:] {
		// ":oldmode newmode oldhash newhash status", then one path or two.
		about := strings.Fields(strings.TrimPrefix(rest[0], ":"))
		var d Diff
		if isRegular(about[0]) {
			d.From = Entry{Path: rest[1], Hash: about[2]}
		}
		if about[4][0] == 'R' {
			rest = rest[1:]
		}
		if isRegular(about[1]) {
			d.To = Entry{Path: rest[1], Hash: about[3]}
		}
		if d != (Diff{}) {
			diffs = append(diffs, d)
		}
	}
	return diffs
}

// Touched returns every path that a commit changes on the way from one commit
// to another, in either direction.
func (l Log) Touched(ctx context.Context, from, to string) (map[string]bool, error) {
	out, err := l.repo.git(ctx, "log", "-z", "--format=", "--name-only", "--no-renames", "-m", from+"..."+to, "--")
	touched := map[string]bool{}
	for _, path := range fields(out) {
		touched[path] = true
	}
	return touched, err
}

// A FileStatus is a file that differs from the last commit.
type FileStatus struct {
	Path string
	// New says that the last commit lacks the file, and Deleted that the work
	// tree does.
	New, Deleted bool
	// Untracked says that git's index lacks it too.
	Untracked bool
}

// Status returns the uncommitted changes, under paths if any are given.
func (w Worktree) Status(ctx context.Context, paths ...string) ([]FileStatus, error) {
	return w.status(ctx, call{paths: paths})
}

func (w Worktree) status(ctx context.Context, c call) ([]FileStatus, error) {
	c.args = []string{"status", "--porcelain=v1", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all"}
	out, err := w.repo.run(ctx, c)
	if err != nil {
		return nil, err
	}
	var pending []FileStatus
	for _, entry := range fields(out) {
		index, tree := entry[0], entry[1]
		pending = append(pending, FileStatus{
			Path:      entry[3:],
			New:       index == '?' || index == 'A' || tree == 'A',
			Deleted:   index == 'D' || tree == 'D',
			Untracked: index == '?',
		})
	}
	return pending, nil
}

// OutsideCheckout reports whether a sparse checkout leaves a tracked file out.
func (w Worktree) OutsideCheckout(ctx context.Context, path string) (bool, error) {
	out, err := w.repo.run(ctx, call{args: []string{"ls-files", "-z", "-t"}, paths: []string{path}})
	return strings.HasPrefix(out, "S "), err
}
