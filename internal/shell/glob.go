package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
)

// maxListed is how many names are looked at for the globs of one command line.
const maxListed = 2000

// A globber expands globs within a bound, which filepath.Glob has not.
type globber struct {
	listed int
}

// matches returns the paths that match an absolute pattern. It returns none if
// there are more than maxFiles, as that is a search and no read.
func (g *globber) matches(pattern string) []string {
	paths := g.expand(pattern)
	if len(paths) > maxFiles {
		return nil
	}
	slices.Sort(paths)
	return paths
}

func (g *globber) expand(pattern string) []string {
	parent, name := filepath.Dir(pattern), filepath.Base(pattern)
	// A folder may have a name such as [id].
	if !hasWildcard(pattern) || parent == pattern || fsutil.Exists(pattern) {
		return []string{pattern}
	}
	var paths []string
	for _, dir := range g.expand(parent) {
		for _, found := range g.namesIn(dir, name) {
			paths = append(paths, filepath.Join(dir, found))
		}
	}
	return paths
}

func (g *globber) namesIn(dir, pattern string) []string {
	if g.listed++; g.listed >= maxListed {
		return nil
	}
	if !hasWildcard(pattern) && fsutil.Exists(filepath.Join(dir, pattern)) {
		return []string{pattern}
	}
	// To open a pipe would block.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() || !hasWildcard(pattern) {
		return nil
	}
	folder, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = folder.Close() }()
	names, _ := folder.Readdirnames(maxListed - g.listed) // what cannot be listed does not match
	g.listed += len(names)
	return slices.DeleteFunc(names, func(name string) bool {
		matched, _ := filepath.Match(pattern, name)
		return !matched || name[0] == '.' && pattern[0] != '.'
	})
}

func hasWildcard(text string) bool {
	return strings.ContainsAny(text, "*?[")
}
