package gitstate

import (
	"path"
	"slices"
	"time"

	"memvault/internal/anchor"
	"memvault/vault"
)

// TriedOn returns the other branch that a note's work was done on, if its code has
// reached neither this one nor the default one. In doubt it has, and the answer is "".
func (l *Locator) TriedOn(n *vault.Note, merged bool) string {
	if l.Repo == nil || l.At != "" {
		return ""
	}
	if !l.predatesBranch(n) {
		if n.Branch != l.Repo.Branch() && l.neverLanded(n, evidence(n, merged), merged) {
			return n.Branch
		}
		return ""
	}
	if merged {
		return ""
	}
	if cites := evidence(n, false); l.neverLanded(n, cites, false) {
		return l.unmergedHolder(cites)
	}
	return ""
}

// evidence returns those of a note's citations that tell whether its work has landed.
//
// Lines are judged before files, since most work changes files that exist. A
// merged note is judged by its files alone: its lines may have been rewritten in
// review, and squashed away.
func evidence(n *vault.Note, merged bool) []anchor.Anchor {
	cites := Cites(n)
	isFile := func(a anchor.Anchor) bool { return a.First == 0 }
	if merged {
		for i, a := range cites {
			cites[i] = anchor.Anchor{Path: a.Path}
		}
	} else if lines := slices.DeleteFunc(slices.Clone(cites), isFile); len(lines) > 0 {
		cites = lines
	}
	return cites
}

func (l *Locator) neverLanded(n *vault.Note, cites []anchor.Anchor, merged bool) bool {
	if len(cites) == 0 {
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(cites), func(a anchor.Anchor) bool { return l.isUnedited(a, n) })
	if slices.ContainsFunc(rest, l.isHere) {
		return false
	}
	if !n.InInbox() && !l.isFromHere(n, cites) || merged && l.Repo.IsShallow() {
		return false
	}
	return !slices.ContainsFunc(rest, func(a anchor.Anchor) bool { return l.mayHaveLanded(a, n) })
}

// isFromHere reports whether a note is about this repository at all. It may have
// been copied from another, or its vault be kept apart from the code.
func (l *Locator) isFromHere(n *vault.Note, cites []anchor.Anchor) bool {
	inKnownFolder := func(a anchor.Anchor) bool { return l.exists(path.Dir(a.Path)) }
	return slices.ContainsFunc(cites, inKnownFolder) || l.Repo.Reflog().HasHadBranch(n.Branch)
}

// isUnedited reports whether the lines that resemble a's are only those that the
// note's work set out to edit, here and on the default branch.
func (l *Locator) isUnedited(a anchor.Anchor, n *vault.Note) bool {
	if loc, _ := l.findAt(a, a.Path); loc.State != vault.CodeChanged || loc.Lost() {
		return false
	}
	tips, _ := l.Tips()
	old, known := l.linesBefore(a, n.Created, tips.Head)
	if !known || Find(old, a.Path, l.file(a.Path)).State != vault.CodeCurrent {
		return false
	}
	if tips.Default == "" || tips.Default == tips.Head {
		return true
	}
	file, _ := l.fileAt(tips.Default, a.Path)
	return Find(old, a.Path, file).State == vault.CodeCurrent
}

// linesBefore returns the other lines that stood in the place of a's on head's branch at a time.
func (l *Locator) linesBefore(a anchor.Anchor, when time.Time, head string) (anchor.Anchor, bool) {
	name := "before/" + vault.DigestOf([]byte(a.String())).String()
	text, _ := cached(l.cache, name, when.String()+l.Repo.Branch(), func() (string, error) {
		commit, err := l.Repo.Log().CommitAt(l.searchContext(), head, when)
		if commit == "" {
			return "", err
		}
		data, _ := l.objectReader().File(commit, a.Path)
		then := Find(a, a.Path, anchor.Scan(data))
		old, err := anchor.New(a.Path, data, then.First, then.Last)
		if err != nil || then.State != vault.CodeChanged {
			return "", l.searchContext().Err()
		}
		return old.String(), nil
	})
	old, err := anchor.Parse(text)
	return old, err == nil
}

func (l *Locator) isHere(a anchor.Anchor) bool {
	loc, exists := l.findAt(a, a.Path)
	return !loc.Lost() || !exists && l.unreadable(a.Path)
}

func (l *Locator) mayHaveLanded(a anchor.Anchor, n *vault.Note) bool {
	loc, h, known := l.traceHistory(a, n)
	if !known || !h.Uncommitted || loc.State != "" && !loc.Lost() || l.ignored(a.Path) {
		return true
	}
	tips, _ := l.Tips()
	if tips.Default == "" || tips.Default == tips.Head {
		return false
	}
	file, err := l.fileAt(tips.Default, a.Path)
	return err != nil || !Find(a, a.Path, file).Lost()
}
