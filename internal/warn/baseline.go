package warn

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
	"memvault/internal/repo"
	"memvault/vault"
)

// A version is a file as a commit has it, and the name that it has there. It has no name if the commit lacks it.
type version struct {
	path string
	data []byte
}

// bases returns the commits that the work is compared with: none, one, or the sides of a merge in progress.
func (c *check) bases() []string {
	if c.work.base == "" {
		c.work.base = c.head()
	}
	if c.work.base == "" {
		return nil
	}
	return append([]string{c.work.base}, c.work.tree.Repo.Worktree().Merging()...)
}

func (c *check) head() (commit string) {
	switch tree := c.work.tree; {
	case tree.Repo == nil:
	case tree.Root == c.view.Env().Root:
		tips, _ := c.view.Git().Tips()
		commit = tips.Head
	default:
		commit, _ = tree.Repo.Resolve(c.ctx, "HEAD")
	}
	return commit
}

func (c *check) objectReader() *repo.Objects {
	if c.objects == nil {
		c.objects = c.work.tree.Repo.Objects(c.ctx)
	}
	return c.objects
}

// diffsSince returns how the work tree differs from a commit, or nothing if git fails or is slow.
// It runs git, so it is only for what would otherwise be a warning.
func (c *check) diffsSince(commit string) []repo.Diff {
	diffs, asked := c.diffs[commit]
	if !asked {
		ctx, cancel := context.WithTimeout(c.ctx, gitWait)
		defer cancel()
		diffs, _, _ = gitstate.WorkingDiffs(ctx, c.work.tree.Repo, c.objectReader(), commit)
		c.diffs[commit] = diffs
	}
	return diffs
}

// origin returns a file as a commit has it, under any name.
func (c *check) origin(f *file, commit string) version {
	if v, known := f.origins[commit]; known {
		return v
	}
	entry, err := c.objectReader().Stat(commit, f.path)
	if errors.Is(err, fs.ErrNotExist) && !f.deleted {
		diffs := c.diffsSince(commit)
		if at := slices.IndexFunc(diffs, func(d repo.Diff) bool { return d.To.Path == f.path }); at >= 0 {
			entry = diffs[at].From
		}
	}
	var v version
	if entry.Path != "" && !entry.IsDir {
		v.path = entry.Path
		v.data, _ = c.objectReader().Blob(entry.Hash)
	}
	f.origins[commit] = v
	return v
}

// added returns the lines that are new under a note, which every base lacks. Where
// there is no commit, only those that the tool wrote are known to be new.
func (c *check) added(f *file, n *vault.Note) []guard.Line {
	bases := c.bases()
	if len(bases) == 0 {
		return f.writtenLines()
	}
	lacking := map[guard.Line]int{}
	for _, base := range bases {
		var before []guard.Line
		if v := c.origin(f, base); v.path == f.path || v.path != "" && !c.entered(v.path, n) {
			before = guard.Lines(v.data)
		}
		for _, line := range guard.Added(before, f.code().Lines) {
			lacking[line]++
		}
	}
	return slices.DeleteFunc(slices.Clone(f.code().Lines), func(line guard.Line) bool { return lacking[line] < len(bases) })
}

// follow returns where lines that were in a file at a commit are now.
func (c *check) follow(a anchor.Anchor, f *file, commit string) anchor.Location {
	place := gitstate.Find(a, f.path, f.scanned())
	if !place.Lost() {
		return place
	}
	isNote := func(d repo.Diff) bool { return vault.Holds(c.work.tree.PathOf(""), d.To.Path) }
	change := gitstate.Change{Diffs: slices.DeleteFunc(slices.Clone(c.diffsSince(commit)), isNote), Before: c.scanCommitted, After: c.scanWorking}
	former := c.origin(f, commit).path
	at := slices.IndexFunc(change.Diffs, func(d repo.Diff) bool { return d.From.Path == former })
	if former == "" || at < 0 {
		return place
	}
	return change.Follow(a, change.Diffs[at])
}

func (c *check) scanCommitted(entry repo.Entry) *anchor.File {
	return c.scan(entry, func() ([]byte, error) { return c.objectReader().Blob(entry.Hash) })
}

func (c *check) scanWorking(entry repo.Entry) *anchor.File {
	return c.scan(repo.Entry{Path: entry.Path}, func() ([]byte, error) { return gitstate.ReadCode(c.work.tree.Root, entry.Path) })
}

// scan returns nil for a file that is not there, or is past what one hook reads.
func (c *check) scan(entry repo.Entry, read func() ([]byte, error)) *anchor.File {
	scanned, known := c.scans[entry]
	if !known && entry.Path != "" && c.scannedBytes < maxBytes {
		if data, err := read(); err == nil && len(data) <= guard.MaxFileSize {
			scanned = anchor.Scan(data)
			c.scannedBytes += len(data)
		}
		c.scans[entry] = scanned
	}
	return scanned
}
