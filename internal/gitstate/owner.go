package gitstate

import (
	"fmt"
	"slices"

	"memvault/internal/anchor"
	"memvault/vault"
)

// maxBranches is how many unmerged branches are searched for a note's code.
const maxBranches = 50

// DraftOwner is repo.DraftOwner for notes. It also gives this branch, however old,
// a draft from the default branch whose lines are here and not there.
func (l *Locator) DraftOwner() func(*vault.Note) bool {
	owns := l.Repo.DraftOwner(l.DefaultBranch)
	return func(n *vault.Note) bool {
		return owns(n.Branch, n.Created) || l.predatesBranch(n) && slices.ContainsFunc(Cites(n), l.isOnlyHere)
	}
}

// predatesBranch reports whether a note's branch may not be that of its work,
// since people start work first and branch when they commit.
func (l *Locator) predatesBranch(n *vault.Note) bool {
	return n.Branch == "" || l.Repo.IsDefaultBranch(n.Branch, l.DefaultBranch)
}

// isOnlyHere reports whether the work tree has a's lines, and the default branch does not.
func (l *Locator) isOnlyHere(a anchor.Anchor) bool {
	if loc, _ := l.findAt(a, a.Path); a.First == 0 || loc.State != vault.CodeCurrent {
		return false
	}
	tips, _ := l.Tips()
	if tips.Default == "" {
		return false
	}
	lacks, _ := cached(l.cache, "lacks/"+vault.DigestOf([]byte(a.String())).String(), tips.Default, func() (bool, error) {
		file, err := l.fileAt(tips.Default, a.Path)
		return err == nil && Find(a, a.Path, file).State != vault.CodeCurrent, err
	})
	return lacks
}

// unmergedHolder returns the newest unmerged branch that has any of the cited code as it was written, or "".
func (l *Locator) unmergedHolder(cites []anchor.Anchor) string {
	tips, err := l.Tips()
	if err != nil {
		return ""
	}
	if l.branchesSig == "" {
		l.branchesSig = vault.DigestOf([]byte(tips.Head + tips.Default + l.Repo.BranchesSig())).String()
	}
	name := "holders/" + vault.DigestOf(fmt.Append(nil, cites)).String()
	holder, _ := cached(l.cache, name, l.branchesSig, func() (string, error) {
		if l.unmerged == nil {
			branches, err := l.Repo.Log().Unmerged(l.searchContext(), tips, maxBranches)
			if err != nil {
				return "", err
			}
			l.unmerged = &branches
		}
		for _, b := range *l.unmerged {
			holds := func(a anchor.Anchor) bool {
				return Find(a, a.Path, l.lazyFile(b.Commit, a.Path)()).State == vault.CodeCurrent
			}
			if slices.ContainsFunc(cites, holds) {
				return b.Name, nil
			}
		}
		return "", l.searchContext().Err()
	})
	return holder
}
