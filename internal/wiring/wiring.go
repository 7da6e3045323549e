// Package wiring puts memvault's entries into other programs' settings files
// and takes them out again, leaving every other byte as it was.
package wiring

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"memvault/internal/fsutil"
)

// A File is a settings file and memvault's part of it.
type File struct {
	Path string
	Part Part
}

// A Part is what memvault keeps in a file: JSON, Table or Whole.
type Part interface {
	add(d *draft) error
	remove(d *draft) error
}

// Action is what becomes of a file.
type Action string

// The actions of a Change.
const (
	Create    Action = "create"
	Update    Action = "update"
	Delete    Action = "delete"
	Unchanged Action = "unchanged"
)

// A Change is the planned edit of one file.
type Change struct {
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Custom says that the file holds the user's own version of an entry,
	// which is neither replaced nor removed.
	Custom bool `json:"custom,omitempty"`

	text   string
	blanks blanks
}

// blanks holds the text of the places in a file that were there, but empty,
// before memvault filled them. Keys are JSON pointers, or wholePath.
type blanks map[string]string

// wholePath is the key of blanks that stands for the file or folder itself.
const wholePath = "."

// A draft is a file's text while it is being edited.
type draft struct {
	text   string // without its byte order mark
	exists bool
	custom bool
	blanks blanks
}

// lines gives s the line ends that the file uses.
func (d *draft) lines(s string) string {
	if strings.Contains(d.text, "\r\n") {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

func (d *draft) splice(from, to int, s string) {
	d.text = d.text[:from] + s + d.text[to:]
}

// vacate ends a file that holds nothing any more, unless it was there before.
func (d *draft) vacate() {
	d.text, d.exists = d.blanks[wholePath]
}

// Add plans putting memvault's part into f.
func (l *Ledger) Add(f File) (Change, error) {
	return l.plan(f.Path, f.Part.add)
}

// Remove plans taking memvault's part out of f.
func (l *Ledger) Remove(f File) (Change, error) {
	c, err := l.plan(f.Path, func(d *draft) error {
		if !strings.Contains(d.text, "memvault") {
			return nil // nothing of ours, so it need not even parse
		}
		return f.Part.remove(d)
	})
	c.blanks = nil
	return c, err
}

func (l *Ledger) plan(path string, edit func(*draft) error) (Change, error) {
	const largest = 256 // MiB; Claude Code keeps history among its settings
	data, err := fsutil.ReadPlain(path, largest)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Change{}, err
	}
	existed := err == nil
	text, hasBOM := strings.CutPrefix(string(data), byteOrderMark)
	d := &draft{text: text, exists: existed, blanks: l.blanksOf(path)}
	if err := edit(d); err != nil {
		return Change{}, fmt.Errorf("%s was left untouched: %w; correct it and try again", path, err)
	}

	c := Change{Path: path, Action: Unchanged, Custom: d.custom, text: d.text, blanks: d.blanks}
	if hasBOM {
		c.text = byteOrderMark + c.text
	}
	switch {
	case existed && !d.exists:
		c.Action = Delete
	case d.exists && !existed:
		c.Action = Create
	case d.text != text:
		c.Action = Update
	}
	return c, nil
}

const byteOrderMark = "\ufeff"
