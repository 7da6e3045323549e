package repo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Revision is one commit in the history of a file.
type Revision struct {
	Hash    string    `json:"hash"`
	Author  string    `json:"author"`
	Time    time.Time `json:"time"`
	Subject string    `json:"subject"`
	// Parent is the first parent, or "" where this clone's history starts.
	Parent string `json:"-"`
	// Path is what the file was called then. Only History sets it.
	Path string `json:"path,omitempty"`
}

const revisionFormat = "--format=%H%x1f%P%x1f%aN%x1f%at%x1f%s"

func parseRevision(record string) Revision {
	f := append(strings.SplitN(record, "\x1f", 5), "", "", "", "")
	parent, _, _ := strings.Cut(f[1], " ")
	seconds, _ := strconv.ParseInt(f[3], 10, 64)
	return Revision{Hash: f[0], Parent: parent, Author: f[2], Time: time.Unix(seconds, 0).UTC(), Subject: f[4]}
}

// records hands git's NUL-ended records to visit as git finds them, and ends
// git as soon as visit returns false, so an old history is not walked in vain.
func (l Log) records(ctx context.Context, c call, visit func(string) bool) error {
	c.env = append(c.env, "GIT_FLUSH=1")
	out, err := l.repo.start(ctx, c)
	if err != nil {
		return err
	}
	for {
		record, err := out.ReadString(0)
		if errors.Is(err, io.EOF) {
			return out.wait()
		}
		if err != nil || !visit(strings.TrimSuffix(record, "\x00")) {
			out.stop()
			return err
		}
	}
}

// Revisions calls visit with each commit up to head that changed the file at
// path, newest first, until visit returns false.
func (l Log) Revisions(ctx context.Context, head, path string, visit func(Revision) bool) error {
	return l.records(ctx, call{args: []string{"log", "-z", revisionFormat, head}, paths: []string{path}}, func(record string) bool {
		return visit(parseRevision(record))
	})
}

// History returns the commits up to head that changed a file, newest first,
// back through its renames to the one that added it, and its former paths.
func (l Log) History(ctx context.Context, head, path string) (commits []Revision, former []string, err error) {
	// git's own --follow would take a new file for a copy of a similar one.
	for len(former) < maxRenames {
		var added *Revision
		log := call{args: []string{"log", "-z", revisionFormat, "--name-status", "--no-renames", head}, paths: []string{path}}
		err := l.records(ctx, log, func(record string) bool {
			if strings.Contains(record, "\x1f") {
				commit := parseRevision(record)
				commit.Path = path
				commits = append(commits, commit)
			} else if strings.TrimSpace(record) == "A" {
				added = &commits[len(commits)-1]
			}
			return added == nil
		})
		if err != nil || added == nil || added.Parent == "" {
			return commits, former, err
		}
		diffs, err := l.repo.DiffRenames(ctx, added.Parent, added.Hash, false)
		old := ""
		for _, d := range diffs {
			if d.To.Path == path {
				old = d.From.Path
			}
		}
		if old == "" {
			return commits, former, err
		}
		former = append(former, old)
		head = added.Parent
		path = old
	}
	return commits, former, nil
}

const maxRenames = 16

// Blame returns the commits that last changed lines first to last of a file in
// the work tree, leaving out lines that are not committed yet.
func (l Log) Blame(ctx context.Context, path string, first, last int) ([]string, error) {
	blame := func(option string) (string, error) {
		// blame takes a plain path, not a pathspec.
		args := []string{"blame", "--incremental", "--no-textconv", option, "-w", "-L", fmt.Sprint(first, ",", last), "--", path}
		return l.repo.run(ctx, call{args: args, online: true})
	}
	out, err := blame("--no-progress")
	if err != nil {
		// A blame.ignoreRevsFile that is set for all repositories fails in those that lack it.
		out, err = blame("--no-ignore-revs-file")
	}
	var commits []string
	hash := ""
	for line := range strings.SplitSeq(out, "\n") {
		key, _, _ := strings.Cut(line, " ")
		switch {
		case hash == "":
			hash = key
		case key == "summary" && strings.Trim(hash, "0") != "": // given once for each commit
			commits = append(commits, hash)
		case key == "filename":
			hash = ""
		}
	}
	return commits, err
}

// DiffOf returns the files that a commit changed. It returns none for the
// commit at which a shallow clone starts, which only seems to add every file.
// A first commit does add every file, so for that only those under dir are given.
func (l Log) DiffOf(ctx context.Context, commit, dir string) ([]Diff, error) {
	if strings.Contains(readLine(l.repo.CommonDir, "shallow"), commit) {
		return nil, nil
	}
	parents, err := l.repo.resolve(ctx, commit+"^")
	if err != nil {
		return nil, err
	}
	if parents[0] == "" {
		return l.repo.Diff(ctx, "", commit, dir)
	}
	return l.repo.Diff(ctx, parents[0], commit)
}

// Reverted returns the commits that those after base, up to head, say they
// revert, leaving out any whose revert is itself reverted. With base "",
// the whole history is read.
func (l Log) Reverted(ctx context.Context, base, head string) ([]string, error) {
	if base != "" {
		head = base + ".." + head
	}
	out, err := l.repo.git(ctx, "log", "-z", "--topo-order", "--format=%H %B", "--grep=This reverts commit", head, "--")
	if err != nil {
		return nil, err
	}
	reverts := regexp.MustCompile(`This reverts commit\s+([0-9a-f]{7,64})`)
	var reverted []string
	undone := map[string]bool{}
	for _, record := range fields(out) {
		hash, message, _ := strings.Cut(record, " ")
		if undone[hash] {
			continue
		}
		for _, match := range reverts.FindAllStringSubmatch(message, -1) {
			commits, err := l.repo.resolve(ctx, match[1])
			if err != nil {
				return nil, err
			}
			if commit := commits[0]; commit != "" && !undone[commit] {
				undone[commit] = true
				reverted = append(reverted, commit)
			}
		}
	}
	return reverted, nil
}

// CommitAt returns the commit that head's branch was at by a time, or "".
func (l Log) CommitAt(ctx context.Context, head string, when time.Time) (string, error) {
	out, err := l.repo.git(ctx, "rev-list", "-1", "--first-parent", "--before="+when.UTC().Format(time.RFC3339), head, "--")
	return strings.TrimSpace(out), err
}
