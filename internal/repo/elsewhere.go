package repo

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// VersionsOutside returns the hashes that the file at path has in commits outside
// head's history: those of other branches and work trees, stashes and the reflog.
func (l Log) VersionsOutside(ctx context.Context, head, path string) ([]string, error) {
	args := versionsLog("--reflog")
	if head != "" {
		args = append(args, "^"+head)
	}
	out, err := l.repo.run(ctx, call{args: args, paths: []string{path}})
	var hashes []string
	for _, record := range fields(out) {
		if hash, found := newHash(record); found && !slices.Contains(hashes, hash) {
			hashes = append(hashes, hash)
		}
	}
	return hashes, err
}

// versionsLog returns the arguments that list each version of a file in the commits of every ref.
func versionsLog(more string) []string {
	return []string{
		"log", "--all", more, "--full-history", "-m", "-z",
		"--format=", "--raw", "--no-abbrev", "--no-renames", "--diff-filter=AM",
	}
}

// newHash reads a record of --raw: ":oldmode newmode oldhash newhash status".
func newHash(record string) (hash string, found bool) {
	about := strings.Fields(record)
	if len(about) != 5 || about[0][0] != ':' {
		return "", false
	}
	return about[3], true
}

// OtherWorktrees returns the tops of the clone's other work trees, without
// starting git. They may have been deleted.
func (r *Repo) OtherWorktrees() []string {
	var roots []string
	if filepath.Base(r.CommonDir) == ".git" {
		roots = append(roots, filepath.Dir(r.CommonDir))
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if target := readLine(dir, "gitdir"); target != "" {
			roots = append(roots, filepath.Dir(follow(dir, target)))
		}
	}
	return slices.DeleteFunc(roots, func(root string) bool { return root == r.Root })
}
