package repo

import (
	"context"
	"strings"
)

// Abandoned returns the newest version of each file under dir that is in a commit
// which only a reflog still names, as after a reset, a rebase or a bisect. It
// leaves out those that such a commit has since deleted.
func (l Log) Abandoned(ctx context.Context, dir string) ([]Entry, error) {
	out, err := l.repo.run(ctx, call{
		args:  []string{"log", "--reflog", "--not", "--all", "--date-order", "-z", "--format=", "--raw", "--no-abbrev", "--no-renames"},
		paths: []string{dir},
	})
	var files []Entry
	seen := map[string]bool{}
	for records := fields(out); len(records) >= 2; records = records[2:] {
		hash, found := newHash(strings.TrimSpace(records[0]))
		path := records[1]
		if found && !seen[path] && strings.Trim(hash, "0") != "" {
			files = append(files, Entry{Path: path, Hash: hash})
		}
		seen[path] = true
	}
	return files, err
}
