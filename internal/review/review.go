// Package review tells a pull request's reviewer what it does to the project's
// memory, and checks a vault for what a merge can break without a conflict.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"memvault/internal/repo"
	"memvault/vault"
)

// The kinds of Finding, in the order in which they are reported.
const (
	CodeChanged        = "code-changed"
	CodeGone           = "code-gone"
	Reverted           = "reverted"
	DecisionSuperseded = "decision-superseded"
	DecisionEdited     = "decision-edited"
	DecisionDeleted    = "decision-deleted"
	DecisionAdded      = "decision-added"
	FileEdited         = "file-edited"
	LockedChanged      = "encrypted-changed"
	NoteAdded          = "note-added"
)

var kinds = []string{
	CodeChanged, CodeGone, Reverted, DecisionSuperseded, DecisionEdited, DecisionDeleted, DecisionAdded,
	FileEdited, LockedChanged, NoteAdded,
}

// A Report is what the commits after Base, up to Head, do to the notes.
type Report struct {
	Base     string    `json:"base"`
	Head     string    `json:"head"`
	Findings []Finding `json:"findings"`
}

// A Finding is one thing that a reviewer should know about one note.
type Finding struct {
	Kind string `json:"kind"`
	// Problem says that the change leaves a note in force that may be untrue.
	Problem bool        `json:"problem"`
	Note    *vault.Note `json:"note"`
	// Old is the note before its edit, or the decisions that it supersedes.
	Old []*vault.Note `json:"old,omitempty"`
	// Code is what the change does to the lines or files that the note cites.
	Code []Impact `json:"code,omitempty"`
	// Commit is the reverted commit.
	Commit string `json:"commit,omitempty"`
	// Removed says that the change deletes a reverted or encrypted note.
	Removed bool `json:"removed,omitempty"`
}

// Problems counts the findings that need the author to act.
func (r *Report) Problems() int {
	count := 0
	for _, f := range r.Findings {
		if f.Problem {
			count++
		}
	}
	return count
}

// A change is the commits under review.
type change struct {
	repo       *repo.Repo
	objects    *repo.Objects
	vault      string
	base, head string
	diffs      []repo.Diff
	// before and after are the notes that the change touches, on each side.
	before, after []*vault.Note
	// decisions are head's decisions, and its notes that supersede any. graph is theirs.
	decisions []*vault.Note
	graph     vault.Graph[*vault.Note]
}

// A Request says what to review.
type Request struct {
	// Vault is the vault's path from the top of the work tree.
	Vault string
	// Base and Head are full hashes.
	Base, Head string
	// Cache is a file that makes the next review quicker, or "".
	Cache string
}

// Run reviews what the head adds to the base, as a pull request would show it.
func Run(ctx context.Context, r *repo.Repo, request Request) (*Report, error) {
	head := request.Head
	base, err := r.MergeBase(ctx, request.Base, head)
	if err != nil {
		return nil, err
	}
	report := &Report{Base: base, Head: head, Findings: []Finding{}}
	if base == head {
		return report, nil
	}
	c := &change{repo: r, objects: r.Objects(ctx).Online(), vault: request.Vault, base: base, head: head}
	defer c.objects.Close()
	if err := c.read(ctx, request.Cache); err != nil {
		return nil, err
	}
	reverted, err := c.reverted(ctx)
	if err != nil {
		return nil, err
	}
	impacts, err := c.impacts()
	if err != nil {
		return nil, err
	}
	// A revert explains the rest of what happens to its notes.
	report.Findings = append(report.Findings, reverted...)
	for _, f := range append(impacts, c.edits()...) {
		if !slices.ContainsFunc(reverted, func(r Finding) bool { return r.Note.ID == f.Note.ID }) {
			report.Findings = append(report.Findings, f)
		}
	}
	slices.SortStableFunc(report.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.Note.Path, b.Note.Path))
	})
	return report, nil
}

func (c *change) read(ctx context.Context, cache string) (err error) {
	if c.diffs, err = c.repo.DiffRenames(ctx, c.base, c.head, true); err != nil {
		return err
	}
	var before, after []repo.Entry
	for _, d := range c.diffs {
		// A note that was only moved says the same as before.
		if d.From.Hash != d.To.Hash || c.isNote(d.From.Path) != c.isNote(d.To.Path) {
			before = append(before, d.From)
			after = append(after, d.To)
		}
	}
	if c.before, err = Notes(c.objects, c.vault, before, vault.Parse); err != nil {
		return err
	}
	if c.after, err = Notes(c.objects, c.vault, after, vault.Parse); err != nil {
		return err
	}
	c.decisions, err = decisionNotes(c.objects, c.vault, c.head, cache)
	c.graph = vault.GraphOf(c.decisions)
	return err
}

func (c *change) isNote(path string) bool {
	return vault.NoteName(c.vault, path) != ""
}

// reverted returns the notes that were added with a commit that the change
// reverts, but for those that it has dealt with by retiring or superseding them.
func (c *change) reverted(ctx context.Context) ([]Finding, error) {
	commits, err := c.repo.Reverted(ctx, c.base, c.head)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	removed, kept := byID(c.before), byID(c.after)
	for _, commit := range commits {
		notes, err := addedWith(ctx, c.repo, c.objects, c.vault, commit)
		if err != nil {
			return nil, fmt.Errorf("reading reverted commit %.10s: %w", commit, err)
		}
		for _, n := range notes {
			_, missing := c.objects.Stat(c.head, n.Path)
			switch now := cmp.Or(kept[n.ID], n); {
			case kept[n.ID] == nil && removed[n.ID] != nil:
				findings = append(findings, Finding{Kind: Reverted, Note: removed[n.ID], Commit: commit, Removed: true})
			case (missing == nil || kept[n.ID] != nil) && c.graph.InForce(now):
				// A session's summary stays true as a record of what was done.
				findings = append(findings, Finding{Kind: Reverted, Note: now, Commit: commit, Problem: now.Type != vault.Summary})
			}
		}
	}
	return findings, nil
}
