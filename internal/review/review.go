// Package review tells a pull request's reviewer what it does to the project's
// memory, and checks a vault for what a merge can break without a conflict.
package review

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"memvault/internal/documents"
	"memvault/internal/gitstate"
	"memvault/internal/redact"
	"memvault/internal/repo"
	"memvault/internal/textutil"
)

// A Request says what to review.
type Request struct {
	// Vault is the vault's path from the top of the work tree.
	Vault string
	// Base and Head are full hashes.
	Base, Head string
	// Cache is a file that makes the next review quicker, or "".
	Cache string
	Options
}

// Options are what a user can ask of a review.
type Options struct {
	// Working takes in what is not committed.
	Working bool
	// Documents, if set, says which files outside the vault may be records.
	Documents *documents.Set
	// IgnorePaths are those of the settings. No line of a private file is shown, to a reader or a model.
	IgnorePaths []string
	// Judge, if it is set, is asked about the notes near the change.
	Judge *Judge
	// Web is the repository's address on GitHub, for links, or "".
	Web string
}

// Run reviews what the head adds to the base, as a pull request would show it.
func Run(ctx context.Context, r *repo.Repo, request Request) (*Report, error) {
	var merging []string
	if request.Working {
		merging = r.Worktree().Merging()
	}
	base, err := r.MergeBase(ctx, request.Base, request.Head, merging...)
	if err != nil {
		return nil, err
	}
	report := &Report{Base: base, Head: request.Head, Findings: []Finding{}}
	if base == request.Head && !request.Working {
		return report, nil
	}
	c := &change{repo: r, objects: r.Objects(ctx).Online(), vault: request.Vault, base: base, tip: request.Base, head: request.Head}
	defer c.objects.Close()
	atBase := gitstate.New(ctx, gitstate.Options{Root: r.Root, Repo: r, At: base})
	defer atBase.Close()
	atTip := gitstate.New(ctx, gitstate.Options{Root: r.Root, Repo: r, At: c.tip})
	defer atTip.Close()
	c.baseHistory, c.tipHistory = atBase.Locator, atTip.Locator
	c.documents = request.Documents
	c.files = &files{repo: r, objects: c.objects, working: map[string]workingFile{}}
	if err := c.readTouched(ctx, request.Working); err != nil {
		return nil, err
	}
	if err := c.readSides(ctx, request.Cache); err != nil {
		return nil, err
	}
	findings, err := c.findings(ctx, request.Options)
	if err != nil {
		return nil, err
	}
	for _, f := range findings {
		f.Link = c.link(f, request.Web)
		f.withhold(request.IgnorePaths)
		f.mask()
		report.Findings = append(report.Findings, f)
	}
	for _, limit := range textutil.Unique(c.limits) {
		report.Limits = append(report.Limits, redact.Text(limit))
	}
	return report, nil
}

func (c *change) findings(ctx context.Context, options Options) ([]Finding, error) {
	judge := options.Judge
	// The decisions' words are worked out while git is read.
	standing := c.merged.standing()
	subjects := sync.OnceValue(func() *subjects { return subjectsOf(standing) })
	go subjects()
	reverted, err := c.reverted(ctx)
	if err != nil {
		return nil, err
	}
	settings, err := c.settings(ctx)
	if err != nil {
		return nil, err
	}
	code, err := c.code(ctx)
	if err != nil {
		return nil, err
	}
	violations := code.violations()
	code.reportEncrypted()
	// A revert explains the rest of what happens to its notes, and a violation an edit of its file.
	isReverted, isViolated := idsOf(reverted), idsOf(violations)
	others := slices.DeleteFunc(slices.Concat(code.undoneFixes(), code.impacts(), code.edits(), c.revived()), func(f Finding) bool {
		return isReverted[f.Note.ID] || f.Kind == FileEdited && isViolated[f.Note.ID]
	})
	findings := slices.Concat(violations, reverted, others, c.guards())

	nearby := 3
	if judge != nil {
		nearby = 8 // the model reads them, not the reviewer
	}
	findings = slices.Concat(findings, settings, code.mayApply(subjects(), idsOf(findings), nearby), c.mayContradict(subjects()))
	sortFindings(findings)
	if judge != nil {
		if err := code.judge(ctx, judge, findings, options.IgnorePaths); err != nil {
			c.limits = append(c.limits, fmt.Sprintf("The model gave no verdict: %v.", err))
		}
	}
	return findings, code.err
}

// idsOf returns the ids of the notes that findings name.
func idsOf(findings []Finding) map[string]bool {
	ids := map[string]bool{}
	for _, f := range findings {
		ids[f.Note.ID] = true
		for _, old := range f.Old {
			ids[old.ID] = true
		}
	}
	return ids
}

// sortFindings orders them by kind and then by path, but the likeliest to apply stay first.
func sortFindings(findings []Finding) {
	for i, f := range findings {
		if f.Note != nil {
			findings[i].Path = f.Note.Path
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int {
		if a.Kind == MayApply && b.Kind == MayApply {
			return 0
		}
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.Path, b.Path))
	})
}
