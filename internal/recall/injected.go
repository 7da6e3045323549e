package recall

import (
	"os"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/fsutil"
	"memvault/internal/state"
	"memvault/vault"
)

// maxRecordMiB is far more than any session's record. A larger file is damaged.
const maxRecordMiB = 4

// injected is what a session has in its context already: the ids of the notes
// whose reasons it was given, and the keys below. Its file has one a line.
type injected struct {
	keys map[string]bool
	// unsaved are the keys that the file lacks, and emptied says that it is out of date.
	unsaved []string
	emptied bool
}

// The keys that are not ids. A name is hashed, since it can be a secret.
const (
	prefaceKey = "preface given"
	hintKey    = "hint given"
)

func listedKey(id string) string    { return "listed " + id }
func markKey(kind string) string    { return "mark " + kind }
func fileKey(file string) string    { return "file " + vault.DeriveID(file) }
func programKey(name string) string { return "program " + vault.DeriveID(name) }

func readInjected(file string) injected {
	in := injected{keys: map[string]bool{}}
	data, err := fsutil.ReadPlain(file, maxRecordMiB)
	in.emptied = err != nil && !os.IsNotExist(err)
	for key := range strings.SplitSeq(string(data), "\n") {
		if key != "" {
			in.keys[key] = true
		}
	}
	return in
}

func (in injected) has(key string) bool {
	return in.keys[key]
}

func (in *injected) add(key string) {
	if !in.keys[key] {
		in.keys[key] = true
		in.unsaved = append(in.unsaved, key)
	}
}

// unvisited returns a cue without the files and programs that the session has
// used before, and without programs whose names are everyday words.
func (in injected) unvisited(c cue) cue {
	c.files = slices.DeleteFunc(slices.Clone(c.files), func(file string) bool { return in.has(fileKey(file)) })
	c.programs = slices.DeleteFunc(slices.Clone(c.programs), func(name string) bool {
		return in.has(programKey(name)) || !index.HasSubject(name)
	})
	return c
}

func (in *injected) visit(c cue) {
	for _, file := range c.files {
		in.add(fileKey(file))
	}
	for _, name := range c.programs {
		in.add(programKey(name))
	}
}

// forget is for a session whose context has been emptied.
func (in *injected) forget() {
	in.emptied = in.emptied || len(in.keys) > 0
	in.unsaved = nil
	clear(in.keys)
}

func (in injected) save(file string) error {
	// The line break comes first, so that a torn write spoils no later key.
	lines := []byte("\n" + strings.Join(in.unsaved, "\n"))
	switch {
	case in.emptied:
		return state.WriteFile(file, lines)
	case len(in.unsaved) > 0:
		return state.AppendFile(file, lines)
	}
	return nil
}
