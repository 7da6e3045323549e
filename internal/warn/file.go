package warn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/internal/gitstate"
	"memvault/internal/guard"
)

// A file is one that the agent may have edited. All but its bytes are worked out on demand.
type file struct {
	path    string
	data    []byte
	deleted bool
	// written is what the agent's tool has just put into it.
	written string

	split        []guard.Line
	whole        *guard.Code
	scan         *anchor.File
	before       []byte
	beforeLoaded bool
}

// open returns the files that can be checked, as far as one hook may read.
func (w work) open() (files []*file) {
	read := 0
	for _, path := range w.paths {
		if f, ok := w.openFile(path); ok {
			files = append(files, f)
			read += len(f.data)
		}
		if read > maxBytes {
			break
		}
	}
	return files
}

func (w work) openFile(path string) (*file, bool) {
	f := &file{path: path}
	if path == w.writtenTo {
		f.written = w.written[:min(len(w.written), guard.MaxFileSize)]
	}
	info, err := os.Lstat(filepath.Join(w.tree.Root, path))
	if errors.Is(err, fs.ErrNotExist) {
		f.deleted = true
		return f, true
	}
	if err != nil || !info.Mode().IsRegular() || info.Size() > guard.MaxFileSize {
		return nil, false
	}
	f.data, err = gitstate.ReadCode(w.tree.Root, path)
	return f, err == nil
}

func (f *file) lines() []guard.Line {
	if f.split == nil {
		f.split = guard.Lines(f.data)
	}
	return f.split
}

// scanned returns nil for a file that is deleted.
func (f *file) scanned() *anchor.File {
	if f.scan == nil && !f.deleted {
		f.scan = anchor.Scan(f.data)
	}
	return f.scan
}

// code returns the file's lines. A notebook spells those that were written in its
// own way, so they follow, without numbers.
func (f *file) code() *guard.Code {
	if f.whole != nil {
		return f.whole
	}
	lines, written := f.lines(), guard.Lines([]byte(f.written))
	if len(written) > 0 && !strings.Contains(guard.Join(lines), strings.TrimSpace(guard.Join(written))) {
		lines = slices.Clone(lines)
		for _, line := range written {
			lines = append(lines, guard.Line{Text: line.Text})
		}
	}
	f.whole = &guard.Code{Path: f.path, Lines: lines}
	return f.whole
}

// added returns the lines that the last commit lacks. Where there is no commit,
// only those that the tool wrote are known to be new.
func (c *check) added(f *file) []guard.Line {
	if c.base() != "" {
		return guard.Added(guard.Lines(c.origin(f)), f.code().Lines)
	}
	written := map[string]bool{}
	for _, line := range guard.Lines([]byte(f.written)) {
		written[strings.TrimSpace(line.Text)] = true
	}
	return slices.DeleteFunc(slices.Clone(f.code().Lines), func(line guard.Line) bool {
		isPartOfLine := len(written) == 1 && strings.Contains(line.Text, strings.TrimSpace(f.written))
		return !written[strings.TrimSpace(line.Text)] && !isPartOfLine
	})
}

// origin is committed, but for a new file it returns the work's deleted one that it was renamed from.
func (c *check) origin(f *file) []byte {
	if committed := c.committed(f); committed != nil {
		return committed
	}
	for _, path := range c.work.paths {
		if fsutil.Exists(filepath.Join(c.work.tree.Root, path)) {
			continue
		}
		if old := c.committed(&file{path: path}); !f.deleted && f.scanned().Resembles(anchor.Scan(old)) {
			return old
		}
	}
	return nil
}

// base returns the commit that the work is compared with, or "" if there is none.
func (c *check) base() string {
	switch tree := c.work.tree; {
	case c.work.base != "" || tree.Repo == nil:
	case tree.Root == c.view.Env().Root:
		tips, _ := c.view.Git().Tips()
		c.work.base = tips.Head
	default:
		c.work.base, _ = tree.Repo.Resolve(c.ctx, "HEAD")
	}
	return c.work.base
}

// committed returns the file as the base has it, or nil.
func (c *check) committed(f *file) []byte {
	if !f.beforeLoaded && c.base() != "" {
		if c.objects == nil {
			c.objects = c.work.tree.Repo.Objects(c.ctx)
		}
		f.before, _ = c.objects.File(c.base(), f.path)
		f.beforeLoaded = true
	}
	return f.before
}
