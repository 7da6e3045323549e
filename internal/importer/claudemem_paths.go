package importer

import (
	"os"
	"path"
	"path/filepath"
	"strings"
)

// repoPath returns the path from the top of the work tree to a file that
// claude-mem recorded, perhaps on another machine, or "" if it lay outside.
func repoPath(file, project, root string) string {
	file = path.Clean(strings.ReplaceAll(file, `\`, "/"))
	absolute := path.IsAbs(file) || strings.HasPrefix(file, "~/") || len(file) > 2 && file[1:3] == ":/"
	if !absolute {
		if file == "." || file == ".." || strings.HasPrefix(file, "../") {
			return ""
		}
		return file
	}
	if rel, ok := strings.CutPrefix(file, filepath.ToSlash(root)+"/"); ok {
		return rel
	}
	// A project is named after its folder. That name may recur, as in
	// /home/shop/shop/shop/cart.py, so a path that exists here is preferred.
	var first string
	folders := strings.Split(file, "/")
	for i, folder := range folders[:len(folders)-1] {
		if !strings.EqualFold(folder, path.Base(project)) {
			continue
		}
		rel := path.Join(folders[i+1:]...)
		if _, err := os.Lstat(filepath.Join(root, rel)); err == nil {
			return rel
		}
		if first == "" {
			first = rel
		}
	}
	return first
}
