package warn

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/guard"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// What one hook spends. `review` goes further.
const (
	maxSteps    = 20_000_000
	maxBytes    = 8 << 20
	maxAnchored = 100
	maxBreaches = 4
)

// A breach is a note, and the places that go against it.
type breach struct {
	note               *memory.Result
	reason             string
	forbidden, changed []string
}

// A check compares some work with the notes of a view.
type check struct {
	ctx     context.Context
	view    *memory.View
	work    work
	checker guard.Checker
	// merged returns the default branch's notes that forbid lines.
	merged func() []*vault.Note

	objects      *repo.Objects
	diffs        map[string][]repo.Diff
	scans        map[repo.Entry]*anchor.File
	scannedBytes int

	breaches []*breach
	// leftOut has the ids of the notes for which there is no room.
	leftOut map[string]bool
}

func newCheck(ctx context.Context, v *memory.View, w work) *check {
	formerPaths := func(path string) []string { return v.Git().Locator.FormerPaths([]string{path}) }
	return &check{
		ctx: ctx, view: v, work: w, checker: guard.Checker{Budget: maxSteps, FormerPaths: formerPaths},
		merged: sync.OnceValue(v.Git().MergedGuards),
		diffs:  map[string][]repo.Diff{}, scans: map[repo.Entry]*anchor.File{}, leftOut: map[string]bool{},
	}
}

// A candidate is a note as it is stored. It has no Doc if it is the default branch's.
type candidate struct {
	*vault.Note
	doc *index.Doc
}

func (c *check) run(files []*file, seen *record) error {
	literals := slices.Collect(maps.Keys(c.view.Notes().Values(index.FieldForbid, "")))
	mergedLiterals := c.view.Git().MergedLiterals(guard.Literals)
	literals = textutil.Unique(slices.AppendSeq(literals, maps.Keys(mergedLiterals)))
	shared := newWatch(c.view, literals)
	var errs []error
	for _, f := range files {
		f.watch = shared
		held := slices.DeleteFunc(slices.Clone(literals), func(literal string) bool { return !f.code().Holds(literal) })
		if len(held) > 0 && !c.view.Git().IsRecord(f.path, f.data) {
			c.checkGuards(f, held, mergedLiterals)
		}
		c.checkAnchors(f)
		errs = append(errs, f.watch.save(seen.watchFile(c.work, f), len(c.leftOut) == 0))
	}
	if c.objects != nil {
		c.objects.Close()
	}
	return errors.Join(errs...)
}

func candidates(docs []index.Doc) (found []candidate) {
	for _, d := range docs {
		if n := d.Note(); n != nil && !d.IsSection() && !n.Proposed() && !n.Retired() {
			found = append(found, candidate{n, &d})
		}
	}
	return found
}

// breachOf returns nil for a note that no longer stands, or for which there is no room.
func (c *check) breachOf(n candidate) *breach {
	if at := slices.IndexFunc(c.breaches, func(b *breach) bool { return b.note.ID == n.ID }); at >= 0 {
		return c.breaches[at]
	}
	b := &breach{}
	if n.doc == nil {
		b.note = memory.AsMerged(n.Redacted())
		b.reason = guard.Reason(b.note.Note)
	} else {
		const excerpt = 2 << 10
		stands := func(r *memory.Result) bool { return r.Recallable || r.InForce && r.Trust == vault.TrustMerged }
		if b.note = c.view.PresentIf(*n.doc, n.Note, stands); b.note == nil {
			return nil
		}
		b.note.Code = "" // the warning says more than its mark
		b.reason = guard.Reason(&vault.Note{Description: b.note.Description, Body: c.view.Excerpt(*n.doc, excerpt)})
	}
	if len(c.breaches) == maxBreaches {
		c.leftOut[n.ID] = true
		return nil
	}
	c.breaches = append(c.breaches, b)
	return b
}
