package recall

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// Told is the notes that a session has in its context already. The zero Told
// has none and records nothing.
type Told struct {
	path string
	ids  map[string]bool
}

// OpenTold reads a session's record in dir.
func OpenTold(dir, session string) Told {
	t := Told{path: filepath.Join(dir, vault.DeriveID(session)), ids: map[string]bool{}}
	data, _ := os.ReadFile(t.path)
	for id := range strings.Lines(string(data)) {
		t.ids[strings.TrimSuffix(id, "\n")] = true
	}
	return t
}

// Has reports whether the session has been told of a note.
func (t Told) Has(id string) bool {
	return t.ids[id]
}

// Any reports whether the session has been told anything.
func (t Told) Any() bool {
	return len(t.ids) > 0
}

// Add records an injection.
func (t Told) Add(injection Injection) error {
	if injection.Text == "" {
		return nil
	}
	return t.append(injection.IDs...)
}

// Unvisited returns the files that the session has not touched before.
func (t Told) Unvisited(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return t.ids[fileMark(file)] })
}

// Visit records that the session has been told all there is about files.
func (t Told) Visit(files []string) error {
	marks := make([]string, len(files))
	for i, file := range files {
		marks[i] = fileMark(file)
	}
	return t.append(marks...)
}

// fileMark is a hash, since the name of a file can be a secret.
func fileMark(file string) string { return "file " + vault.DeriveID(file) }

func (t Told) append(lines ...string) error {
	if t.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(t.path), 0o700); err != nil {
		return err
	}
	return fsutil.Append(t.path, []byte(strings.Join(lines, "\n")+"\n"))
}

// Forget empties the record, for a session whose context has been emptied.
func (t Told) Forget() {
	if t.Any() {
		clear(t.ids)
		_ = os.Remove(t.path)
	}
}

// PruneTold removes the records in dir of sessions that nobody will resume.
func PruneTold(dir string, now time.Time) error {
	const keptDays = 60
	entries, _ := os.ReadDir(dir)
	var errs []error
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && info.ModTime().AddDate(0, 0, keptDays).Before(now) {
			errs = append(errs, os.Remove(filepath.Join(dir, entry.Name())))
		}
	}
	return errors.Join(errs...)
}
