package capture

import (
	"context"
	"maps"
	"slices"
	"strings"

	"memvault/internal/distill"
	"memvault/internal/guard"
	"memvault/vault"
)

// vetPatterns drops each of a model's patterns that the files which the session
// edited still match, or that is so common in the others that it must be too wide.
func (t *tree) vetPatterns(ctx context.Context, n *vault.Note, changes []distill.Change) {
	const mostElsewhere, mostFiles, mostSteps = 10, 2000, 100_000_000
	if len(n.Forbid) == 0 {
		return
	}
	edited := map[string]distill.Change{}
	for _, change := range changes {
		edited[change.Path] = change
	}
	checker := guard.Checker{Budget: mostSteps}
	elsewhere := map[string]int{}
	paths := t.covered(ctx, n, edited)
	for _, path := range paths[:min(len(paths), mostFiles)] {
		change, isEdited := edited[path]
		change.Path = path
		code := &guard.Code{Path: path, Lines: guard.Lines(t.content(ctx, change))}
		n.Forbid = slices.DeleteFunc(n.Forbid, func(pattern string) bool {
			count := len(checker.Check(&vault.Note{Forbid: []string{pattern}}, code))
			elsewhere[pattern] += count
			return isEdited && count > 0 || elsewhere[pattern] > mostElsewhere || checker.Exhausted()
		})
	}
}

// covered returns the files that a note's patterns apply to, the edited ones first.
func (t *tree) covered(ctx context.Context, n *vault.Note, edited map[string]distill.Change) []string {
	var tracked map[string]bool
	if t.Repo != nil {
		tracked, _ = t.Repo.Worktree().Tracked(ctx, ".") // without them, the session's own files decide
	}
	maps.DeleteFunc(tracked, func(path string, _ bool) bool { return edited[path].Path != "" })
	paths := slices.Concat(slices.Sorted(maps.Keys(edited)), slices.Sorted(maps.Keys(tracked)))
	return slices.DeleteFunc(paths, func(path string) bool {
		return strings.HasPrefix(path, t.PathOf("")+"/") || !guard.Covers(n, path)
	})
}
