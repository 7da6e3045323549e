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
func (m *Resolver) Code(n *vault.Note) string {
	places := m.LocateAll(n)
	state := anchor.State(places)
	if state == vault.CodeCurrent && !slices.ContainsFunc(places, func(p anchor.Location) bool { return p.First > 0 }) {
		return ""
	}
	return state
}

// LocateAll returns where each of Cites(n) is now, in the same order.
func (m *Resolver) LocateAll(n *vault.Note) []anchor.Location {
	var places []anchor.Location
	for _, a := range Cites(n) {
		places = append(places, m.Locate(a, n))
	}
	return places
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
func (m *Resolver) Prefetch(cites []anchor.Anchor) {
	slices.SortFunc(cites, func(a, b anchor.Anchor) int { return strings.Compare(a.Path, b.Path) })
	m.foreseen = make(map[string]anchor.Location, len(cites))
	for _, a := range cites {
		if place, exists := m.find(a, a.Path); exists {
			m.foreseen[a.String()] = place
		}
	}
}

// Contains reports whether the file at path has any of a's lines. It asks git
// nothing, so it tells quickly where they cannot have moved.
func (m *Resolver) Contains(path string, a anchor.Anchor) bool {
	file := m.file(path)
	if file == nil || a.First == 0 {
		return false
	}
	return a.MovedTo(file) || a.Traceable() && !a.Find(file).Lost()
}

// Locate returns where one of the things that n cites is now.
func (m *Resolver) Locate(a anchor.Anchor, n *vault.Note) anchor.Location {
	place, exists := m.look(a, a.Path)
	if now, renamed := m.renamed[a.Path]; renamed && !exists {
		if moved, _ := m.look(a, now); moved.State != vault.CodeGone {
			return moved
		}
	}
	if !exists && m.unreadable(a.Path) {
		return anchor.Location{Path: a.Path}
	}
	// Where other lines stand in their place, only distinct ones are taken to have moved.
	searchable := place.State == vault.CodeGone || place.Lost() && a.Distinct()
	if m.Repo == nil || !searchable {
		return place
	}
	traced, known := m.trace(a, n)
	switch {
	case !known:
		place.State = vault.CodeChanged // moved or deleted: there was no time, or no history, to tell
		return place
	case traced.State == vault.CodeGone && !m.exists(traced.Path) && m.ignored(traced.Path):
		return anchor.Location{Path: traced.Path}
	}
	return traced
}

// look finds a in the file at path as it is now, and says if the file exists.
func (m *Resolver) look(a anchor.Anchor, path string) (place anchor.Location, exists bool) {
	if a.First == 0 {
		if m.exists(path) {
			return anchor.Location{Path: path, State: vault.CodeCurrent}, true
		}
		return anchor.Location{Path: path, State: vault.CodeGone}, false
	}
	if m.foreseen != nil && path == a.Path {
		if place, known := m.foreseen[a.String()]; known {
			return place, true
		}
	}
	return m.find(a, path)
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

func (m *Resolver) exists(path string) bool {
	var err error
	if m.At != "" {
		_, err = m.history().Stat(m.At, path)
	} else {
		_, err = os.Lstat(m.abs(path))
	}
	return err == nil
}

func (m *Resolver) abs(path string) string {
	return filepath.Join(m.Root, filepath.FromSlash(path))
}

// file returns the file at path as it is now, or nil.
func (m *Resolver) file(path string) *anchor.File {
	file, known := m.files[path]
	if !known {
		if m.At != "" {
			file, _ = m.committed(m.At, path)
		} else if data, err := m.read(path); err == nil {
			file = anchor.Scan(data)
			m.held += len(data)
			if m.held > maxFileSize {
				m.held = 0
				clear(m.files) // an export may read every file of the repository
			}
		}
		m.files[path] = file
	}
	return file
}

// read is ReadCode for text that is only hashed, never shown, which spares a
// hook the walk that rules out symlinks.
func (m *Resolver) read(path string) ([]byte, error) {
	return fsutil.ReadPlain(m.abs(path), maxFileSize>>20)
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
