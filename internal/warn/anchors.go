package warn

import (
	"slices"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/vault"
)

func (c *check) checkAnchors(f *file) {
	names := append(c.view.Git().Locator.FormerPaths([]string{f.path}), f.path)
	anchored := c.view.Notes().Having(index.FieldAnchor, names...)
	for _, n := range candidates(anchored[max(0, len(anchored)-maxAnchored):]) {
		for _, a := range gitstate.Cites(n.Note) {
			if a.First > 0 && slices.Contains(names, a.Path) {
				c.checkAnchor(n, a, f)
			}
		}
	}
}

func (c *check) checkAnchor(n candidate, a anchor.Anchor, f *file) {
	now, outcome := f.locate(a)
	f.watch.addAnchor(a, outcome)
	if now.State == vault.CodeCurrent {
		return
	}
	key := vault.DeriveID(n.ID, a.String(), outcome)
	if !f.lastWatch.has(settledLine, key) && c.disturbs(n, a, f) {
		b := c.breachOf(n)
		if b == nil {
			return
		}
		if bases := c.bases(); len(bases) > 0 {
			now = c.follow(a, f, bases[0])
		}
		b.changed = append(b.changed, now.String())
	}
	f.watch.add(settledLine, key)
}

// disturbs reports whether it is this work that changed an anchor's lines, and no commit. Moving them does not.
func (c *check) disturbs(n candidate, a anchor.Anchor, f *file) bool {
	bases := c.bases()
	// A draft is about lines that may be in no commit yet.
	if len(bases) == 0 || c.view.Trust(*n.doc) == vault.TrustDraft {
		return len(bases) == 0 || c.follow(a, f, bases[0]).State != vault.CodeCurrent
	}
	return !slices.ContainsFunc(bases, func(base string) bool { return !c.changedSince(base, a, f) })
}

func (c *check) changedSince(commit string, a anchor.Anchor, f *file) bool {
	committed := c.origin(f, commit).data
	before := a.Find(anchor.Scan(committed))
	if before.State == vault.CodeGone {
		return false
	}
	if before.State == vault.CodeChanged {
		var err error
		if a, err = anchor.New(f.path, committed, before.First, before.Last); err != nil {
			return false
		}
	}
	return c.follow(a, f, commit).State != vault.CodeCurrent
}
