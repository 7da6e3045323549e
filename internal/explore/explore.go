// Package explore reads source code by its structure: it finds declarations by
// name, outlines a file, and cuts one declaration out of it.
//
// It keeps no index and reads nothing outside its root or ignored by git.
// Parsing is tree-sitter's, so a build without cgo answers with [ErrNoParser].
package explore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/fsutil"
	"memvault/internal/repo"
	"memvault/internal/textutil"
)

// ErrNoParser is what every call returns in a build without cgo.
var ErrNoParser = errors.New("this build has no source parsers, which need cgo; " +
	"install a C compiler and build memvault again with CGO_ENABLED=1")

// MaxFileSize is the size of the largest source file that is read.
const MaxFileSize = 16 << 20

// A Workspace is a folder of source code, usually a work tree.
type Workspace struct {
	// Root is the absolute path of the folder.
	Root string
	// Dir is where relative paths start. Empty means Root.
	Dir string
	// Repo is the repository whose top is Root, or nil.
	Repo *repo.Repo
}

// A Symbol is one declaration.
type Symbol struct {
	Name string `json:"name"`
	// Parent names what the symbol is a member of, such as "Client" or "net.Client".
	Parent    string `json:"parent,omitempty"`
	Kind      string `json:"kind"`
	Signature string `json:"signature"`
	// Path is the file's slash-separated path from the root.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	EndLine int    `json:"end_line"`
	// Depth counts the declarations around this one.
	Depth int `json:"depth"`
	// Notes are the ids of the notes anchored in the symbol.
	Notes []string `json:"notes,omitempty"`
	// Source is the declaration with its comments. Only Unfold sets it.
	Source string `json:"source,omitempty"`

	leadLine int // where the comments and attributes above it start
	nameLine int
}

// FullName returns the symbol's name with its parent's before it.
func (s *Symbol) FullName() string {
	if s.Parent == "" {
		return s.Name
	}
	return s.Parent + "." + s.Name
}

// Outline lists the declarations in a file, in order.
func (t Workspace) Outline(ctx context.Context, path string) (*Outline, error) {
	name, info, err := t.locate(path)
	if err != nil {
		return nil, err
	}
	if _, ignored := t.rulesAbove(ctx, name, info.IsDir()); ignored && len(t.trackedIgnored(ctx, name)) == 0 {
		return nil, errIgnored(path)
	}
	switch {
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file; name one source file, or search the folder", path)
	case info.Size() > MaxFileSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB for a source file", path, MaxFileSize>>20)
	}
	data, err := os.ReadFile(filepath.Join(t.Root, name))
	if err != nil {
		return nil, err
	}
	lang := languageOf(name)
	if lang == nil {
		lang = languageOfScript(data)
	}
	if lang == nil {
		return nil, fmt.Errorf("%s is in none of the languages that can be parsed (%s); read it as text", path, languageNames())
	}
	return outline(ctx, name, lang, data)
}

func outline(ctx context.Context, name string, lang *language, data []byte) (*Outline, error) {
	src := newSource(textutil.Decode(data))
	symbols, broken := parseFile(ctx, lang, src)
	for i := range symbols {
		symbols[i].Path = name
	}
	return &Outline{
		Path: name, Language: lang.name, Lines: len(src.starts),
		SyntaxErrors: broken, Symbols: symbols, src: src,
	}, ctx.Err()
}

// locate resolves a path to its slash-separated name below the root, and
// refuses one that leads outside the root.
func (t Workspace) locate(path string) (string, fs.FileInfo, error) {
	if !canParse {
		return "", nil, ErrNoParser
	}
	root, err := fsutil.Resolve(t.Root)
	if err != nil {
		return "", nil, err
	}
	target, err := fsutil.Resolve(t.absolute(path))
	if err != nil {
		return "", nil, fmt.Errorf("there is no %s in %s", path, t.Root)
	}
	name, inside := fsutil.Within(root, target)
	if !inside {
		return "", nil, fmt.Errorf("%s is outside %s; only code inside it can be explored", path, t.Root)
	}
	info, err := os.Lstat(target)
	if err != nil {
		return "", nil, err
	}
	return filepath.ToSlash(name), info, nil
}

// absolute also accepts a path from the root, which is how results name files.
func (t Workspace) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if t.Dir != "" && strings.TrimSpace(path) != "" {
		near := filepath.Join(t.Dir, path)
		if _, err := os.Lstat(near); err == nil {
			return near
		}
	}
	return filepath.Join(t.Root, path)
}
