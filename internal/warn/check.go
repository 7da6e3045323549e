package warn

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/gitstate"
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
	seen    *record
	checker guard.Checker
	objects *repo.Objects

	breaches []*breach
	// leftOut has the ids of the notes for which there is no room.
	leftOut map[string]bool
}

// A candidate is a note as it is stored. It has no Doc if only the default branch has it so.
type candidate struct {
	*vault.Note
	doc *index.Doc
}

func (c *check) run(files []*file) error {
	notes, incoming := c.view.Notes(), c.incoming()
	literals := slices.Collect(maps.Keys(notes.Values(index.FieldForbid, "")))
	for _, n := range incoming {
		literals = append(literals, guard.Literals(n.Note)...)
	}
	shared := newWatch(c.view, literals)
	var errs []error
	for _, f := range files {
		held := slices.DeleteFunc(slices.Clone(literals), func(literal string) bool { return !f.code().Holds(literal) })
		if len(held) > 0 {
			for _, n := range append(candidates(notes.Having(index.FieldForbid, held...)), incoming...) {
				c.checkPatterns(n, f)
			}
		}
		watch := shared
		names := append(c.view.Git().Locator.FormerPaths([]string{f.path}), f.path)
		anchored := notes.Having(index.FieldAnchor, names...)
		for _, n := range candidates(anchored[max(0, len(anchored)-maxAnchored):]) {
			for _, a := range gitstate.Cites(n.Note) {
				if a.First > 0 && slices.Contains(names, a.Path) {
					watch.addAnchor(a, c.checkAnchor(n, a, f))
				}
			}
		}
		if len(c.leftOut) == 0 {
			errs = append(errs, watch.save(c.seen.watchFile(c.work, f)))
		}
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

// incoming returns the default branch's patterns that this branch lacks, or has switched off.
func (c *check) incoming() (found []candidate) {
	branch, _ := c.view.Git().Branch() // without git's answer, this branch's notes still count
	if !slices.ContainsFunc(branch.Incoming, func(n *vault.Note) bool { return len(n.Forbid) > 0 }) {
		return nil
	}
	graph := vault.GraphOf(branch.Incoming)
	for _, n := range branch.Incoming {
		if len(n.Forbid) > 0 && !n.Proposed() && graph.InForce(n) {
			found = append(found, candidate{Note: n})
		}
	}
	return found
}

func (c *check) checkPatterns(n candidate, f *file) {
	if !guard.Covers(n.Note, f.path) || len(c.checker.Check(n.Note, f.code())) == 0 {
		return
	}
	// Only now is it worth asking git which lines are new.
	nth := map[string]int{}
	for _, v := range c.checker.Check(n.Note, &guard.Code{Path: f.path, Lines: c.added(f)}) {
		nth[v.Text]++
		key := keyOf(n.ID, f.path, v.Text, strconv.Itoa(nth[v.Text]))
		if c.seen.has(key) && !strings.Contains(f.written, v.Text) {
			continue
		}
		b := c.breachOf(n)
		if b == nil {
			return
		}
		c.seen.add(key)
		b.forbidden = textutil.Unique(append(b.forbidden, anchor.Location{Path: f.path, First: v.Line, Last: v.Line}.String()))
		if len(b.forbidden) > maxFiles {
			return
		}
	}
}

// checkAnchor returns the outcome for a watch.
func (c *check) checkAnchor(n candidate, a anchor.Anchor, f *file) string {
	now, outcome := f.locate(a)
	key := keyOf(n.ID, a.String(), outcome)
	if now.State == vault.CodeCurrent || c.seen.has(key) {
		return outcome
	}
	if !c.disturbs(n, a, f) {
		c.seen.add(key)
	} else if b := c.breachOf(n); b != nil {
		c.seen.add(key)
		b.changed = append(b.changed, now.String())
	}
	return outcome
}

// disturbs reports whether it is this work that changed an anchor's lines, and no earlier commit.
func (c *check) disturbs(n candidate, a anchor.Anchor, f *file) bool {
	// A draft is about lines that may be in no commit yet.
	if c.view.Trust(*n.doc) == vault.TrustDraft || c.work.tree.Repo == nil {
		return true
	}
	committed := c.committed(f)
	before := a.Find(anchor.Scan(committed))
	if before.State != vault.CodeChanged {
		return before.State == vault.CodeCurrent
	}
	since, err := anchor.New(f.path, committed, before.First, before.Last)
	return err == nil && gitstate.Find(since, f.path, f.scanned()).State != vault.CodeCurrent
}

// breachOf returns nil for a note that no longer stands, or for which there is no room.
func (c *check) breachOf(n candidate) *breach {
	if at := slices.IndexFunc(c.breaches, func(b *breach) bool { return b.note.ID == n.ID }); at >= 0 {
		return c.breaches[at]
	}
	b := &breach{}
	if n.doc == nil {
		b.note = &memory.Result{Note: n.Redacted(), Trust: vault.TrustMerged}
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
