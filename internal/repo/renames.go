package repo

import (
	"context"
	"strings"
)

// A Rename is a file's two names, and the commit that changed one to the other.
type Rename struct {
	From, To       string
	Commit, Parent string
}

// Renames calls visit with each rename in the commits up to head, newest first.
// It leaves out those up to since, which may be "" or a commit that has gone.
func (l Log) Renames(ctx context.Context, since, head string, visit func(Rename)) error {
	similarity := "--find-renames"
	if l.repo.Partial() {
		similarity += "=100%" // which reads no file
	}
	args := []string{"log", "-z", "--format=%H %P", "--name-status", "--diff-filter=R", similarity, "--ignore-missing", head}
	if since != "" {
		args = append(args, "^"+since)
	}
	// Each is its status, its old path and its new one.
	var rename []string
	var commit, parent string
	return l.records(ctx, call{args: append(args, "--")}, func(record string) bool {
		if len(rename) > 0 || strings.HasPrefix(strings.TrimSpace(record), "R") {
			rename = append(rename, record)
		} else {
			commit, parent, _ = strings.Cut(strings.TrimSpace(record), " ")
		}
		if len(rename) == 3 {
			visit(Rename{From: rename[1], To: rename[2], Commit: commit, Parent: parent})
			rename = nil
		}
		return true
	})
}
