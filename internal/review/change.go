package review

import (
	"cmp"
	"context"
	"fmt"

	"memvault/internal/documents"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/vault"
)

// A change is the commits under review.
type change struct {
	repo      *repo.Repo
	objects   *repo.Objects
	files     *files
	vault     string
	documents *documents.Set
	// base is where head left the branch that it is to join, and tip where that is now.
	base, tip, head string
	diffs           []repo.Diff
	// before and after are the notes that the change touches, on each side.
	before, after []*vault.Note
	// merged is the side of tip, and proposed that of the change.
	merged, proposed side
	limits           []string
	// These know the renames up to base and up to tip.
	baseHistory, tipHistory *gitstate.Locator
}

func (c *change) readTouched(ctx context.Context, working bool) (err error) {
	if working {
		c.diffs, err = c.workingDiffs(ctx)
	} else {
		c.diffs, err = c.repo.DiffRenames(ctx, c.base, c.head, true)
	}
	if err != nil {
		return err
	}
	var before, after []repo.Entry
	for _, d := range c.diffs {
		// A note that was only moved says the same as before.
		if d.From.Hash != d.To.Hash || c.isMemory(d.From.Path) != c.isMemory(d.To.Path) {
			before = append(before, d.From)
			after = append(after, d.To)
		}
	}
	if c.before, err = c.notesIn(c.objects, before, vault.Parse); err != nil {
		return err
	}
	c.after, err = c.notesIn(c.files, after, vault.Parse)
	return err
}

func (c *change) readSides(ctx context.Context, cache string) error {
	notes, err := c.bindingNotes(cache)
	if err != nil {
		return err
	}
	records, err := c.baseRecords()
	if err != nil {
		return err
	}
	c.merged = sideOf(append(notes, records...))
	if c.proposed, err = c.sideAfter(c.merged, c.diffs); err != nil || c.tip == c.base {
		return err
	}
	since, err := c.repo.Diff(ctx, c.base, c.tip, append(c.documentBases(), c.vault)...)
	if err == nil {
		c.merged, err = c.sideAfter(c.merged, since)
	}
	return err
}

func (c *change) isNote(path string) bool {
	return vault.NoteName(c.vault, path) != ""
}

// isMemory reports whether a path is a note or a document.
func (c *change) isMemory(path string) bool {
	return c.isNote(path) || c.isDocument(path)
}

// reverted returns the notes that were added with a commit that the change
// reverts, but for those that it has dealt with by retiring or superseding them.
func (c *change) reverted(ctx context.Context) ([]Finding, error) {
	commits, err := c.repo.Log().Reverted(ctx, c.base, c.head)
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
			case (missing == nil || kept[n.ID] != nil) && c.proposed.graph.InForce(now):
				// A session's summary stays true as a record of what was done.
				findings = append(findings, Finding{Kind: Reverted, Note: now, Commit: commit, Problem: now.Type != vault.Summary})
			}
		}
	}
	return findings, nil
}
