package repo

import (
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
)

// submodules returns the paths that .gitmodules lists.
func (r *Repo) submodules() []string {
	var paths []string
	for line := range strings.Lines(readLine(r.Root, ".gitmodules")) {
		if key, path, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" {
			paths = append(paths, strings.Trim(strings.TrimSpace(path), `"`))
		}
	}
	return paths
}

// InAbsentSubmodule reports, without starting git, whether path is inside a
// submodule that has not been checked out.
func (r *Repo) InAbsentSubmodule(path string) bool {
	for _, dir := range r.submodules() {
		if strings.HasPrefix(path, dir+"/") {
			return !fsutil.Exists(r.Abs(dir + "/.git"))
		}
	}
	return false
}

// Superproject returns the repository of which r is a submodule, or nil.
func (r *Repo) Superproject() *Repo {
	parent, err := Find(filepath.Dir(r.Root))
	if err != nil {
		return nil
	}
	path, _ := fsutil.Within(parent.Root, r.Root)
	if !slices.Contains(parent.submodules(), filepath.ToSlash(path)) {
		return nil
	}
	return parent
}
