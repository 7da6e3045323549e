// Package workspace finds a vault and what surrounds it: the work tree, the
// repository and the state folder. It also makes a vault where there is none.
package workspace

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/journal"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/scrub"
	"memvault/internal/state"
	"memvault/vault"
)

// A Workspace is a vault and the folders around it, all absolute.
type Workspace struct {
	// Dir is the working folder, which users' relative paths start from.
	Dir string
	// Root is the top of the work tree, or without git the vault's parent.
	Root  string
	Vault *vault.Vault
	// Repo is nil outside a repository.
	Repo  *repo.Repo
	State state.Dir
}

// withVault returns the workspace with its vault in dir.
func (w Workspace) withVault(dir string) Workspace {
	w.Vault = &vault.Vault{Dir: dir}
	if w.Repo == nil {
		w.State = state.InCache(dir)
	} else {
		w.State = state.InRepo(w.Repo.CommonDir, dir)
	}
	return w
}

// Name returns the name of the repository, the same in all its work trees.
func (w Workspace) Name() string {
	dir := w.Root
	if w.Repo != nil {
		dir = w.Repo.CommonDir
		if strings.HasPrefix(filepath.Base(dir), ".") {
			dir = filepath.Dir(dir)
		}
	}
	return strings.TrimSuffix(filepath.Base(dir), ".git")
}

// Rel returns the slash-separated path from the top of the work tree to a file.
func (w Workspace) Rel(file string) (path string, inside bool) {
	if relative, inside := fsutil.Within(w.Root, file); inside {
		return filepath.ToSlash(relative), true
	}
	if w.Repo != nil {
		return w.Repo.Rel(file) // which also follows symlinks to the work tree
	}
	return "", false
}

// PathOf returns the path of a vault's file from the top of the work tree, or
// its absolute path if the vault is elsewhere.
func (w Workspace) PathOf(name string) string {
	file := w.Vault.Path(name)
	if path, inside := w.Rel(file); inside {
		return path
	}
	return filepath.ToSlash(file)
}

// FileOf returns the path from the top of the work tree to a file that a user
// named, from the working folder or, failing that, from the top.
func (w Workspace) FileOf(typed string) (string, error) {
	file := filepath.FromSlash(vault.CleanPath(typed))
	switch {
	case filepath.IsAbs(typed) && filepath.VolumeName(typed) != "":
		file = typed // cleaning takes a slash from the front of a network path
	case file != "" && os.IsPathSeparator(file[0]):
		file = filepath.VolumeName(w.Dir) + file
	case !filepath.IsAbs(file):
		fromDir, fromRoot := filepath.Join(w.Dir, file), filepath.Join(w.Root, file)
		_, dirInside := w.Rel(w.Dir)
		climbs := !filepath.IsLocal(typed) && !fsutil.Exists(fromRoot)
		file = fromRoot
		if dirInside && (climbs || fsutil.Exists(fromDir)) {
			file = fromDir
		}
	}
	if path, inside := w.Rel(file); inside {
		return path, nil
	}
	return "", fmt.Errorf("%s is outside %s; name a file of this repository", typed, w.Root)
}

// TrackedDir returns the vault's path in the work tree, or "" if git does not
// see the vault.
func (w Workspace) TrackedDir() string {
	if w.Repo == nil || w.Private() {
		return ""
	}
	path, _ := w.Rel(w.Vault.Dir)
	return path
}

// RequireTracked is TrackedDir for work that needs git, and says why it cannot be done.
func (w Workspace) RequireTracked() (string, error) {
	switch dir := w.TrackedDir(); {
	case w.Repo == nil:
		return "", fmt.Errorf("%s is %w; run `git init` there first", w.Root, repo.ErrNotFound)
	case w.Private():
		return "", errors.New("this vault is private, so git holds none of its notes")
	case dir == "":
		return "", fmt.Errorf("the vault is outside the repository at %s; run this with -C %s", w.Root, w.Vault.Dir)
	default:
		return dir, nil
	}
}

// Journals returns the journals of the repository's sessions.
func (w Workspace) Journals() journal.Store {
	return journal.Store{Dir: w.State.JournalDir()}
}

// A Redactor makes text fit to be stored: without secrets or private spans,
// without a value that a session under way has shown to be secret, and without
// this machine's paths.
type Redactor struct {
	// Personal and Report are as in a redact.Session.
	Personal bool
	Report   *redact.Report

	secrets []byte
	tree    scrub.Tree
}

// Redactor returns one that knows the sessions' secrets as they are now.
func (w Workspace) Redactor() Redactor {
	return Redactor{secrets: w.Journals().Secrets(), tree: scrub.NewTree(w.Root, nil, "")}
}

func (r Redactor) session() *redact.Session {
	session := &redact.Session{Personal: r.Personal, Report: r.Report}
	session.Load(r.secrets)
	return session
}

// Text returns text redacted.
func (r Redactor) Text(text string) string {
	return r.tree.Shorten(r.session().Text(text))
}

// Note redacts all of a note's text.
func (r Redactor) Note(n *vault.Note) {
	n.Redact(r.session())
	n.MapText(r.tree.Shorten)
}

// Logger returns a logger that writes redacted lines to the log.
func (w Workspace) Logger(level string) *slog.Logger {
	least := slog.LevelWarn
	_ = least.UnmarshalText([]byte(level))
	return slog.New(slog.NewTextHandler(w.State.Log(), &slog.HandlerOptions{
		Level: least,
		// Before quoting, which would hide a secret's shape.
		ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
			if a.Key == slog.TimeKey || a.Key == slog.LevelKey {
				return a
			}
			return slog.String(a.Key, w.Redactor().Text(a.Value.String()))
		},
	}))
}
