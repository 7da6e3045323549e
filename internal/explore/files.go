package explore

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/ignore"
)

func isGitDir(name string) bool {
	return strings.EqualFold(name, ".git")
}

// rulesAbove returns the rules of the folders above name, and whether they
// ignore it or a folder on the way.
func (t Workspace) rulesAbove(ctx context.Context, name string, isDir bool) (rules ignore.Rules, ignored bool) {
	if t.Repo != nil {
		for _, file := range t.Repo.Config().ExcludeFiles(ctx) {
			rules = rules.WithFile(file, "")
		}
	}
	if name == "." {
		return rules, false
	}
	rules, ignored = rules.Descend(t.Root, name, isDir)
	return rules, ignored || slices.ContainsFunc(strings.Split(name, "/"), isGitDir)
}

func errIgnored(path string) error {
	return fmt.Errorf("%s is ignored by git, so it is not explored; read it as text", path)
}

// trackedIgnored returns the files at or below name that git tracks although a
// rule matches them. Like walk, it follows no symlink.
func (t Workspace) trackedIgnored(ctx context.Context, name string) []string {
	if t.Repo == nil {
		return nil
	}
	names, _ := t.Repo.Config().TrackedIgnored(ctx, name) // without git, the rules alone decide
	return slices.DeleteFunc(names, func(name string) bool {
		file := t.Repo.Abs(name)
		resolved, _ := fsutil.Resolve(file)
		info, err := os.Lstat(file)
		return err != nil || resolved != file || !info.Mode().IsRegular()
	})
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
