package review

import (
	"slices"

	"memvault/internal/guard"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// entered reports whether a file came under a note by a rename from the path former.
func (c *code) entered(former string, scope, merged *vault.Note) bool {
	if merged != nil {
		merged = guard.Followed(merged, c.heirs)
	}
	return guard.Entered(former, scope, merged)
}

// heirs returns the names that renames, before the change or in it, have given a file or folder.
func (c *code) heirs(path string) []string {
	heirs, known := c.heirsOf[path]
	if !known && !c.arrives(path) {
		heirs = c.baseHistory.Heirs(path, func(string) []repo.Diff { return c.diffs })
		if c.baseHistory.MissedRenames() {
			c.limits = append(c.limits, "History was too long to be read for all renames, so a pattern may not have followed its files.")
		}
	}
	c.heirsOf[path] = heirs
	return heirs
}

// arrives reports whether a path is newer than the base, which spares a search of history for it.
func (c *code) arrives(path string) bool {
	if _, missing := c.objects.Stat(c.base, path); missing == nil {
		return false
	}
	_, missing := c.objects.Stat(c.tip, path)
	return missing == nil || slices.ContainsFunc(c.diffs, func(d repo.Diff) bool { return textutil.IsAtOrBelow(d.To.Path, path) })
}

// formerPaths returns what a file was called before the change, and earlier on the branch that it is to join.
func (c *code) formerPaths(path string) []string {
	paths := []string{path}
	for _, d := range c.change.diffs {
		if d.To.Path == path && d.From.Path != "" {
			paths = append(paths, d.From.Path)
		}
	}
	return append(paths[1:], c.tipHistory.FormerPaths(paths)...)
}
