package gitstate

import (
	"context"
	"os"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	renamesName = "renames"
	// maxRenamesSize keeps the newest renames to what a hook reads in no time.
	maxRenamesSize = 1 << 20
)

// FormerPaths returns what the files, or those in the folders, were called
// before a commit renamed them, unless another file has taken the name.
func (l *Locator) FormerPaths(paths []string) []string {
	renames := l.renames()
	all, seen := slices.Clone(paths), map[string]bool{}
	for i := 0; i < len(all); i++ {
		for _, after := range strings.Split(renames, "\n"+all[i])[1:] {
			line, _, _ := strings.Cut(after, "\n")
			below, old, _ := strings.Cut(line, "\x00")
			if textutil.IsAtOrBelow(below, "") && !seen[old] && !l.exists(old) {
				all = append(all, old)
				seen[old] = true
			}
		}
	}
	return all[len(paths):]
}

// UncommittedRenames is FormerPaths for renames that no commit holds yet. It runs git.
func (l *Locator) UncommittedRenames(paths []string) []string {
	var former []string
	for _, path := range paths {
		for _, old := range l.Deleted(path) {
			if l.Locate(anchor.Anchor{Path: old}, new(vault.Note)).Path == path {
				former = append(former, old)
			}
		}
	}
	return append(former, l.FormerPaths(former)...)
}

// renames returns a line for each rename in history: the new path, a NUL and the
// old one. Above those of a commit is a line of a NUL, that commit and its parent.
// It is one list, so that a hook need not ask git about each file, and
// git is asked only about the commits that are new.
func (l *Locator) renames() string {
	if l.renameList == nil {
		l.renameList = new(l.loadRenames())
	}
	return *l.renameList
}

// parsedRenames returns what renames lists.
func (l *Locator) parsedRenames() (all []repo.Rename) {
	var commit, parent string
	for line := range strings.SplitSeq(l.renames(), "\n") {
		if to, from, _ := strings.Cut(line, "\x00"); to != "" {
			all = append(all, repo.Rename{From: from, To: to, Commit: commit, Parent: parent})
		} else {
			commit, parent, _ = strings.Cut(from, " ")
		}
	}
	return all
}

// MissedRenames reports whether history was too long to be read for renames in time.
func (l *Locator) MissedRenames() bool { return l.missedRenames }

func (l *Locator) loadRenames() string {
	tips, err := l.Tips()
	if err != nil || tips.Head == "" {
		return ""
	}
	data, _ := os.ReadFile(l.cache.path(renamesName))
	header, known, _ := strings.Cut(string(data), "\n")
	since, extent, _ := strings.Cut(header, " ")
	// What a hook had no time for is left to a caller that has.
	const partial = "partial"
	if whole := l.Repo.ShallowSig(); extent != whole && (extent != partial || !l.NoWait) {
		since, known, extent = "", "", whole
	}
	if since == tips.Head {
		return "\n" + known
	}
	// Time that was spent on other searches must not pass for the end of history.
	ctx, cancel := context.WithTimeout(l.ctx, l.searchTimeout())
	defer cancel()
	var added strings.Builder
	commit := ""
	err = l.Repo.Log().Renames(ctx, since, tips.Head, func(r repo.Rename) {
		if added.Len() >= maxRenamesSize {
			return
		}
		if r.Commit != commit {
			commit = r.Commit
			added.WriteString("\x00" + r.Commit + " " + r.Parent + "\n")
		}
		added.WriteString(r.To + "\x00" + r.From + "\n")
	})
	l.missedRenames = err != nil || added.Len() >= maxRenamesSize
	if err != nil && l.NoWait {
		extent = partial
	}
	known = added.String() + known
	if len(known) > maxRenamesSize {
		known = known[:strings.LastIndexByte(known[:maxRenamesSize], '\n')+1]
	}
	if l.ctx.Err() == nil {
		l.cache.write(renamesName, []byte(tips.Head+" "+extent+"\n"+known))
	}
	return "\n" + known
}
