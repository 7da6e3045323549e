package gitstate

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/vault"
)

// maxCandidates is how many of a change's files are read for one anchor.
const maxCandidates = 100

// A Candidate is a file that was added or edited while lines left another.
type Candidate struct {
	Path string
	// Before and After return the file on each side of the change, or nil.
	Before, After func() *anchor.File
}

// gained reports whether the change put a's lines, unedited, in the file, which is now after.
func (c Candidate) gained(a anchor.Anchor, after *anchor.File) bool {
	if a.First == 0 || !a.MovedTo(after) {
		return false
	}
	before := c.Before()
	return before == nil || !a.MovedTo(before)
}

// A Source is the file that lines have left.
type Source struct {
	Path string
	// Before is the file while it held them, or nil.
	Before *anchor.File
	// Removed says that the file itself is no more.
	Removed bool
}

// MoveTarget returns the candidate that a's lines went to, edited or not, or "".
// It is for moves that git does not see as a rename.
func MoveTarget(a anchor.Anchor, from Source, candidates []Candidate) string {
	var edited, namesake string
	best := 0.0
	for _, c := range nearestFirst(from.Path, candidates) {
		after := c.After()
		if after == nil {
			continue
		}
		if c.gained(a, after) {
			return c.Path
		}
		// Lines that were as alike before the change are an old copy.
		if resemblance := a.Resemblance(from.Before, after); resemblance > best {
			if before := c.Before(); before == nil || a.Resemblance(from.Before, before) < resemblance {
				edited, best = c.Path, resemblance
			}
		}
		sameName := from.Removed && path.Base(c.Path) == path.Base(from.Path)
		if !sameName || namesake != "" {
			continue
		}
		if Find(a, c.Path, after).State != vault.CodeGone && c.Before() == nil {
			namesake = c.Path
		}
	}
	return cmp.Or(namesake, edited)
}

// nearestFirst returns the candidates that are worth reading, in the order of
// how like their paths are to the one that lines have left.
func nearestFirst(from string, candidates []Candidate) []Candidate {
	const otherKind = 3
	remoteness := func(c Candidate) int {
		switch {
		case path.Base(c.Path) == path.Base(from):
			return 0
		case path.Ext(c.Path) != path.Ext(from):
			return otherKind
		case path.Dir(c.Path) == path.Dir(from):
			return 1
		}
		return 2
	}
	candidates = slices.DeleteFunc(slices.Clone(candidates), func(c Candidate) bool {
		// A note may quote the code, but it has not moved there.
		return c.Path == from || remoteness(c) == otherKind && strings.HasSuffix(c.Path, ".md")
	})
	slices.SortStableFunc(candidates, func(x, y Candidate) int { return cmp.Compare(remoteness(x), remoteness(y)) })
	return candidates[:min(len(candidates), maxCandidates)]
}

// committedMoveTarget returns the file to which a commit moved a's lines, or "".
func (l *Locator) committedMoveTarget(a anchor.Anchor, from string, commit repo.Revision) (string, error) {
	diffs, err := l.Repo.DiffRenames(l.searchContext(), commit.Parent, commit.Hash, false)
	if err != nil {
		return "", err
	}
	renamed, removed := "", false
	for _, d := range diffs {
		if d.From.Path == from && d.To.Path != from {
			renamed, removed = d.To.Path, true
		} else if rest, inside := strings.CutPrefix(d.From.Path, from+"/"); inside && strings.HasSuffix(d.To.Path, "/"+rest) {
			return strings.TrimSuffix(d.To.Path, "/"+rest), nil // a cited folder was renamed
		}
	}
	if renamed != "" && !Find(a, renamed, l.lazyFile(commit.Hash, renamed)()).Lost() {
		return renamed, nil
	}
	source := Source{Path: from, Before: l.lazyFile(commit.Parent, from)(), Removed: removed}
	candidates := l.candidatesIn(diffs, commit.Parent, commit.Hash)
	return cmp.Or(MoveTarget(a, source, candidates), renamed), l.searchContext().Err()
}

// candidatesIn returns the files that were added or changed between two commits.
func (l *Locator) candidatesIn(diffs []repo.Diff, before, after string) []Candidate {
	var candidates []Candidate
	for _, d := range diffs {
		if d.To.Path != "" {
			candidates = append(candidates, Candidate{
				Path:   d.To.Path,
				Before: l.lazyFile(before, d.From.Path),
				After:  l.lazyFile(after, d.To.Path),
			})
		}
	}
	return candidates
}

func (l *Locator) lazyFile(commit, path string) func() *anchor.File {
	return func() *anchor.File {
		if path == "" {
			return nil
		}
		file, _ := l.fileAt(commit, path)
		return file
	}
}

// findInUncommitted looks for a's lines in the files changed since the commit head.
func (l *Locator) findInUncommitted(a anchor.Anchor, from string, exists bool, head string) (anchor.Location, bool, error) {
	candidates, err := l.uncommittedCandidates(head)
	if err != nil {
		return anchor.Location{}, false, err
	}
	source := Source{Path: from, Before: l.lazyFile(head, from)(), Removed: !exists}
	target := MoveTarget(a, source, candidates)
	if target == "" && !exists {
		target = similarNewFile(source.Before, candidates)
	}
	if target == "" {
		return anchor.Location{}, false, l.searchContext().Err()
	}
	loc, _ := l.findAt(a, target)
	return loc, true, nil
}

func (l *Locator) uncommittedCandidates(head string) ([]Candidate, error) {
	pending, err := l.uncommitted()
	var candidates []Candidate
	for _, p := range pending {
		if !p.Deleted {
			candidates = append(candidates, Candidate{
				Path:   p.Path,
				Before: l.lazyFile(head, p.Path),
				After:  func() *anchor.File { return l.file(p.Path) },
			})
		}
	}
	return candidates, err
}

func (l *Locator) uncommitted() ([]repo.FileStatus, error) {
	if l.status == nil {
		pending, err := l.Repo.Worktree().Status(l.searchContext())
		if err != nil {
			return nil, err
		}
		l.status = &pending
	}
	return *l.status, nil
}

// similarNewFile returns the new file that keeps most of old, as git would call it
// renamed once both are staged.
func similarNewFile(old *anchor.File, candidates []Candidate) string {
	if old == nil {
		return ""
	}
	for _, c := range candidates[:min(len(candidates), maxCandidates)] {
		if after := c.After(); after != nil && old.Resembles(after) && c.Before() == nil {
			return c.Path
		}
	}
	return ""
}
