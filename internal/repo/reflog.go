package repo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"memvault/internal/fsutil"
)

// LastCommitted returns when the work tree last made a commit, if that is the
// last thing that moved HEAD, or else the zero time.
func (l Reflog) LastCommitted() time.Time {
	return lastLogged(filepath.Join(l.repo.GitDir, "logs", "HEAD"), "commit")
}

// Size returns the length of the work tree's log, which grows whenever HEAD moves.
func (l Reflog) Size() int64 {
	return sizeOf(filepath.Join(l.repo.GitDir, "logs", "HEAD"))
}

// BeforeCommits returns where HEAD was before the run of plain commits that ends the log, or "".
// It takes only those logged since the log had a size, and dated since a time.
func (l Reflog) BeforeCommits(size int64, since time.Time) (commit string) {
	const longest = 16 << 10
	tail, _ := tailOf(filepath.Join(l.repo.GitDir, "logs", "HEAD"), min(longest, max(0, l.Size()-size)))
	for _, line := range slices.Backward(strings.Split(string(tail), "\n")) {
		// "old new name <address> seconds zone", a tab and a message.
		entry, message, _ := strings.Cut(line, "\t")
		about := strings.Fields(entry)
		action, _, _ := strings.Cut(message, ":")
		if action != "commit" && action != "commit (amend)" || len(about) < 5 || len(about[0]) != len(about[1]) {
			break
		}
		// A date can be set, so the last commit's is not asked for.
		if seconds, _ := strconv.ParseInt(about[len(about)-2], 10, 64); commit != "" && seconds < since.Unix() {
			break
		}
		commit = about[0]
	}
	return commit
}

// LeftAfterCommit returns the branch that the work tree last committed to, if it
// has since left that branch, or else "".
func (l Reflog) LeftAfterCommit() string {
	tail, _ := tailOf(filepath.Join(l.repo.GitDir, "logs", "HEAD"), 4096)
	left := ""
	for _, line := range slices.Backward(strings.Split(string(tail), "\n")) {
		_, message, _ := strings.Cut(line, "\t")
		if move, ok := strings.CutPrefix(message, "checkout: moving from "); ok {
			left, _, _ = strings.Cut(move, " ")
		}
		if !strings.HasPrefix(message, "commit") {
			continue
		}
		if left != "" && l.repo.hasBranch(left) {
			return left
		}
		break
	}
	return ""
}

// LastShared returns when the branch was last committed to or pushed.
func (l Reflog) LastShared() time.Time {
	times := []time.Time{l.LastCommitted(), lastLogged(l.pushLog(), "update by push")}
	return slices.MaxFunc(times, time.Time.Compare)
}

// SharingSig changes whenever LastShared may have.
func (l Reflog) SharingSig() string {
	return fmt.Sprint(l.Size(), sizeOf(l.pushLog()))
}

func (l Reflog) pushLog() string {
	return filepath.Join(l.repo.CommonDir, "logs", "refs", "remotes", "origin", l.repo.Branch())
}

func sizeOf(file string) int64 {
	info, err := os.Stat(file)
	if err != nil {
		return 0
	}
	return info.Size()
}

// lastLogged returns when a reflog was last written, if its last entry's message
// starts with action. The entry's own date can be set, and is only to the second.
func lastLogged(reflog, action string) time.Time {
	tail, written := tailOf(reflog, 4096)
	_, message, _ := strings.Cut(string(tail[bytes.LastIndexByte(tail, '\n')+1:]), "\t")
	if !strings.HasPrefix(message, action) {
		return time.Time{}
	}
	return written
}

// tailOf returns the end of a reflog, and when that was last written.
func tailOf(reflog string, length int64) ([]byte, time.Time) {
	file, err := os.Open(reflog)
	if err != nil {
		return nil, time.Time{}
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, time.Time{}
	}
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-length), length))
	return bytes.TrimSpace(tail), info.ModTime()
}

// HasHadBranch reports whether a branch exists, or the work tree has lately been on it.
func (l Reflog) HasHadBranch(name string) bool {
	tail, _ := tailOf(filepath.Join(l.repo.GitDir, "logs", "HEAD"), 256<<10)
	return bytes.Contains(tail, []byte("\tcheckout: moving from "+name+" to ")) || l.repo.hasBranch(name)
}

// Stashes reports whether a stash holds an untracked file at path.
func (l Log) Stashes(ctx context.Context, path string) bool {
	dir := l.repo.CommonDir
	if !fsutil.Exists(filepath.Join(dir, "logs", "refs", "stash")) && !fsutil.Exists(filepath.Join(dir, "reftable")) {
		return false
	}
	stashes, _ := l.repo.git(ctx, "rev-list", "--walk-reflogs", "refs/stash", "--")
	objects := l.repo.Objects(ctx)
	defer objects.Close()
	for stash := range strings.FieldsSeq(stashes) {
		// A stash's third parent has the untracked files.
		if untracked, err := l.repo.Resolve(ctx, stash+"^3"); err == nil {
			if _, err := objects.Stat(untracked, path); err == nil {
				return true
			}
		}
	}
	return false
}
