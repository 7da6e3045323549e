// Package repo is the only package that knows git.
//
// What a hook needs, such as where the repository is and which branch it is
// on, is read from git's files, since starting git would cost more than the
// rest of the hook. Everything that writes goes through the git program, so
// that its locks, hooks and settings apply.
//
// A method that starts git takes a context, but for those that only look up a
// ref or the remote's address.
//
// Paths are slash-separated and start at the top of the work tree, unless a
// function says otherwise.
package repo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
)

// ErrNotFound says that a folder is not inside a git work tree.
var ErrNotFound = errors.New("not inside a git repository")

// A Repo is one work tree of a git repository. Its folders are absolute, with
// symlinks resolved.
type Repo struct {
	// Root is the top of the work tree.
	Root string
	// GitDir holds what belongs to this work tree alone: HEAD and the index.
	GitDir string
	// CommonDir holds what all work trees share, and outlives any of them.
	CommonDir string
}

// Find returns the work tree that holds dir, without starting git.
func Find(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("finding the repository: %w", err)
	}
	for dir = realPath(dir); ; dir = filepath.Dir(dir) {
		if gitDir, ok := gitDirOf(dir); ok {
			common := gitDir
			if target := readLine(gitDir, "commondir"); target != "" {
				common = follow(gitDir, target)
			}
			return &Repo{Root: dir, GitDir: gitDir, CommonDir: common}, nil
		}
		if dir == filepath.Dir(dir) {
			return nil, ErrNotFound
		}
	}
}

// gitDirOf returns the git folder of dir, if dir is the top of a work tree.
func gitDirOf(dir string) (string, bool) {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return "", false
	}
	// Linked worktrees and submodules have a file that points to the folder.
	target := ".git"
	if !info.IsDir() {
		var ok bool
		target, ok = strings.CutPrefix(readLine(dir, ".git"), "gitdir: ")
		if !ok {
			return "", false
		}
	}
	gitDir = follow(dir, target)
	_, err = os.Lstat(filepath.Join(gitDir, "HEAD"))
	return gitDir, err == nil
}

// Rel returns the path from the top of the work tree to file, which is
// absolute and need not exist. It reports false for a file outside the tree.
func (r *Repo) Rel(file string) (string, bool) {
	for _, spelling := range []func(string) string{filepath.Clean, realPath} {
		if rel, inside := fsutil.Within(r.Root, spelling(file)); inside {
			return filepath.ToSlash(rel), true
		}
	}
	return "", false
}

// Abs returns the absolute name of a path in the work tree.
func (r *Repo) Abs(path string) string {
	return filepath.Join(r.Root, filepath.FromSlash(path))
}

// follow returns the folder that target names when it is read from base.
func follow(base, target string) string {
	if !filepath.IsAbs(target) {
		target = filepath.Join(base, target)
	}
	return realPath(target)
}

// realPath resolves the symlinks in as much of an absolute path as exists.
func realPath(path string) string {
	if resolved, err := fsutil.Resolve(path); err == nil {
		return resolved
	}
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	return filepath.Join(realPath(parent), filepath.Base(path))
}

// readLine returns the text of one of git's one-line files, or "".
func readLine(dir, name string) string {
	data, _ := fsutil.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	return strings.TrimRight(string(data), "\r\n")
}
