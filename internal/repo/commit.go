package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Selection is the changes under one folder, but for some files.
type Selection struct {
	Dir    string
	Except []string
}

// to returns the call of git that acts on the selection. Naming each file
// instead would take git time that grows with the square of their number.
func (s Selection) to(args ...string) call {
	specs := []string{literal(s.Dir)}
	for _, path := range s.Except {
		specs = append(specs, ":(exclude,literal)"+path)
	}
	return call{args: append(args, "--pathspec-from-file=-", "--pathspec-file-nul"), stdin: strings.NewReader(strings.Join(specs, "\x00")), online: true}
}

// Commit commits the selection alone and returns the commit's hash. git does
// it, so hooks and signing apply, and whatever else is staged stays staged. If
// it fails, nothing new is left in the index.
func (r *Repo) Commit(ctx context.Context, s Selection, message string) (string, error) {
	if operation := r.Operation(ctx); operation != "" {
		return "", errors.New("a " + operation + " is under way; finish or abort it, then try again")
	}
	pending, err := r.Status(ctx, s.Dir)
	if err != nil {
		return "", err
	}
	// git commits by path only the files that its index knows.
	if _, err := r.run(ctx, s.to("add", "--intent-to-add", "--ignore-removal", "--sparse")); err != nil {
		return "", err
	}
	commit := s.to("commit", "--quiet", "--only", "--message="+message)
	if said, err := r.run(ctx, commit); err != nil {
		var unknown strings.Builder
		for _, p := range pending {
			if p.Untracked {
				unknown.WriteString(p.Path + "\x00")
			}
		}
		_, undo := r.run(context.WithoutCancel(ctx), call{args: []string{"update-index", "--force-remove", "-z", "--stdin"}, stdin: strings.NewReader(unknown.String())})
		if failed := (*GitError)(nil); errors.As(err, &failed) && failed.Stderr == "" {
			failed.Stderr = strings.TrimSpace(said)
		}
		return "", errors.Join(err, undo)
	}
	return r.Resolve(ctx, "HEAD")
}

// A Committing is a commit that git is making, as its pre-commit hook sees it.
type Committing struct {
	repo *Repo
	env  []string
}

// Committing returns the commit whose pre-commit hook is running, or nil if
// files must not be added to it.
func (r *Repo) Committing(ctx context.Context) *Committing {
	c := &Committing{repo: r}
	if index := os.Getenv("GIT_INDEX_FILE"); index != "" {
		if !filepath.IsAbs(index) {
			index = filepath.Join(r.Root, index)
		}
		// `git commit -a` works on the lock that becomes the index. `git commit
		// -- path` works on a copy, and the real index would never learn of an addition.
		if strings.TrimSuffix(physical(index), ".lock") != filepath.Join(r.GitDir, "index") {
			return nil
		}
		c.env = []string{"GIT_INDEX_FILE=" + index}
	}
	// Aborting one of these deletes every file that was added during it.
	if r.Operation(ctx) != "" {
		return nil
	}
	// With nothing staged, git is about to refuse the commit, as it should.
	if _, err := r.run(ctx, call{args: []string{"diff", "--cached", "--quiet", "--no-ext-diff", "--no-textconv", "--no-renames"}, env: c.env}); err == nil {
		return nil
	}
	return c
}

// Add stages the selection as part of the commit.
func (c *Committing) Add(ctx context.Context, s Selection) error {
	add := s.to("add", "--all", "--sparse")
	add.env = c.env
	_, err := c.repo.run(ctx, add)
	return err
}

// Operation names the merge, rebase, cherry-pick or revert that is under way.
func (r *Repo) Operation(ctx context.Context) string {
	for _, sign := range [][2]string{{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"sequencer", "cherry-pick or revert"}} {
		if Stamp(filepath.Join(r.GitDir, sign[0])) != "" {
			return sign[1]
		}
	}
	// These two are refs, so under reftable they are not files.
	if heads, err := r.resolve(ctx, "CHERRY_PICK_HEAD", "REVERT_HEAD"); err == nil && heads[0]+heads[1] != "" {
		return "cherry-pick or revert"
	}
	return ""
}

// OwnsDraft reports whether something written on a branch at a given time, and
// not committed, belongs to the branch that is checked out. It does if that
// branch is no more, or is the default one and this one was cut afterwards.
func (r *Repo) OwnsDraft(branch string, written time.Time, defaultBranch string) bool {
	current := r.Branch()
	if branch == "" || branch == current || !r.hasBranch(branch) {
		return true
	}
	remoteHead := strings.TrimPrefix(readLine(r.CommonDir, "refs/remotes/origin/HEAD"), "ref: refs/remotes/origin/")
	if !slices.Contains([]string{defaultBranch, remoteHead, "main", "master"}, branch) {
		return false
	}
	// A reflog starts "old new name <email> seconds zone".
	first, _, _ := strings.Cut(readLine(r.CommonDir, "logs/refs/heads/"+current), "\n")
	_, after, _ := strings.Cut(first, "> ")
	seconds, _, _ := strings.Cut(after, " ")
	cut, err := strconv.ParseInt(seconds, 10, 64)
	return err != nil || cut >= written.Unix()
}

func (r *Repo) hasBranch(name string) bool {
	ref := "refs/heads/" + name
	if Stamp(filepath.Join(r.CommonDir, "reftable")) != "" {
		commits, err := r.resolve(context.Background(), ref)
		return err != nil || commits[0] != ""
	}
	return Stamp(filepath.Join(r.CommonDir, ref)) != "" || strings.Contains(readLine(r.CommonDir, "packed-refs")+"\n", " "+ref+"\n")
}

// Held returns the hashes of the files under dir in every commit that a ref or
// a stash can reach, and the paths that they have there.
func (r *Repo) Held(ctx context.Context, dir string) (map[string]bool, error) {
	// Only the newest stash is a ref.
	stashes, _ := r.git(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	out, err := r.run(ctx, call{
		args:  []string{"log", "--all", "--stdin", "--full-history", "-m", "-z", "--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM"},
		paths: []string{dir},
		stdin: strings.NewReader(stashes),
	})
	held := map[string]bool{}
	for _, record := range fields(out) {
		if about := strings.Fields(record); strings.HasPrefix(record, ":") && len(about) == 5 {
			record = about[3]
		}
		held[record] = true
	}
	return held, err
}
