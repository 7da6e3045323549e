package repo

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// IgnoredBy returns the rule that keeps the first ignored one of the paths out
// of git, as "FILE:LINE: PATTERN", or "" if git would take them all. The paths
// need not exist.
func (c Config) IgnoredBy(ctx context.Context, paths ...string) (string, error) {
	out, err := c.repo.run(ctx, call{
		args:  []string{"check-ignore", "--no-index", "--verbose", "-z", "--stdin"},
		stdin: strings.NewReader(strings.Join(paths, "\x00")),
	})
	if failure, ok := errors.AsType[*GitError](err); ok && failure.ExitCode == 1 {
		return "", nil
	}
	// Each match is four fields: file, line, pattern and path.
	for fields := strings.Split(out, "\x00"); len(fields) >= 4; fields = fields[4:] {
		if !strings.HasPrefix(fields[2], "!") {
			return fmt.Sprintf("%s:%s: %s", fields[0], fields[1], fields[2]), nil
		}
	}
	return "", err
}

// Ignored returns the untracked paths under dir that git ignores. A folder that
// a rule names stands for all that is in it, and ends in a slash.
func (c Config) Ignored(ctx context.Context, dir string) ([]string, error) {
	out, err := c.repo.run(ctx, call{
		args:  []string{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"},
		paths: []string{dir},
	})
	var paths []string
	for _, record := range fields(out) {
		if path, ignored := strings.CutPrefix(record, "!! "); ignored {
			paths = append(paths, path)
		}
	}
	return paths, err
}
