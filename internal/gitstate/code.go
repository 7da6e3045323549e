package gitstate

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// maxFileSize is the size of the largest file in which lines are looked for.
const maxFileSize = 16 << 20

// Code says what has become of the note's code, or "" if it cannot be told. A
// file that is cited without lines counts only once it is gone.
func (l *Locator) Code(n *vault.Note) string {
	locations := l.LocateAll(n)
	state := anchor.State(locations)
	if state == vault.CodeCurrent && !slices.ContainsFunc(locations, func(p anchor.Location) bool { return p.First > 0 }) {
		return ""
	}
	return state
}

// LocateAll returns where each of Cites(n) is now, in the same order.
func (l *Locator) LocateAll(n *vault.Note) []anchor.Location {
	var locations []anchor.Location
	for _, a := range Cites(n) {
		locations = append(locations, l.Locate(a, n))
	}
	return locations
}

// Cites returns the note's anchors, and as anchors without lines the files
// that stand in for them: all of a decision's, and any other note's if it has
// no anchors, since work may well have deleted some of the files it touched.
func Cites(n *vault.Note) []anchor.Anchor {
	var cites []anchor.Anchor
	var files []string
	for _, text := range n.Anchors {
		if a, err := anchor.Parse(text); err == nil {
			cites = append(cites, a)
		} else {
			files = append(files, a.Path)
		}
	}
	if len(cites) == 0 || n.Type == vault.Decision {
		files = append(files, n.Files...)
	}
	const mostFiles = 1000 // each may cost a search through history
	for _, file := range files[:min(len(files), mostFiles)] {
		file, _, _ = anchor.SplitRange(file)
		file = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(file, `\`, "/"), "./"), "/")
		inside := fs.ValidPath(file) && !strings.ContainsAny(file, "*?:") && file[0] != '~'
		if inside && !slices.ContainsFunc(cites, func(a anchor.Anchor) bool { return a.Path == file }) {
			cites = append(cites, anchor.Anchor{Path: file})
		}
	}
	return cites
}

// Prefetch looks for the lines of many anchors a file at a time. Asked for in
// any other order, more files than the Resolver can hold are read over and over.
func (l *Locator) Prefetch(cites []anchor.Anchor) {
	slices.SortFunc(cites, func(a, b anchor.Anchor) int { return strings.Compare(a.Path, b.Path) })
	l.prefetched = make(map[string]anchor.Location, len(cites))
	for _, a := range cites {
		if loc, exists := l.findCached(a, a.Path); exists {
			l.prefetched[a.String()] = loc
		}
	}
}

// MayContain reports whether the file at path has any of a's lines. It asks git
// nothing, so it tells quickly where they cannot have moved.
func (l *Locator) MayContain(path string, a anchor.Anchor) bool {
	file := l.file(path)
	if file == nil || a.First == 0 {
		return false
	}
	return a.MovedTo(file) || a.Traceable() && !a.Find(file).Lost()
}

// Locate returns where one of the things that n cites is now.
func (l *Locator) Locate(a anchor.Anchor, n *vault.Note) anchor.Location {
	loc, exists := l.findAt(a, a.Path)
	if now, renamed := l.renamed[a.Path]; renamed && !exists {
		if moved, _ := l.findAt(a, now); moved.State != vault.CodeGone {
			return moved
		}
	}
	if !exists && l.unreadable(a.Path) {
		return anchor.Location{Path: a.Path}
	}
	// Where other lines stand in their place, only distinct ones are taken to have moved.
	searchable := loc.State == vault.CodeGone || loc.Lost() && a.Distinct()
	if l.Repo == nil || !searchable {
		return loc
	}
	traced, known := l.trace(a, n)
	switch {
	case !known:
		loc.State = vault.CodeChanged // moved or deleted: there was no time, or no history, to tell
		return loc
	case traced.State == vault.CodeGone && !l.exists(traced.Path) && l.ignored(traced.Path):
		return anchor.Location{Path: traced.Path}
	}
	return traced
}

// findAt finds a in the file at path as it is now, and says if the file exists.
func (l *Locator) findAt(a anchor.Anchor, path string) (loc anchor.Location, exists bool) {
	if a.First == 0 {
		if l.exists(path) {
			return anchor.Location{Path: path, State: vault.CodeCurrent}, true
		}
		return anchor.Location{Path: path, State: vault.CodeGone}, false
	}
	if l.prefetched != nil && path == a.Path {
		if loc, known := l.prefetched[a.String()]; known {
			return loc, true
		}
	}
	return l.findCached(a, path)
}

// Find is a.Find in the file at path, which is nil if it does not exist. An
// anchor without lines is current for as long as its file is there.
func Find(a anchor.Anchor, path string, file *anchor.File) anchor.Location {
	a.Path = path
	switch {
	case file == nil:
		return anchor.Location{Path: path, State: vault.CodeGone}
	case a.First == 0:
		return anchor.Location{Path: path, State: vault.CodeCurrent}
	}
	return a.Find(file)
}

func (l *Locator) exists(path string) bool {
	var err error
	if l.At != "" {
		_, err = l.objectReader().Stat(l.At, path)
	} else {
		_, err = os.Lstat(l.abs(path))
	}
	return err == nil
}

func (l *Locator) abs(path string) string {
	return filepath.Join(l.Root, filepath.FromSlash(path))
}

// file returns the file at path as it is now, or nil.
func (l *Locator) file(path string) *anchor.File {
	file, known := l.files[path]
	if !known {
		if l.At != "" {
			file, _ = l.fileAt(l.At, path)
		} else if data, err := l.read(path); err == nil {
			file = anchor.Scan(data)
			l.fileBytes += len(data)
			if l.fileBytes > maxFileSize {
				l.fileBytes = 0
				clear(l.files) // an export may read every file of the repository
			}
		}
		l.files[path] = file
	}
	return file
}

// read is ReadCode for text that is only hashed, never shown, which spares a
// hook the walk that rules out symlinks.
func (l *Locator) read(path string) ([]byte, error) {
	return fsutil.ReadPlain(l.abs(path), maxFileSize>>20)
}

// ReadCode returns a file under root. A note may come from a stranger, so its
// path cannot lead out of root, even by a symlink, or to a device or a pipe.
func ReadCode(root, path string) ([]byte, error) {
	if info, err := os.Stat(filepath.Join(root, path)); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	file, err := os.OpenInRoot(root, filepath.FromSlash(path))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, maxFileSize))
}
