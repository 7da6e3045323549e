package warn

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

// checkGuards checks a file against the work tree's notes that have the literals which it
// holds, and then the default branch's, which no branch can switch off.
func (c *check) checkGuards(f *file, literals []string, mergedLiterals map[string][]string) {
	unchecked := map[string]bool{}
	for _, literal := range literals {
		for _, key := range mergedLiterals[literal] {
			unchecked[key] = true
		}
	}
	for _, n := range candidates(c.view.Notes().Having(index.FieldForbid, literals...)) {
		if c.checkPatterns(n, f) || c.isSupersededOnDefault(*n.doc, n.Note) {
			delete(unchecked, gitstate.GuardKey(n.Note))
		}
	}
	if len(unchecked) == 0 {
		return
	}
	for _, n := range c.merged() {
		if unchecked[gitstate.GuardKey(n)] {
			c.checkPatterns(candidate{Note: n}, f)
		}
	}
}

// isSupersededOnDefault also knows of a successor that is encrypted, which the default branch's guards cannot.
func (c *check) isSupersededOnDefault(d index.Doc, n *vault.Note) bool {
	return slices.ContainsFunc(d.Index().Graph().Replacements(n), func(successor index.Doc) bool {
		return c.view.Trust(successor) == vault.TrustMerged
	})
}

// checkPatterns reports whether it has left nothing untold.
func (c *check) checkPatterns(n candidate, f *file) bool {
	if !c.forbidsAny(n.Note, f) {
		return true
	}
	// Only now is it worth asking git which lines are new.
	nth := map[string]int{}
	for _, v := range c.checker.Check(n.Note, &guard.Code{Path: f.path, Lines: c.added(f, n.Note)}) {
		nth[v.Text]++
		key := vault.DeriveID(n.ID, v.Text, strconv.Itoa(nth[v.Text]))
		if !f.lastWatch.has(toldLine, key) || strings.Contains(f.written, v.Text) {
			b := c.breachOf(n)
			if b == nil {
				return false
			}
			if len(b.forbidden) > maxFiles {
				break
			}
			b.forbidden = textutil.Unique(append(b.forbidden, anchor.Location{Path: f.path, First: v.Line, Last: v.Line}.String()))
		}
		f.watch.add(toldLine, key)
	}
	return true
}

// forbidsAny reports whether a note forbids any of a file's lines, new or not. It asks git
// about uncommitted renames only if a line matches, and one of the note's files has just gone.
func (c *check) forbidsAny(n *vault.Note, f *file) bool {
	matches := func() bool { return len(c.checker.Check(n, f.code())) > 0 }
	if guard.Covers(n, f.path) {
		return matches()
	}
	doesMatch := sync.OnceValue(matches)
	return guard.Covers(c.scope(n, doesMatch), f.path) && doesMatch()
}

// scope returns a note with the names that renames have given its files. Those
// that no commit holds count if they are worth a run of git.
func (c *check) scope(n *vault.Note, isWorthGit func() bool) *vault.Note {
	uncommitted := func(path string) []repo.Diff {
		if fsutil.Exists(filepath.Join(c.work.tree.Root, path)) || !isWorthGit() {
			return nil
		}
		return c.diffsSince(c.head())
	}
	return guard.Followed(n, func(path string) []string { return c.view.Git().Locator.Heirs(path, uncommitted) })
}

// entered reports whether a file came under a note by a rename from the path former.
func (c *check) entered(former string, n *vault.Note) bool {
	always := func() bool { return true }
	versions := []*vault.Note{c.scope(n, always)}
	if at := slices.IndexFunc(c.merged(), func(merged *vault.Note) bool { return merged.ID == n.ID }); at >= 0 {
		versions = append(versions, c.scope(c.merged()[at], always))
	}
	return guard.Entered(former, versions...)
}
