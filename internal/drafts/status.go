// Package drafts looks after the notes that no commit holds yet: it lists them,
// commits and stages them, and restores them from their local copies.
package drafts

import (
	"context"
	"os"
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/workspace"
	"memvault/vault"
)

// Status is what in the vault has not reached a commit.
type Status struct {
	Branch string `json:"branch,omitempty"`
	// Drafts are the new and edited notes that a commit here would take.
	Drafts []*memory.Result `json:"drafts"`
	// OtherBranches are drafts that were written on another branch.
	OtherBranches []*memory.Result `json:"other_branches"`
	// Deleted are the paths of committed notes that the work tree lacks.
	Deleted []string `json:"deleted"`
	// Files are the vault's other uncommitted files, such as its settings.
	Files []string         `json:"files"`
	Inbox []*memory.Result `json:"inbox"`
	// Lost are the notes that Restore can bring back.
	Lost []*memory.Result `json:"lost"`
}

// StatusOf returns the inbox, and the notes that are uncommitted or lost. The
// vault itself may be gone.
func StatusOf(ctx context.Context, e *memory.Env) (*Status, error) {
	c, err := readChanges(ctx, e)
	if err != nil {
		return nil, err
	}
	s := &Status{
		Branch: c.branch, Drafts: asDrafts(e, c.drafts), OtherBranches: asDrafts(e, c.otherBranches),
		Deleted: c.deleted, Files: c.files, Inbox: []*memory.Result{},
	}
	if e.NoVault == nil {
		err := e.Read(ctx, index.Stat, func(v *memory.View) error {
			s.Inbox = v.Inbox()
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	for _, n := range slices.Concat(c.drafts, c.otherBranches) {
		e.SaveCopies(n.Name) // it may have been written in an editor
	}
	releaseCopies(ctx, e)
	s.Lost, err = Lost(ctx, e)
	return s, err
}

// OnBranch returns the drafts that a commit here would take, without their bodies.
func OnBranch(ctx context.Context, e *memory.Env) ([]*vault.Note, error) {
	c, err := readChanges(ctx, e)
	return c.drafts, err
}

func asDrafts(e *memory.Env, notes []*vault.Note) []*memory.Result {
	results := e.Disclose(notes...)
	for _, r := range results {
		r.Trust = vault.TrustDraft
	}
	return results
}

// changes are the part of the status that git knows.
type changes struct {
	branch                string
	drafts, otherBranches []*vault.Note
	deleted, files        []string
	// foreign are changed files in the vault's folder that are no part of it.
	foreign []string
	// partial says that these are only some of the changes.
	partial bool
	// inbox are those of its files that git would take, having lost its ignore rules.
	inbox []string
}

func readChanges(ctx context.Context, e *memory.Env) (changes, error) {
	c := changes{deleted: []string{}, files: []string{}}
	dir := e.TrackedDir()
	if dir == "" {
		return c, nil
	}
	c.branch = e.Repo.Branch()
	files, err := e.Repo.Worktree().Status(ctx, dir)
	if err != nil {
		return c, err
	}
	git := e.Git(ctx)
	defer git.Close()
	owns := git.Locator.DraftOwner()
	// A branch that is no more may have been merged, or given up.
	belongsHere := func(n *vault.Note) bool { return owns(n) && git.Locator.TriedOn(n, false) == "" }
	for _, file := range files {
		name, _ := vault.NameOf(dir, file.Path)
		switch {
		case file.New && file.Deleted:
			continue
		case file.Deleted && vault.IsNote(name):
			c.deleted = append(c.deleted, file.Path)
			continue
		case vault.InInbox(name):
			c.inbox = append(c.inbox, file.Path)
			continue
		case !workspace.IsVaultFile(name):
			c.foreign = append(c.foreign, file.Path)
			continue
		}
		switch n := readDraft(e.Vault, name, file.Path); {
		case n == nil:
			c.files = append(c.files, file.Path)
		case file.Untracked && !belongsHere(n): // an edit belongs here, wherever the note was first written
			c.otherBranches = append(c.otherBranches, n)
		default:
			c.drafts = append(c.drafts, n)
		}
	}
	return c, nil
}

// readDraft returns a note without its body, or nil if the file is none.
func readDraft(v *vault.Vault, name, path string) *vault.Note {
	if !vault.IsNote(name) {
		return nil
	}
	n, err := v.Read(name)
	if err != nil {
		return nil
	}
	n.Path, n.Body = path, ""
	if info, err := os.Lstat(v.Path(name)); err == nil && n.Created.IsZero() {
		n.Created = info.ModTime().UTC().Truncate(time.Second) // as the index dates it
	}
	return n
}
