package gitstate

import (
	"context"
	"os"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/vault"
)

const (
	renamesName = "renames"
	// maxRenamesSize keeps the newest renames to what a hook reads in no time.
	maxRenamesSize = 1 << 20
)

// FormerPaths returns what the files, or those in the folders, were called
// before a commit renamed them, unless another file has taken the name.
func (m *Resolver) FormerPaths(paths []string) []string {
	renames := m.renames()
	all, seen := slices.Clone(paths), map[string]bool{}
	for i := 0; i < len(all); i++ {
		for _, after := range strings.Split(renames, "\n"+all[i])[1:] {
			line, _, _ := strings.Cut(after, "\n")
			below, old, _ := strings.Cut(line, "\x00")
			if (below == "" || below[0] == '/') && !seen[old] && !m.exists(old) {
				all, seen[old] = append(all, old), true
			}
		}
	}
	return all[len(paths):]
}

// UncommittedRenames is FormerPaths for renames that no commit holds yet. It runs git.
func (m *Resolver) UncommittedRenames(paths []string) []string {
	var former []string
	for _, path := range paths {
		for _, old := range m.Deleted(path) {
			if m.Locate(anchor.Anchor{Path: old}, new(vault.Note)).Path == path {
				former = append(former, old)
			}
		}
	}
	return append(former, m.FormerPaths(former)...)
}

// renames returns a line for each rename in history: the new path, a NUL and the
// old one. It is one list, so that a hook need not ask git about each file, and
// git is asked only about the commits that are new.
func (m *Resolver) renames() string {
	tips, err := m.Tips()
	if err != nil || tips.Head == "" {
		return ""
	}
	data, _ := os.ReadFile(m.cache.path(renamesName))
	header, known, _ := strings.Cut(string(data), "\n")
	since, extent, _ := strings.Cut(header, " ")
	// What a hook had no time for is left to a caller that has.
	const hurried = "hurried"
	if whole := m.Repo.ShallowSig(); extent != whole && (extent != hurried || !m.NoWait) {
		since, known, extent = "", "", whole
	}
	if since == tips.Head {
		return "\n" + known
	}
	// Time that was spent on other searches must not pass for the end of history.
	ctx, cancel := context.WithTimeout(context.Background(), m.patience())
	defer cancel()
	var added strings.Builder
	if err := m.Repo.Renames(ctx, since, tips.Head, func(from, to string) {
		if added.Len() < maxRenamesSize {
			added.WriteString(to + "\x00" + from + "\n")
		}
	}); err != nil && m.NoWait {
		extent = hurried
	}
	if known = added.String() + known; len(known) > maxRenamesSize {
		known = known[:strings.LastIndexByte(known[:maxRenamesSize], '\n')+1]
	}
	m.cache.write(renamesName, []byte(tips.Head+" "+extent+"\n"+known))
	return "\n" + known
}
