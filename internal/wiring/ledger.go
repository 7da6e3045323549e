package wiring

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"

	"memvault/internal/fsutil"
)

// A Ledger applies changes, and remembers the empty folders, files and JSON
// containers that it filled. Only that tells them from the ones it made, which
// go when their last entry does. Its file exists only while it has any.
type Ledger struct {
	path   string
	base   string
	mode   fs.FileMode
	filled map[string]blanks
}

// OpenLedger reads the ledger kept at path. It gives new files the given mode,
// and never removes the folder base.
func OpenLedger(path, base string, mode fs.FileMode) (*Ledger, error) {
	l := &Ledger{path: path, base: base, mode: mode, filled: map[string]blanks{}}
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &l.filled)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w; delete it and try again", path, err)
	}
	return l, nil
}

func (l *Ledger) blanksOf(path string) blanks {
	b := blanks{}
	maps.Copy(b, l.filled[path])
	return b
}

// Apply makes a planned change.
func (l *Ledger) Apply(c Change) error {
	if c.Action == Unchanged {
		return nil
	}
	delete(l.filled, c.Path)
	if len(c.blanks) > 0 {
		l.filled[c.Path] = c.blanks
	}
	var err error
	if c.Action == Delete {
		err = l.remove(c.Path)
	} else {
		err = l.write(c.Path, []byte(c.text))
	}
	return errors.Join(err, l.save())
}

func (l *Ledger) save() error {
	if len(l.filled) == 0 {
		if err := l.remove(l.path); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	data, err := json.Marshal(l.filled)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(l.path), 0o700); err != nil {
		return err
	}
	return fsutil.WriteFile(l.path, data, 0o600)
}

func (l *Ledger) write(path string, data []byte) error {
	path = resolve(path)
	if err := l.makeFolder(filepath.Dir(path)); err != nil {
		return err
	}
	return fsutil.WriteFile(path, data, l.mode)
}

func (l *Ledger) makeFolder(dir string) error {
	for existing := dir; l.below(existing); existing = filepath.Dir(existing) {
		if entries, err := os.ReadDir(existing); err == nil {
			if len(entries) == 0 {
				l.filled[existing] = blanks{wholePath: ""}
			}
			break
		}
	}
	return os.MkdirAll(dir, 0o755)
}

// remove deletes a file, and then the folders that were made to hold it.
func (l *Ledger) remove(path string) error {
	if err := os.Remove(resolve(path)); err != nil {
		return err
	}
	l.removeEmpty(filepath.Dir(path))
	return nil
}

func (l *Ledger) removeEmpty(dir string) {
	for ; l.below(dir); dir = filepath.Dir(dir) {
		if entries, err := os.ReadDir(dir); err != nil || len(entries) > 0 {
			break
		}
		if _, wasEmpty := l.filled[dir]; wasEmpty {
			delete(l.filled, dir)
			break
		}
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() || os.Remove(dir) != nil {
			break
		}
	}
}

func (l *Ledger) below(dir string) bool {
	rel, inside := fsutil.Within(l.base, dir)
	return inside && rel != "."
}

// resolve follows path while it is a symlink, even to a file that is yet to be
// made, since an atomic write would replace the link itself.
func resolve(path string) string {
	const maxLinks = 40
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if dir, err := fsutil.Resolve(filepath.Dir(path)); err == nil && !filepath.IsAbs(target) {
			target = filepath.Join(dir, target)
		}
		path = target
	}
	return path
}
