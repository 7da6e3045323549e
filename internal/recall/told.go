package recall

import (
	"os"
	"path/filepath"
	"strings"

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

// FirstVisits returns the files that the session has not touched before, and
// records that now it has.
func (t Told) FirstVisits(files []string) (first []string, err error) {
	var marks []string
	for _, file := range files {
		// A hash, since the name of a file can be a secret.
		if mark := "file " + vault.DeriveID(file); !t.ids[mark] {
			first, marks = append(first, file), append(marks, mark)
		}
	}
	if len(first) == 0 {
		return nil, nil
	}
	return first, t.append(marks...)
}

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
