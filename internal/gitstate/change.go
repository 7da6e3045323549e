package gitstate

import (
	"cmp"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/repo"
)

// A Change is the files that differ between a commit and a later one, or the work tree.
type Change struct {
	Diffs []repo.Diff
	// Before reads the From of a diff, and After its To. They return nil for a file that is not there.
	Before, After func(repo.Entry) *anchor.File
}

// Follow returns where a's lines are after the change, given the fate of their file.
func (c Change) Follow(a anchor.Anchor, d repo.Diff) anchor.Location {
	place := Find(a, cmp.Or(d.To.Path, d.From.Path), c.After(d.To))
	if !place.Lost() {
		return place
	}
	var candidates []Candidate
	for _, other := range c.Diffs {
		candidates = append(candidates, Candidate{
			Path:   other.To.Path,
			Before: func() *anchor.File { return c.Before(other.From) },
			After:  func() *anchor.File { return c.After(other.To) },
		})
	}
	source := Source{Path: d.From.Path, Before: c.Before(d.From), Removed: d.To.Path == ""}
	heir := MoveTarget(a, source, candidates)
	if i := slices.IndexFunc(candidates, func(c Candidate) bool { return c.Path == heir }); heir != "" {
		return Find(a, heir, candidates[i].After())
	}
	return place
}
