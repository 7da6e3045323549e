package repo

import (
	"context"
	"strings"
)

// Renames calls visit with each rename in the commits up to head, newest first.
// It leaves out those up to since, which may be "" or a commit that has gone.
func (l Log) Renames(ctx context.Context, since, head string, visit func(from, to string)) error {
	similarity := "--find-renames"
	if l.repo.Partial() {
		similarity += "=100%" // which reads no file
	}
	args := []string{"log", "-z", "--format=", "--name-status", "--diff-filter=R", similarity, "--ignore-missing", head}
	if since != "" {
		args = append(args, "^"+since)
	}
	// Each is its status, its old path and its new one.
	var rename []string
	return l.records(ctx, call{args: append(args, "--")}, func(record string) bool {
		if len(rename) > 0 || strings.HasPrefix(strings.TrimSpace(record), "R") {
			rename = append(rename, record)
		}
		if len(rename) == 3 {
			visit(rename[1], rename[2])
			rename = nil
		}
		return true
	})
}
