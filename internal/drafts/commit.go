package drafts

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"memvault/internal/diag"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/review"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

// A Committed is a commit of notes.
type Committed struct {
	// Commit is "" if there was nothing to commit.
	Commit  string `json:"commit"`
	Message string `json:"message,omitempty"`
	// Notes are those added or edited, and LeftOut other branches' drafts.
	Notes   []*memory.Result `json:"notes"`
	Deleted []string         `json:"deleted"`
	LeftOut []*memory.Result `json:"left_out"`
}

// Commit commits this branch's notes, or with all every draft, and nothing else.
// It holds no lock, since git's pre-commit hook may call Stage.
func Commit(ctx context.Context, s *memory.Store, message string, all bool) (*Committed, error) {
	return commitChosen(ctx, s, message, func(c *changes) {
		if all {
			c.drafts, c.otherBranches = append(c.drafts, c.otherBranches...), nil
		}
	})
}

// CommitOnly is Commit for those of the vault's uncommitted files that are at the paths.
func CommitOnly(ctx context.Context, s *memory.Store, message string, paths []string) (*Committed, error) {
	chosen := map[string]bool{}
	for _, path := range paths {
		chosen[path] = true
	}
	isOther := func(path string) bool { return !chosen[path] }
	return commitChosen(ctx, s, message, func(c *changes) {
		c.drafts = slices.DeleteFunc(append(c.drafts, c.otherBranches...), func(n *vault.Note) bool { return isOther(n.Path) })
		c.deleted = slices.DeleteFunc(c.deleted, isOther)
		c.files = slices.DeleteFunc(c.files, isOther)
		c.otherBranches = nil
		c.partial = true
	})
}

func commitChosen(ctx context.Context, s *memory.Store, message string, choose func(*changes)) (*Committed, error) {
	if s.Config.ReadOnly != nil {
		return nil, s.Config.ReadOnly
	}
	if _, err := s.RequireTracked(); err != nil {
		return nil, err
	}
	c, err := readChanges(ctx, s.Env)
	if err != nil {
		return nil, err
	}
	choose(&c)
	pathspec, unfit := c.pathspec(s.Env)
	if len(unfit) > 0 {
		var errs []error
		for _, d := range unfit {
			errs = append(errs, errors.New(d.String()))
		}
		return nil, errors.Join(append(errs, errors.New("nothing was committed"))...)
	}
	done := &Committed{Notes: asDrafts(s.Env, c.drafts), Deleted: c.deleted, LeftOut: asDrafts(s.Env, c.otherBranches)}
	takesFiles := len(c.files) > 0 && c.takesFilesOf(pathspec.Dir)
	if len(c.drafts)+len(c.deleted) == 0 && !takesFiles {
		return done, nil
	}
	done.Message = cmp.Or(message, c.message())
	if done.Commit, err = s.Repo.Worktree().Commit(ctx, pathspec, done.Message); err != nil {
		return nil, err
	}
	releaseCopies(ctx, s.Env)
	git := s.Git(ctx)
	defer git.Close()
	for _, r := range done.Notes {
		r.Trust, _ = git.TrustOf(s.Vault, r.Name, r.Digest)
	}
	return done, nil
}

// Stage is the work of the pre-commit hook. Unless it is to stand aside, it calls
// capture, and then adds this branch's notes to the commit, but for the unfit.
func Stage(ctx context.Context, s *memory.Store, capture func(context.Context) error) (staged int, unfit []diag.Diagnostic, err error) {
	if s.TrackedDir() == "" || !s.Repo.Config().Staging(ctx) {
		return 0, nil, nil
	}
	commit := s.Repo.Worktree().PendingCommit(ctx)
	if commit == nil {
		return 0, nil, nil
	}
	if err := capture(ctx); err != nil {
		s.Log.Warn("cannot distil the turn in progress", "error", err)
	}
	// The lock keeps capture from renaming a note while git reads it.
	err = s.Update(ctx, func(*memory.Tx) error {
		c, err := readChanges(ctx, s.Env)
		if err != nil {
			return err
		}
		var pathspec repo.Pathspec
		pathspec, unfit = c.pathspec(s.Env)
		// `git commit -a` or `git add -A` may have staged these already.
		unfitPaths := slices.Clone(c.inbox)
		for _, d := range unfit {
			unfitPaths = append(unfitPaths, d.Path)
		}
		if err := commit.Drop(ctx, unfitPaths); err != nil || len(c.drafts)+len(c.deleted) == 0 {
			return err
		}
		for _, n := range c.drafts {
			if !slices.Contains(pathspec.Except, n.Path) {
				staged++
			}
		}
		return commit.Add(ctx, pathspec)
	})
	return staged, unfit, err
}

// pathspec returns what a commit takes, and why it must not take some files.
func (c changes) pathspec(e *memory.Env) (pathspec repo.Pathspec, unfit []diag.Diagnostic) {
	pathspec = repo.Pathspec{Dir: e.TrackedDir(), Except: vault.PathsOf(c.otherBranches)}
	taken := vault.PathsOf(c.drafts)
	if !c.takesFilesOf(pathspec.Dir) {
		pathspec.Only = slices.Concat(c.deleted, taken)
	} else {
		taken = append(taken, c.files...)
		pathspec.Except = slices.Concat(pathspec.Except, c.foreign, c.inbox)
		if c.partial {
			pathspec.Only = slices.Concat(c.deleted, taken)
		}
	}
	for _, path := range taken {
		if reasons := Unfit(e, path); len(reasons) > 0 {
			unfit = append(unfit, reasons...)
			pathspec.Except = append(pathspec.Except, path)
		}
	}
	return pathspec, unfit
}

// Unfit returns why a commit would refuse the vault's file at path. One that was
// written in an editor has not been redacted.
func Unfit(e *memory.Env, path string) []diag.Diagnostic {
	name, _ := vault.NameOf(e.TrackedDir(), path)
	if info, err := os.Lstat(e.Vault.Path(name)); err != nil || !info.Mode().IsRegular() || workspace.IsAttachment(name) {
		return nil
	}
	return review.Unfit(e.Vault, name, path, e.Config.Encrypt)
}

// takesFilesOf reports whether a commit takes the vault's files that are no notes. Where
// the vault is the whole repository, those are not ours to commit unless they were chosen.
func (c changes) takesFilesOf(dir string) bool {
	return dir != "." || c.partial
}

func (c changes) message() string {
	const listed = 20
	var titles []string
	for _, n := range c.drafts[:min(len(c.drafts), listed)] {
		if !n.Encrypted {
			titles = append(titles, "- "+textutil.Clip(n.Title, 200))
		}
	}
	switch count := len(c.drafts) + len(c.deleted); {
	case count == 0:
		return "Update the vault's files"
	case count == 1 && len(titles) == 1:
		return "Note: " + titles[0][2:]
	case count == 1:
		return "Update a note"
	default:
		return strings.TrimSpace(fmt.Sprintf("Update %d notes\n\n%s", count, strings.Join(titles, "\n")))
	}
}
