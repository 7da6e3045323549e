// Package project keeps the user's list of other vaults, and the mirrors of
// those that are remote.
package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"memvault/internal/config"
	"memvault/internal/fsutil"
	"memvault/internal/textutil"
)

// A Project is a vault that the user can search from anywhere.
type Project struct {
	Name string `yaml:"name" json:"name"`
	// Key is the same for every clone, worktree and URL of one repository.
	Key string `yaml:"key" json:"key"`
	// Vault is the folder of a vault on this machine, if there is one.
	Vault string `yaml:"vault,omitempty" json:"vault,omitempty"`
	// URL is what the mirror is fetched from, if there is one. It may hold a password.
	URL string `yaml:"url,omitempty" json:"-"`
	// Added says that the user asked for the project, as opposed to having run init in it.
	Added bool `yaml:"added,omitempty" json:"added"`
}

// A List is projects, sorted by name.
type List []Project

func listFile() string { return config.UserPath("projects.yaml") }

// Load returns the user's projects.
func Load() (List, error) {
	data, err := fsutil.ReadFile(listFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var list List
	if err := yaml.Unmarshal([]byte(textutil.Decode(data)), &list); err != nil {
		return nil, fmt.Errorf("%s: %w", listFile(), err)
	}
	return list, nil
}

// Update changes the user's projects, one process at a time.
func Update(change func(*List) error) error {
	if listFile() == "" {
		return errors.New("there is no folder for your list of projects; set HOME")
	}
	lock := listFile() + ".lock"
	unlock, err := fsutil.Lock(lock, time.Minute)
	if err != nil {
		return err
	}
	defer unlock()
	list, err := Load()
	if err != nil {
		return err
	}
	if err := change(&list); err != nil {
		return err
	}
	if len(list) == 0 {
		// An uninstall leaves nothing behind. The folders go only if they are empty.
		dir := filepath.Dir(listFile())
		removeUnlessSymlink(listFile())
		if os.Remove(lock) != nil {
			unlock() // Windows deletes a lock only while no process holds it
			_ = os.Remove(lock)
		}
		removeUnlessSymlink(dir)
		removeUnlessSymlink(filepath.Dir(dir))
		return nil
	}
	slices.SortFunc(list, func(a, b Project) int { return strings.Compare(a.Name, b.Name) })
	data, err := yaml.Marshal(list)
	if err != nil {
		return err
	}
	if old, _ := fsutil.ReadFile(listFile()); bytes.Equal(old, data) {
		return nil
	}
	return fsutil.WriteFile(listFile(), data, 0o600)
}

func removeUnlessSymlink(path string) {
	if info, err := os.Lstat(path); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
		_ = fsutil.Remove(path)
	}
}

// Named returns the project with a name, in any letter case, or nil.
func (l List) Named(name string) *Project {
	return l.find(func(p Project) bool { return strings.EqualFold(p.Name, name) })
}

// Of returns the project with a key or, failing that, a vault, or nil. A
// repository's key changes when it is given a remote.
func (l List) Of(key, vault string) *Project {
	if p := l.find(func(p Project) bool { return p.Key == key }); p != nil || vault == "" {
		return p
	}
	return l.find(func(p Project) bool { return p.Vault == vault })
}

func (l List) find(match func(Project) bool) *Project {
	if i := slices.IndexFunc(l, match); i >= 0 {
		return &l[i]
	}
	return nil
}

// Find is Named, with an error that lists the names there are.
func (l List) Find(name string) (*Project, error) {
	if p := l.Named(name); p != nil {
		return p, nil
	}
	if len(l) == 0 {
		return nil, fmt.Errorf("no project is called %q; add one with `memvault project add PATH|URL`", name)
	}
	var names []string
	for _, p := range l {
		names = append(names, p.Name)
	}
	return nil, fmt.Errorf("no project is called %q; the projects are %s", name, textutil.Clip(strings.Join(names, ", "), 500))
}

// FreeName returns wanted or, if a project has that name, wanted with as much
// of the key before it as sets it apart, as in "acme/shop".
func (l List) FreeName(wanted, key string) string {
	parts := strings.FieldsFunc(key, func(r rune) bool { return r == '/' || r == '\\' })
	wanted = cleanName(wanted)
	if wanted == "" && len(parts) > 0 {
		wanted = cleanName(parts[len(parts)-1])
	}
	if last := len(parts) - 1; last >= 0 && strings.EqualFold(parts[last], wanted) {
		parts = parts[:last]
	}
	name := wanted
	for n := 2; name == "" || l.Named(name) != nil; {
		if last := len(parts) - 1; last >= 0 {
			name, parts = cleanName(parts[last])+"/"+name, parts[:last]
		} else {
			name, n = fmt.Sprint(wanted, "-", n), n+1
		}
	}
	return name
}

// cleanName keeps a name that came from a remote to one short word.
func cleanName(name string) string {
	return strings.Join(strings.FieldsFunc(textutil.Clip(textutil.OneLine(name), 80), func(r rune) bool {
		return strings.ContainsRune(" ,<>[]`", r)
	}), "-")
}

// CheckName refuses a name that could not be typed in a list of names.
func CheckName(name string) error {
	if cleanName(name) != name {
		return fmt.Errorf("%q cannot name a project; use one short word, such as %q", name, cleanName(name))
	}
	return nil
}
