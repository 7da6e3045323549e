package warn

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/memory"
	"memvault/internal/repo"
	"memvault/internal/shell"
	"memvault/internal/textutil"
	"memvault/internal/workspace"
	"memvault/vault"
)

const (
	maxFiles = 100
	// gitWait is how long a hook waits for git to list what has changed.
	gitWait = 300 * time.Millisecond
	// justNow is how long ago a command that has just ended may have done its work.
	justNow = 2 * time.Minute
	// asItEnded is how close to its end a command must have done it, where others could have too.
	asItEnded = 5 * time.Second
)

// work is the files that an agent may have edited.
type work struct {
	tree  workspace.Workspace
	paths []string
	// base is the commit to compare them with, or "" for the last one.
	base string
	// written is what a tool has put into the file writtenTo.
	written, writtenTo string
}

// workAt finds the files as cheaply as the event allows. A tool names them. A
// command often does, and the rest of what commands did is asked of git at a
// commit and at the next prompt.
func workAt(ctx context.Context, env *memory.Env, e event.Event, seen *record) (w work) {
	w.tree = env.Workspace
	switch {
	case e.Kind == event.Prompt:
		if env.Repo != nil {
			seen.follow(env.Root, env.Repo.Reflog().Size()) // the commits so far are not the next command's
		}
		if seen.hasUnsweptCommands() {
			seen.add(swept)
			w.paths = w.unchecked(uncommitted(ctx, env.Repo), seen)
		}
	case e.Tool.Action == event.Edit:
		w.tree = env.Around(e)
		w.paths = w.inTree(e.Dir, e.Tool.Paths)
		if first := w.inTree(e.Dir, e.Tool.Paths[:min(len(e.Tool.Paths), 1)]); len(first) > 0 {
			w.written, w.writtenTo = e.Tool.Written, first[0]
		}
	default:
		if !seen.hasUnsweptCommands() {
			seen.add(ranCommand)
		}
		use := shell.UseOf(e.Tool.Input, e.Dir)
		named := justWritten(e.Dir, slices.Concat(use.Files, fileNames(e.Tool.Input)))
		w.tree = env.Around(event.Event{Dir: e.Dir, Tool: &event.Tool{Paths: named}})
		w.base = w.beforeCommits(seen, e.Subagent, slices.Contains(use.Programs, "git commit"))
		w.paths = append(w.committed(ctx), w.unchecked(w.inTree(e.Dir, named), seen)...)
	}
	notes := w.tree.PathOf("")
	w.paths = slices.DeleteFunc(textutil.Unique(w.paths), func(path string) bool { return vault.Holds(notes, path) })
	w.paths = w.paths[:min(len(w.paths), maxFiles)]
	return w
}

func absolute(dir, file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(dir, file)
}

func (w work) inTree(dir string, files []string) (paths []string) {
	for _, file := range files[:min(len(files), maxFiles)] {
		if path, inside := w.tree.Rel(absolute(dir, file)); inside {
			paths = append(paths, path)
		}
	}
	return paths
}

// unchecked returns the files that have changed since the session last had them checked.
func (w work) unchecked(paths []string, seen *record) (changed []string) {
	for _, path := range paths {
		sig, _ := fsutil.SigOf(filepath.Join(w.tree.Root, path))
		if key := keyOf(path, fmt.Sprint(sig)); len(changed) < maxFiles && !seen.has(key) {
			seen.add(key)
			changed = append(changed, path)
		}
	}
	return changed
}

// fileNames returns the first words of a command that could name a file, also in a script.
func fileNames(command string) (names []string) {
	const longest, most = 4 << 10, 12
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("'\"`(),;=<>|&", r) }
	for word := range strings.FieldsFuncSeq(command[:min(len(command), longest)], separates) {
		if len(names) < most && strings.Contains(strings.Trim(word, "./"), ".") {
			names = append(names, word)
		}
	}
	return names
}

func justWritten(dir string, files []string) []string {
	return slices.DeleteFunc(textutil.Unique(files), func(file string) bool {
		info, err := os.Lstat(absolute(dir, file))
		return err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) > justNow
	})
}

// uncommitted returns nothing if git fails or is slow. `review` misses nothing by that.
func uncommitted(ctx context.Context, r *repo.Repo) (paths []string) {
	if r == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	files, _ := r.Worktree().Status(ctx)
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

// beforeCommits returns where HEAD was before the commits of a command that has just
// ended, or "" if it made none. A merge is not one: it brings other people's lines.
func (w work) beforeCommits(seen *record, isSubagent, runsCommit bool) string {
	if w.tree.Repo == nil {
		return ""
	}
	log := w.tree.Repo.Reflog()
	size := log.Size()
	before, known := seen.follow(w.tree.Root, size)
	switch {
	case known && before == size:
		return ""
	case before > size: // git has pruned the log
		before = 0
	case known && !isSubagent && runsCommit: // a subagent gets no prompts, so others may have committed since its last command
		return log.BeforeCommits(before, time.Time{})
	case known && !isSubagent && time.Since(log.LastCommitted()) < asItEnded:
		// A script may have committed, but so may the user or another session.
		return log.BeforeCommits(before, time.Now().Add(-asItEnded))
	}
	if runsCommit && time.Since(log.LastCommitted()) < justNow {
		return log.BeforeCommits(before, time.Now().Add(-justNow))
	}
	return ""
}

// committed returns the files that the commits since the base have changed. Those that were only renamed come last.
func (w work) committed(ctx context.Context) []string {
	if w.base == "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, gitWait)
	defer cancel()
	var edited, renamed []string
	diffs, _ := w.tree.Repo.DiffRenames(ctx, w.base, "HEAD", false)
	for _, d := range diffs {
		if d.From.Hash == d.To.Hash {
			renamed = append(renamed, d.To.Path)
		} else {
			edited = append(edited, cmp.Or(d.To.Path, d.From.Path))
		}
	}
	return append(edited, renamed...)
}
