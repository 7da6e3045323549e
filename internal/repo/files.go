package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// FirstCommitTimes returns, by path, when each file under dir was first
// committed on this branch. A file that was moved unchanged keeps its time.
func (l Log) FirstCommitTimes(ctx context.Context, dirs ...string) (map[string]time.Time, error) {
	return l.FirstCommitTimesAt(ctx, "HEAD", dirs...)
}

// FirstCommitTimesAt is FirstCommitTimes for the history of any commit.
func (l Log) FirstCommitTimesAt(ctx context.Context, commit string, dirs ...string) (map[string]time.Time, error) {
	out, err := l.repo.run(ctx, call{
		// Only exact renames can be found without reading the files.
		args: []string{
			"log", "--ignore-missing", "--reverse", "--topo-order", "-z", "--format=%at",
			"--name-status", "--find-renames=100%", "--diff-filter=AR", commit,
		},
		paths: dirs,
	})
	if err != nil {
		return nil, err
	}
	times := map[string]time.Time{}
	var when time.Time
	for rest := fields(out); len(rest) > 0; rest = rest[1:] {
		switch word := strings.TrimSpace(rest[0]); {
		case word == "A" && len(rest) > 1:
			if _, seen := times[rest[1]]; !seen {
				times[rest[1]] = when
			}
			rest = rest[1:]
		case strings.HasPrefix(word, "R") && len(rest) > 2:
			times[rest[2]] = when
			if first, seen := times[rest[1]]; seen {
				times[rest[2]] = first
			}
			rest = rest[2:]
		default:
			seconds, _ := strconv.ParseInt(word, 10, 64)
			when = time.Unix(seconds, 0).UTC()
		}
	}
	return times, nil
}

// Tracked returns the files at or under paths that are staged or committed.
func (w Worktree) Tracked(ctx context.Context, paths ...string) (map[string]bool, error) {
	tracked := map[string]bool{}
	args := []string{"ls-files", "-z", "--cached"}
	if len(paths) > 0 && w.repo.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD") != "" {
		args = append(args, "--with-tree=HEAD") // adds files whose removal is staged
	}
	// Windows limits a command line to 32,767 characters.
	for some := range slices.Chunk(paths, 100) {
		out, err := w.repo.run(ctx, call{args: args, paths: some})
		if err != nil {
			return nil, err
		}
		for _, path := range fields(out) {
			tracked[path] = true
		}
	}
	return tracked, nil
}

// EverAdded returns, sorted, the Markdown files that any commit of any branch
// or tag has held under dir.
func (l Log) EverAdded(ctx context.Context, dir string) ([]string, error) {
	out, err := l.repo.run(ctx, call{
		args: []string{
			"log", "--exclude=refs/stash", "--all", "--full-history",
			"-z", "--format=", "--name-only", "--no-renames", "--diff-filter=A",
		},
		paths: []string{dir},
	})
	if err != nil {
		return nil, err
	}
	paths := slices.DeleteFunc(fields(out), func(path string) bool {
		return !strings.HasSuffix(strings.ToLower(path), ".md")
	})
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
