package journal

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"memvault/internal/event"
	"memvault/internal/fsutil"
	"memvault/internal/llm"
	"memvault/internal/proc"
)

// Recalled is the kind of an entry whose Notes were injected into the session.
const Recalled event.Kind = "recalled"

// ErrDuplicate says that the journal already has the event. Agents deliver one
// twice where both a project's and a user's hooks are installed.
var ErrDuplicate = errors.New("the event was already delivered")

// An Entry is an event, and what the distiller needs to know beside it.
type Entry struct {
	// Digest is the same for two deliveries of one event. Append sets it.
	Digest string `json:"digest"`
	event.Event
	// Tree is the worktree that the event's paths start from.
	Tree string `json:"tree,omitempty"`
	// ShellEdit says that a command changed Tree, which is not the agent's own.
	ShellEdit bool `json:"shell_edit,omitempty"`
	// TranscriptSize is how long the agent's transcript was at a prompt.
	TranscriptSize int64 `json:"transcript_size,omitempty"`
	// Origin is the model that the session runs on, and how it is reached.
	Origin llm.Origin `json:"origin,omitzero"`
	// Notes has the ids of recalled notes.
	Notes []string `json:"notes,omitempty"`
	// Caller is the agent's process.
	Caller proc.ID `json:"caller,omitzero"`
}

// isWork reports whether the entry is part of a turn, and not only around one.
func (e *Entry) isWork() bool {
	switch e.Kind {
	case event.SessionStart, event.SessionEnd, event.ToolStart, Recalled:
		return false
	}
	return true
}

// Append adds an entry to the journal in one write.
func (j Journal) Append(entry Entry) error {
	entry.Digest = digestOf(entry)
	data, err := entry.encode()
	if err != nil {
		return err
	}

	// A stopped process may hold the lock, and an append is safe without it.
	unlock, err := fsutil.Lock(j.file(lockFile), time.Second)
	if err == nil {
		defer unlock()
	} else if !errors.Is(err, fsutil.ErrLocked) {
		return err
	}
	tail := readTail(j.file(eventsFile))
	if isDuplicate(&entry, tail) {
		return ErrDuplicate
	}
	if entry.isWork() {
		// The mark comes first, so that no kill leaves an entry without it.
		if err := touch(j.pendingFile()); err != nil {
			return err
		}
		_ = touch(filepath.Join(j.store.Dir, "agents", filepath.Base(entry.Agent)))
	}
	if len(tail) > 0 && tail[len(tail)-1] != '\n' {
		data = append([]byte{'\n'}, data...) // a full disk cut the last entry short
	}
	return fsutil.Append(j.file(eventsFile), data)
}

// encode returns the entry's line.
func (e *Entry) encode() ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(e)
	return line.Bytes(), err
}

// digestOf leaves out what differs between two deliveries.
func digestOf(e Entry) string {
	parts := append([]string{string(e.Kind), e.Turn, e.Cause, e.Text, strconv.FormatBool(e.Subagent)}, e.Notes...)
	if t := e.Tool; t != nil {
		parts = append(append(parts, t.ID, string(t.Action), t.Input, t.Written, t.Output), t.Paths...)
	}
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// readTail returns the end of a file, which holds at least one whole entry.
func readTail(path string) []byte {
	const length = 64 << 10
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	tail := make([]byte, min(info.Size(), length))
	n, _ := file.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}

// isDuplicate reports whether tail has another delivery of entry. A call with
// an id happens once. Anything else can happen again, such as the prompt "yes",
// so it is a repeat only if it follows at once, with no step in between.
func isDuplicate(entry *Entry, tail []byte) bool {
	window := 2 * time.Second
	if entry.Kind == event.SessionStart && entry.Cause == "startup" {
		window = time.Minute // the second delivery may wait while the first builds the index
	}
	at := bytes.LastIndex(tail, []byte(`{"digest":"`+entry.Digest+`"`))
	if at < 0 {
		return false
	}
	for line := range bytes.Lines(tail[at:]) {
		var earlier Entry
		if json.Unmarshal(line, &earlier) != nil {
			return false
		}
		if earlier.Digest == entry.Digest {
			if entry.Tool != nil && entry.Tool.ID != "" {
				return true
			}
			if entry.Time.Sub(earlier.Time).Abs() > window {
				return false
			}
		} else if earlier.Kind != Recalled && !inParallel(entry, &earlier) {
			return false
		}
	}
	return true
}

// inParallel reports whether an agent may run the hooks of both side by side.
func inParallel(a, b *Entry) bool {
	// A session that begins with a prompt runs the hooks of both at once.
	if a.Kind == event.SessionStart && b.Kind == event.Prompt || a.Kind == event.Prompt && b.Kind == event.SessionStart {
		return true
	}
	return a.Tool != nil && b.Tool != nil && a.Kind == b.Kind && a.Tool.Action == b.Tool.Action
}
