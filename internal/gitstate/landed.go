package gitstate

import (
	"path"
	"slices"

	"memvault/internal/anchor"
	"memvault/vault"
)

// NeverLanded reports whether a note was written on another branch, about code
// that has reached neither this one nor the default one. In doubt, it has.
//
// Lines are judged before files, since most work changes files that exist. A
// merged note is judged by its files alone: its lines may have been rewritten in
// review, and squashed away.
func (r *Resolver) NeverLanded(n *vault.Note, merged bool) bool {
	if r.Repo == nil || r.At != "" || n.Branch == "" {
		return false
	}
	cites := Cites(n)
	isFile := func(a anchor.Anchor) bool { return a.First == 0 }
	if merged {
		for i, a := range cites {
			cites[i] = anchor.Anchor{Path: a.Path}
		}
	} else if lines := slices.DeleteFunc(slices.Clone(cites), isFile); len(lines) > 0 {
		cites = lines
	}
	if len(cites) == 0 || slices.ContainsFunc(cites, r.isHere) {
		return false
	}
	if n.Branch == r.Repo.Branch() || r.Repo.IsDefaultBranch(n.Branch, r.DefaultBranch) {
		return false
	}
	if !n.InInbox() && !r.isFromHere(n, cites) || merged && r.Repo.IsShallow() {
		return false
	}
	return !slices.ContainsFunc(cites, func(a anchor.Anchor) bool { return r.mayHaveLanded(a, n) })
}

// isFromHere reports whether a note is about this repository at all. It may have
// been copied from another, or its vault be kept apart from the code.
func (r *Resolver) isFromHere(n *vault.Note, cites []anchor.Anchor) bool {
	inKnownFolder := func(a anchor.Anchor) bool { return r.exists(path.Dir(a.Path)) }
	return slices.ContainsFunc(cites, inKnownFolder) || r.Repo.HasHadBranch(n.Branch)
}

func (r *Resolver) isHere(a anchor.Anchor) bool {
	loc, exists := r.findAt(a, a.Path)
	return !loc.Lost() || !exists && r.unreadable(a.Path)
}

func (r *Resolver) mayHaveLanded(a anchor.Anchor, n *vault.Note) bool {
	loc, h, known := r.traceHistory(a, n)
	if !known || !h.Uncommitted || loc.State != "" && !loc.Lost() || r.ignored(a.Path) {
		return true
	}
	tips, _ := r.Tips()
	if tips.Default == "" || tips.Default == tips.Head {
		return false
	}
	file, err := r.fileAt(tips.Default, a.Path)
	return err != nil || !Find(a, a.Path, file).Lost()
}
