package warn

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/anchor"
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
	// lastWatch is what its last check left, and watch what this one will.
	lastWatch, watch watch

	split []guard.Line
	whole *guard.Code
	scan  *anchor.File
	// origins has the file as each commit has it, once that is known.
	origins map[string]version
}

// open returns the files that can be checked, as far as one hook may read.
func (w work) open(seen *record) (files []*file) {
	read := 0
	for _, path := range w.paths {
		if f, ok := w.openFile(path); ok {
			f.lastWatch = readWatch(seen.watchFile(w, f))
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
	f := &file{path: path, origins: map[string]version{}}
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

// writtenLines returns the lines that the tool wrote.
func (f *file) writtenLines() []guard.Line {
	written := map[string]bool{}
	for _, line := range guard.Lines([]byte(f.written)) {
		written[strings.TrimSpace(line.Text)] = true
	}
	return slices.DeleteFunc(slices.Clone(f.code().Lines), func(line guard.Line) bool {
		isPartOfLine := len(written) == 1 && strings.Contains(line.Text, strings.TrimSpace(f.written))
		return !written[strings.TrimSpace(line.Text)] && !isPartOfLine
	})
}
