// Package documents finds and reads the Markdown that the setting `sources`
// names. It writes nothing, and follows no symlink. The setting may come with a
// stranger's clone, so all its work is bounded.
package documents

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/gitstate"
	"memvault/internal/ignore"
	"memvault/internal/textutil"
	"memvault/vault"
)

// The limits of all sources together.
const (
	MaxFiles = gitstate.MaxDocuments
	MaxBytes = 64 << 20
	// MaxEntries is how many files and folders of any kind are looked at.
	MaxEntries  = 50_000
	MaxPatterns = 100

	maxPatternBytes = 200
	maxBraces       = 3
)

// Options say where a Set's documents are.
type Options struct {
	// Root is the top of the work tree, and Vault the vault's path from there.
	Root, Vault string
	// Patterns are the setting: folders, files and globs, and after "!" those to leave out.
	Patterns []string
	// IsPrivate reports whether a path must not be read.
	IsPrivate func(path string) bool
}

// A Set is the documents of one work tree.
type Set struct {
	Options
	// Invalid says which patterns are left out, and why.
	Invalid error

	patterns []pattern
	excluded ignore.Rules
}

// A pattern is one item of the setting, without braces.
type pattern struct {
	names []string
	// base is the part before the first wildcard.
	base string
	rule ignore.Rules
}

// New returns the set that the options describe. It reads nothing yet.
func New(o Options) *Set {
	s := &Set{Options: o}
	for _, typed := range o.Patterns {
		text, excludes := strings.CutPrefix(strings.TrimSpace(typed), "!")
		globs, err := expand(text)
		if len(s.patterns)+len(s.excluded)+len(globs) > MaxPatterns {
			s.Invalid = errors.Join(s.Invalid, fmt.Errorf("sources may have at most %d patterns; name folders instead", MaxPatterns))
			break
		}
		if err != nil {
			s.Invalid = errors.Join(s.Invalid, fmt.Errorf("the source %q %w", textutil.Clip(typed, maxPatternBytes), err))
		}
		for _, glob := range globs {
			if excludes {
				s.excluded = s.excluded.With("/"+glob, "")
			} else {
				s.patterns = append(s.patterns, patternOf(glob))
			}
		}
	}
	return s
}

func expand(text string) ([]string, error) {
	if len(text) > maxPatternBytes || strings.Count(text, "{") > maxBraces {
		return nil, fmt.Errorf("is over the limit of %d bytes and %d pairs of braces; split it", maxPatternBytes, maxBraces)
	}
	var globs []string
	for _, glob := range ignore.ExpandBraces(strings.ReplaceAll(text, `\`, "/")) {
		glob = path.Clean(glob)
		if !fs.ValidPath(glob) || strings.ContainsAny(glob, ":\r\n") || glob[0] == '~' {
			return nil, errors.New("is not inside the repository; give a path from its top")
		}
		if _, err := path.Match(glob, ""); err != nil || text == "" {
			return nil, errors.New("is not a glob")
		}
		if glob == "." {
			glob = "**"
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

func patternOf(glob string) pattern {
	p := pattern{names: strings.Split(glob, "/"), base: glob, rule: ignore.Rules{}.With("/"+glob, "")}
	if at := slices.IndexFunc(p.names, func(name string) bool { return strings.ContainsAny(name, "*?[") }); at >= 0 {
		p.base = strings.Join(p.names[:at], "/")
	}
	return p
}

// Bases returns the folders and files that hold all the documents. The top is ".".
func (s *Set) Bases() []string {
	var bases []string
	for _, p := range s.patterns {
		bases = append(bases, path.Clean(p.base))
	}
	return textutil.Unique(bases)
}

// Key changes whenever the patterns do.
func (s *Set) Key() string {
	return fmt.Sprintf("%q", s.Patterns)
}

// Matches reports whether the patterns make a document of the file at a path, wherever it is stored.
func (s *Set) Matches(file string) bool {
	if !vault.IsMarkdown(file) {
		return false
	}
	return slices.ContainsFunc(s.patterns, func(p pattern) bool {
		matched, prefix := false, ""
		for name := range strings.SplitSeq(file, "/") {
			prefix = path.Join(prefix, name)
			isDir := prefix != file
			if s.leavesOut(p, prefix, isDir) {
				return false
			}
			matched = matched || p.rule.Match(prefix, isDir)
		}
		return matched
	})
}

// leavesOut reports whether a file or folder is no source, whatever matches it.
func (s *Set) leavesOut(p pattern, file string, isDir bool) bool {
	name := path.Base(file)
	isUnwanted := name[0] == '.' || name == "node_modules"
	if isUnwanted && !slices.Contains(p.names, name) || strings.EqualFold(name, ".git") || strings.EqualFold(file, s.Vault) {
		return true
	}
	if s.Vault == "." && !isDir && vault.IsNote(file) {
		return true
	}
	return s.excluded.Match(file, isDir) || !isDir && s.IsPrivate(file)
}

// Path returns where the file at a path from the top is.
func (s *Set) Path(file string) string {
	return filepath.Join(s.Root, filepath.FromSlash(file))
}

// Read returns a listed document whole, or nil if it holds no knowledge.
func (s *Set) Read(file string) (*vault.Note, error) {
	data, err := s.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return vault.ParseDocument(file, data), nil
}

// ReadFile returns the bytes of a listed document.
func (s *Set) ReadFile(file string) ([]byte, error) {
	return (&vault.Vault{Dir: s.Root}).ReadStored(file)
}

// Has reports whether a path that a document names is in the work tree.
func (s *Set) Has(file string) bool {
	if !filepath.IsLocal(file) {
		return false
	}
	_, err := os.Lstat(s.Path(file))
	return err == nil
}

// Unshared returns those of the Bases that git ignores, and so are this user's alone.
func (s *Set) Unshared() []string {
	return slices.DeleteFunc(s.Bases(), func(base string) bool {
		_, ignored := ignore.Rules{}.Descend(s.Root, base, !vault.IsMarkdown(base))
		return !ignored
	})
}
