package explore

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/ignore"
)

func isGitDir(name string) bool {
	return strings.EqualFold(name, ".git")
}

// rulesAbove returns the rules of the folders above name, and whether they
// ignore it or a folder on the way.
func (t Workspace) rulesAbove(name string, isDir bool) (rules ignore.Rules, ignored bool) {
	for _, file := range t.ExcludeFiles {
		rules = rules.WithFile(file, "")
	}
	if name == "." {
		return rules, false
	}
	rules, ignored = rules.Descend(t.Root, name, isDir)
	return rules, ignored || slices.ContainsFunc(strings.Split(name, "/"), isGitDir)
}

// walk calls visit for each file in or below a folder that is not ignored.
// It follows no symlink, and passes over folders that it cannot read.
func (t Workspace) walk(folder string, rules ignore.Rules, visit func(name string)) {
	dir := filepath.Join(t.Root, folder)
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() == ".gitignore" && e.Type().IsRegular() }) {
		rules = rules.WithFile(filepath.Join(dir, ".gitignore"), folder)
	}
	for _, entry := range entries {
		name := folder + entry.Name()
		switch {
		case isGitDir(entry.Name()) || rules.Match(name, entry.IsDir()):
		case entry.IsDir():
			t.walk(name+"/", rules, visit)
		case entry.Type().IsRegular():
			visit(name)
		}
	}
}
