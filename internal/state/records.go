package state

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// An IDList is a file of notes' ids, one a line.
type IDList string

// Removed lists the notes that were removed on purpose, in any work tree.
func (d Dir) Removed() IDList { return IDList(d.shared("removed")) }

// Written lists the notes that capture and imports wrote to this vault, so that
// one deleted by hand is not written again.
func (d Dir) Written() IDList { return IDList(filepath.Join(d.own, writtenFile)) }

// Unhelpful lists a note once for each time that it was said to be no help.
func (d Dir) Unhelpful() IDList { return IDList(d.shared("unhelpful")) }

const writtenFile = "written"

// Add lists the notes.
func (l IDList) Add(notes ...*vault.Note) error {
	// The line break comes first, so that a torn write spoils no later id.
	var lines []byte
	for _, n := range notes {
		lines = append(append(lines, '\n'), n.ID...)
	}
	return AppendFile(string(l), lines)
}

// Remove takes ids off the list.
func (l IDList) Remove(ids ...string) error {
	data, _ := os.ReadFile(string(l))
	listed := strings.Split(string(data), "\n")
	count := len(listed)
	listed = slices.DeleteFunc(listed, func(id string) bool { return slices.Contains(ids, id) })
	if len(listed) == count {
		return nil
	}
	return WriteFile(string(l), []byte(strings.Join(listed, "\n")))
}

// IDs returns what is listed.
func (l IDList) IDs() map[string]bool {
	data, _ := os.ReadFile(string(l))
	ids := map[string]bool{}
	for id := range strings.SplitSeq(string(data), "\n") {
		ids[id] = true
	}
	return ids
}

// Counts returns how many times each id is listed.
func (l IDList) Counts() map[string]int {
	data, _ := os.ReadFile(string(l))
	counts := map[string]int{}
	for id := range strings.SplitSeq(string(data), "\n") {
		counts[id]++
	}
	return counts
}

// A Timestamp is a file that holds one instant.
type Timestamp string

// ShownEncrypted says when agents in this work tree last saw an encrypted note.
func (d Dir) ShownEncrypted() Timestamp { return Timestamp(filepath.Join(d.own, "shown-encrypted")) }

// ShownOtherProjects says when they last saw a note of another project.
func (d Dir) ShownOtherProjects() Timestamp {
	return Timestamp(filepath.Join(d.own, "shown-other-projects"))
}

// Time returns the instant, or the zero time if there is none.
func (t Timestamp) Time() time.Time {
	data, _ := os.ReadFile(string(t))
	at, _ := time.Parse(time.RFC3339Nano, string(data))
	return at
}

// Set replaces the instant.
func (t Timestamp) Set(at time.Time) error {
	return WriteFile(string(t), []byte(at.Format(time.RFC3339Nano)))
}

// maxLogSize is the size at which the log is set aside and started again.
const maxLogSize = 512 << 10

// A LogFile is an io.Writer that touches no file until there is something to say.
type LogFile string

// Log returns the log.
func (d Dir) Log() LogFile { return LogFile(d.shared("log")) }

func (f LogFile) Write(line []byte) (int, error) {
	file := string(f)
	if info, err := os.Stat(file); err == nil && info.Size() > maxLogSize {
		_ = os.Rename(file, file+".old")
	}
	return len(line), AppendFile(file, line)
}

// WriteFile replaces a file of the state in one step, and makes its private folder.
func WriteFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return fsutil.WriteCache(file, data)
}

// AppendFile adds to a file of the state, and makes its private folder.
func AppendFile(file string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return fsutil.Append(file, data)
}
