package repo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
)

// Resolve returns the full hash of the commit that rev names.
func (r *Repo) Resolve(ctx context.Context, rev string) (string, error) {
	commits, err := r.resolve(ctx, rev, "refs/remotes/origin/"+rev, "HEAD")
	switch {
	case err != nil:
		return "", err
	case commits[0] != "":
		return commits[0], nil
	case commits[1] != "": // a branch that was fetched but never checked out
		return commits[1], nil
	case commits[2] == "":
		return "", fmt.Errorf("unknown revision %q: this branch has no commits yet", rev)
	case r.Shallow():
		return "", fmt.Errorf("unknown revision %q: %w", rev, errShallow)
	}
	return "", fmt.Errorf("unknown revision %q: name a commit, branch or tag, or run `git fetch`", rev)
}

var errShallow = errors.New("this clone is shallow; run `git fetch --unshallow`, or check out with fetch-depth: 0")

// resolve returns the commit that each revision names, or "" where it names none.
func (r *Repo) resolve(ctx context.Context, revs ...string) ([]string, error) {
	var names strings.Builder
	for _, rev := range revs {
		names.WriteString(strings.ReplaceAll(rev, "\n", " ") + "^{commit}\n")
	}
	out, err := r.run(ctx, call{args: []string{"cat-file", "--batch-check=%(objectname)"}, stdin: strings.NewReader(names.String())})
	if err != nil {
		return nil, err
	}
	commits := make([]string, len(revs))
	for i, answer := range strings.SplitN(out, "\n", len(revs)) {
		answer = strings.TrimSpace(answer)
		if !strings.HasSuffix(answer, " missing") && !strings.HasSuffix(answer, " ambiguous") {
			commits[i] = answer
		}
	}
	return commits, nil
}

// ErrUnrelated says that two commits have no ancestor in common in this clone.
var ErrUnrelated = errors.New("the two revisions have no commit in common")

// MergeBase returns the commit at which the histories of two commits part.
// With others, b stands for its merge with them.
func (r *Repo) MergeBase(ctx context.Context, a, b string, others ...string) (string, error) {
	if a == b {
		return a, nil
	}
	out, err := r.git(ctx, append([]string{"merge-base", a, b}, others...)...)
	if failed, ok := errors.AsType[*GitError](err); ok && failed.ExitCode == 1 {
		if r.Shallow() {
			return "", fmt.Errorf("%w: %w", ErrUnrelated, errShallow)
		}
		return "", ErrUnrelated
	}
	return strings.TrimSpace(out), err
}

// Shallow reports whether the clone lacks the start of its history.
func (r *Repo) Shallow() bool {
	return r.ShallowSig() != ""
}

// ShallowSig changes whenever a shallow clone is deepened.
func (r *Repo) ShallowSig() string {
	return fsutil.SigText(filepath.Join(r.CommonDir, "shallow"))
}

// IsShallow reports whether the clone lacks the start of its history.
func (r *Repo) IsShallow() bool {
	return fsutil.Exists(filepath.Join(r.CommonDir, "shallow"))
}

// Partial reports whether the clone fetches some objects only when they are needed.
func (r *Repo) Partial() bool {
	packs, _ := os.ReadDir(filepath.Join(r.CommonDir, "objects", "pack"))
	return slices.ContainsFunc(packs, func(pack fs.DirEntry) bool { return strings.HasSuffix(pack.Name(), ".promisor") })
}

// PacksSig changes whenever a shallow or partial clone fetches what it lacked.
func (r *Repo) PacksSig() string {
	return r.ShallowSig() + fsutil.SigText(filepath.Join(r.CommonDir, "objects", "pack"))
}

// IndexSig changes whenever anything is staged.
func (r *Repo) IndexSig() string {
	return fsutil.SigText(filepath.Join(r.GitDir, "index"))
}

// Tips are the commits that trust is judged by. Each is "" if there is none.
type Tips struct {
	Head string
	// Default is the tip of the branch that pull requests are merged into.
	Default string
	// DefaultName is that branch's name, without its remote.
	DefaultName string
}

// Tips asks git for the tips. The default branch is the one named, if any,
// else the remote's HEAD, else main or master.
func (r *Repo) Tips(ctx context.Context, defaultBranch string) (Tips, error) {
	refs := r.defaultRefs(defaultBranch)
	if refs[0] == originHead && r.originHeadIsWork(ctx) {
		refs = slices.Concat(refs[1:3], refs) // origin's main and master
	}
	commits, err := r.resolve(ctx, append([]string{"HEAD"}, refs...)...)
	if err != nil {
		return Tips{}, err
	}
	tips := Tips{Head: commits[0]}
	if i := slices.IndexFunc(commits[1:], func(commit string) bool { return commit != "" }); i >= 0 {
		tips.Default, tips.DefaultName = commits[1+i], r.branchOf(ctx, refs[i])
	}
	return tips, nil
}

const originHead = "refs/remotes/origin/HEAD"

// originHeadIsWork reports whether origin is a checkout on this machine whose own default
// branch is main or master. Its HEAD is then only what somebody was working on.
func (r *Repo) originHeadIsWork(ctx context.Context) bool {
	isUsual := func(name string) bool { return name == "" || name == "main" || name == "master" }
	hasHead := readLine(r.CommonDir, originHead) != "" || fsutil.Exists(filepath.Join(r.CommonDir, "reftable"))
	if !hasHead || isUsual(r.branchOf(ctx, originHead)) {
		return false
	}
	dir := strings.TrimPrefix(r.line(ctx, "config", "--get", "remote.origin.url"), "file://")
	if !filepath.IsAbs(dir) {
		return false
	}
	if filepath.Base(dir) == ".git" {
		dir = filepath.Dir(dir)
	}
	origin, err := Find(dir)
	return err == nil && origin.Root == realPath(dir) && isUsual(origin.branchOf(ctx, originHead))
}

// branchOf returns the name of the branch that a ref is, or is a remote's copy of.
func (r *Repo) branchOf(ctx context.Context, ref string) string {
	if strings.HasSuffix(ref, "/HEAD") {
		target, isFile := strings.CutPrefix(readLine(r.CommonDir, ref), "ref: ")
		if !isFile {
			target, _ = r.git(ctx, "symbolic-ref", "--quiet", ref)
		}
		ref = strings.TrimSpace(target)
	}
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, name, _ := strings.Cut(remote, "/")
		return name
	}
	return strings.TrimPrefix(ref, "refs/heads/")
}

// TipsSig changes whenever the answer of Tips may have. It is made of every
// file that git would read for that answer, and does not start git.
func (r *Repo) TipsSig(defaultBranch string) string {
	sig := []string{defaultBranch, fsutil.SigText(filepath.Join(r.CommonDir, "packed-refs"))}
	add := func(dir, ref string) {
		for range 5 { // git's own limit on a chain of symbolic refs
			value := readLine(dir, ref)
			sig = append(sig, ref, value)
			target, symbolic := strings.CutPrefix(value, "ref: ")
			if !symbolic || !fs.ValidPath(target) {
				return
			}
			dir, ref = r.CommonDir, target
		}
	}
	add(r.GitDir, "HEAD")
	add(r.GitDir, "reftable/tables.list")
	add(r.CommonDir, "reftable/tables.list")
	for _, ref := range r.defaultRefs(defaultBranch) {
		add(r.CommonDir, ref)
	}
	return strings.Join(sig, "\n")
}

// defaultRefs returns the refs that may be the default branch, likeliest first.
func (r *Repo) defaultRefs(named string) []string {
	if named != "" && fs.ValidPath(named) {
		return []string{"refs/remotes/origin/" + named, "refs/remotes/" + named, "refs/heads/" + named}
	}
	refs := []string{originHead, "refs/remotes/origin/main", "refs/remotes/origin/master"}
	remotes, _ := os.ReadDir(filepath.Join(r.CommonDir, "refs", "remotes"))
	for _, remote := range remotes {
		if remote.Name() != "origin" {
			refs = append(refs, "refs/remotes/"+remote.Name()+"/HEAD")
		}
	}
	return append(refs, "refs/heads/main", "refs/heads/master")
}
