package recall

import (
	"os"
	"slices"
	"strings"

	"memvault/internal/state"
	"memvault/vault"
)

// Injected is the notes that a session has in its context already. The zero Injected
// has none and records nothing.
type Injected struct {
	path string
	ids  map[string]bool
}

// OpenInjected reads a session's record.
func OpenInjected(path string) Injected {
	in := Injected{path: path, ids: map[string]bool{}}
	data, _ := os.ReadFile(in.path)
	for id := range strings.Lines(string(data)) {
		in.ids[strings.TrimSuffix(id, "\n")] = true
	}
	return in
}

// Has reports whether the session has been told of a note.
func (in Injected) Has(id string) bool {
	return in.ids[id]
}

// Any reports whether the session has been told anything.
func (in Injected) Any() bool {
	return len(in.ids) > 0
}

// Add records an injection.
func (in Injected) Add(injection Injection) error {
	if injection.Text == "" {
		return nil
	}
	return in.append(injection.IDs...)
}

// Unvisited returns the files that the session has not touched before.
func (in Injected) Unvisited(files []string) []string {
	return slices.DeleteFunc(files, func(file string) bool { return in.ids[fileMark(file)] })
}

// Visit records that the session has been told all there is about files.
func (in Injected) Visit(files []string) error {
	marks := make([]string, len(files))
	for i, file := range files {
		marks[i] = fileMark(file)
	}
	return in.append(marks...)
}

// fileMark is a hash, since the name of a file can be a secret.
func fileMark(file string) string { return "file " + vault.DeriveID(file) }

func (in Injected) append(lines ...string) error {
	if in.path == "" {
		return nil
	}
	return state.AppendFile(in.path, []byte(strings.Join(lines, "\n")+"\n"))
}

// Forget empties the record, for a session whose context has been emptied.
func (in Injected) Forget() {
	if in.Any() {
		clear(in.ids)
		_ = os.Remove(in.path)
	}
}
