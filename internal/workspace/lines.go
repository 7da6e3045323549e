package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/textutil"
)

// Lines are a file, by its path from the top of the work tree, and a range of
// its lines. First is 0 for the whole file.
type Lines struct {
	Path        string
	First, Last int
}

// pastedLines matches lines as a git host or a compiler gives them:
// #L14-L22, :L14 or :14:5.
var pastedLines = textutil.LazyRegexp(`(?:[#:]L(\d+)(?:(-)L?(\d+))?|:(\d+):\d*:?)$`)

// ParseLines reads PATH, PATH:LINE or PATH:FIRST-LAST as a user types or pastes it.
func ParseLines(w Workspace, typed string) (Lines, error) {
	path, first, last := anchor.SplitRange(pastedLines().ReplaceAllString(typed, ":$1$2$3$4"))
	if first == 0 && path != typed || hasBadRange(w, path) {
		return Lines{}, fmt.Errorf("%s: write the lines as PATH:14 or PATH:14-22, counting from 1", typed)
	}
	path, err := w.FileOf(path)
	return Lines{path, first, last}, err
}

// hasBadRange reports whether a path ends in what was meant as lines. Nothing
// would ever recall a note on a file that is called total.go:Sum.
func hasBadRange(w Workspace, path string) bool {
	at := strings.LastIndexAny(path, ":#")
	if at <= 0 || isFile(w, path) {
		return false
	}
	numeric := path[at] == ':' && strings.Trim(path[at+1:], "0123456789-") == ""
	return numeric || isFile(w, path[:at])
}

func isFile(w Workspace, typed string) bool {
	path, err := w.FileOf(typed)
	if err != nil {
		return false
	}
	info, err := os.Stat(filepath.Join(w.Root, path))
	return err == nil && !info.IsDir()
}

// Anchor anchors the lines as they are now in the work tree at root.
func (l Lines) Anchor(root string) (anchor.Anchor, error) {
	data, err := gitstate.ReadCode(root, l.Path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return anchor.Anchor{}, fmt.Errorf("%s does not exist, so it has no line %d; check the path", l.Path, l.First)
	case errors.Is(err, fs.ErrInvalid):
		return anchor.Anchor{}, fmt.Errorf("%s is not a file, so it has no lines; name it without them", l.Path)
	case err != nil:
		return anchor.Anchor{}, err
	}
	return anchor.New(l.Path, data, l.First, l.Last)
}
