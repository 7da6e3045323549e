// Package repotest makes real git repositories for tests.
package repotest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/fsutil"
)

// A Tree is a work tree that a test owns.
type Tree struct {
	Dir string
	t   testing.TB
}

// New returns an empty repository on the branch main, made with the given
// options of git init. For the rest of the test, git ignores the user's settings.
func New(t testing.TB, options ...string) *Tree {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", "/dev/null") // which git understands on Windows too
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		t.Setenv("GIT_"+role+"_NAME", "dev")
		t.Setenv("GIT_"+role+"_EMAIL", "dev@example.com")
	}
	dir, err := fsutil.Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	tree := &Tree{Dir: filepath.Join(dir, "shop"), t: t}
	(&Tree{Dir: dir, t: t}).Git(append([]string{"init", "--quiet", "--initial-branch=main", "shop"}, options...)...)
	return tree
}

// Beside returns the work tree of the given name in the same parent folder,
// where "git clone . ../name" or "git worktree add ../name" puts one.
func (w *Tree) Beside(name string) *Tree {
	return &Tree{Dir: filepath.Join(filepath.Dir(w.Dir), name), t: w.t}
}

// Git runs git in the work tree and returns its output, trimmed.
func (w *Tree) Git(args ...string) string {
	w.t.Helper()
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = w.Dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		w.t.Fatalf("git %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// Write makes or replaces a file.
func (w *Tree) Write(path, text string) {
	w.t.Helper()
	file := filepath.Join(w.Dir, path)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		w.t.Fatal(err)
	}
	if err := os.WriteFile(file, []byte(text), 0o644); err != nil {
		w.t.Fatal(err)
	}
}

// Commit commits everything and returns the commit's hash.
func (w *Tree) Commit(message string, options ...string) string {
	w.t.Helper()
	w.Git("add", "--all")
	w.Git(append([]string{"commit", "--quiet", "--allow-empty", "--message", message}, options...)...)
	return w.Git("rev-parse", "HEAD")
}
