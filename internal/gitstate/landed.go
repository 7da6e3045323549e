package gitstate

import (
	"path"
	"slices"
	"time"

	"memvault/internal/anchor"
	"memvault/vault"
)

// NeverLanded reports whether a note was written on another branch, about code
// that has reached neither this one nor the default one. In doubt, it has.
//
// Lines are judged before files, since most work changes files that exist. A
// merged note is judged by its files alone: its lines may have been rewritten in
// review, and squashed away.
func (l *Locator) NeverLanded(n *vault.Note, merged bool) bool {
	if l.Repo == nil || l.At != "" || n.Branch == "" {
		return false
	}
	if n.Branch == l.Repo.Branch() || l.Repo.IsDefaultBranch(n.Branch, l.DefaultBranch) {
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
