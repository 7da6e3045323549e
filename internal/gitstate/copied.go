package gitstate

import (
	"maps"
	"slices"
	"time"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/vault"
)

// mayLookForCopies reports whether this request can afford another search for a copy. Each
// compares whole trees, so hooks leave them to commands, which each make a few.
func (l *Locator) mayLookForCopies() bool {
	const enough = 50 * time.Millisecond
	return l.Thorough || !l.NoWait && l.spentOnCopies < enough
}

// splitMoveTarget returns the file that gained a's lines in another commit than the
// one that removed them, or "". So many files change meanwhile that only unedited lines count.
func (l *Locator) splitMoveTarget(a anchor.Anchor, from string, removal repo.Revision, head string) (string, error) {
	if !a.Traceable() {
		return "", nil
	}
	defer func(start time.Time) { l.spentOnCopies += time.Since(start) }(time.Now())
	arrival, err := l.arrival(a, from, removal, head)
	if err != nil {
		return "", err
	}
	for _, span := range [][2]string{{arrival, removal.Hash}, {removal.Hash, head}} {
		before, after := span[0], span[1]
		if before == after {
			continue
		}
		diffs, err := l.Repo.Diff(l.searchContext(), before, after)
		if err != nil {
			return "", err
		}
		if target := copyTarget(a, from, l.candidatesIn(diffs, before, after)); target != "" {
			return target, nil
		}
	}
	return "", l.searchContext().Err()
}

// arrival returns the commit from which the file at path held a's lines, until their
// removal. What other files had of them by then is an old copy, not a move.
func (l *Locator) arrival(a anchor.Anchor, path string, removal repo.Revision, head string) (string, error) {
	const mostRevisions = 50
	arrival := removal.Hash
	older := 0
	reached := false
	err := l.revisions(head, path, func(commit repo.Revision) bool {
		if !reached {
			reached = commit.Hash == removal.Hash
			return true
		}
		if Find(a, path, l.lazyFile(commit.Hash, path)()).State != vault.CodeCurrent {
			return false
		}
		arrival = commit.Hash
		older++
		return older < mostRevisions
	})
	return arrival, err
}

// mayHaveReturned reports whether lost lines may be in one of the files touched on the way to head.
func (l *Locator) mayHaveReturned(a anchor.Anchor, from string, touched map[string]bool, head string) bool {
	if !a.Traceable() {
		return false
	}
	var candidates []Candidate
	for _, path := range slices.Sorted(maps.Keys(touched)) {
		candidates = append(candidates, Candidate{path, l.lazyFile(head, ""), l.lazyFile(head, path)})
	}
	return copyTarget(a, from, candidates) != "" || l.searchContext().Err() != nil
}

// findUncommittedCopy looks for lines that a commit removed in the files that it left out.
func (l *Locator) findUncommittedCopy(a anchor.Anchor, lost anchor.Location, head string) (anchor.Location, error) {
	if !a.Traceable() {
		return lost, nil
	}
	candidates, err := l.uncommittedCandidates(head)
	target := copyTarget(a, lost.Path, candidates)
	if target == "" {
		return lost, err
	}
	loc, _ := l.findAt(a, target)
	return loc, nil
}

// copyTarget returns the candidate that gained a's lines unedited, or "".
func copyTarget(a anchor.Anchor, from string, candidates []Candidate) string {
	for _, c := range nearestFirst(from, candidates) {
		if after := c.After(); after != nil && c.gained(a, after) {
			return c.Path
		}
	}
	return ""
}
