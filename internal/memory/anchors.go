package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A location is a file, and the lines of it that a user named, if any.
type location struct {
	path        string
	first, last int
}

// pastedLines matches lines as a git host or a compiler gives them:
// #L14-L22, :L14 or :14:5.
var pastedLines = textutil.LazyRegexp(`(?:[#:]L(\d+)(?:(-)L?(\d+))?|:(\d+):\d*:?)$`)

// locate reads PATH, PATH:LINE or PATH:FIRST-LAST as a user types or pastes it.
func (m *Memory) locate(typed string) (location, error) {
	path, first, last := anchor.SplitRange(pastedLines().ReplaceAllString(typed, ":$1$2$3$4"))
	// Nothing would ever recall a note on a file that is called total.go:Sum.
	if at := strings.LastIndexAny(path, ":#"); at > 0 && !m.isFile(path) &&
		(m.isFile(path[:at]) || path[at] == ':' && strings.Trim(path[at+1:], "0123456789-") == "") || first == 0 && path != typed {
		return location{}, fmt.Errorf("%s: write the lines as PATH:14 or PATH:14-22, counting from 1", typed)
	}
	path, err := m.FileOf(path)
	return location{path, first, last}, err
}

func (m *Memory) isFile(typed string) bool {
	path, err := m.FileOf(typed)
	if err != nil {
		return false
	}
	info, err := os.Stat(filepath.Join(m.Root, path))
	return err == nil && !info.IsDir()
}

// anchor anchors a location's lines as they are now.
func (m *Memory) anchor(l location) (anchor.Anchor, error) {
	data, err := gitstate.ReadCode(m.Root, l.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return anchor.Anchor{}, fmt.Errorf("%s does not exist, so it has no line %d; check the path", l.path, l.first)
	case errors.Is(err, fs.ErrInvalid):
		return anchor.Anchor{}, fmt.Errorf("%s is not a file, so it has no lines; name it without them", l.path)
	case err != nil:
		return anchor.Anchor{}, err
	}
	return anchor.New(l.path, data, l.first, l.last)
}

// attachFiles adds files, as users type them, to a note, and anchors their lines.
func (m *Memory) attachFiles(n *vault.Note, typed []string) error {
	for _, text := range typed {
		l, err := m.locate(text)
		if err != nil {
			return err
		}
		if n.Files = append(n.Files, l.path); l.first > 0 {
			a, err := m.anchor(l)
			if err != nil {
				return err
			}
			n.Anchors = append(n.Anchors, a.String())
		}
	}
	return nil
}

// confirm ties a note that is still true to its code as it is now: it anchors
// edited and moved lines afresh, and lets go of what is gone. Lines that the
// user names replace the old anchors of their files.
func (m *Memory) confirm(n *vault.Note, typed []string) error {
	named := map[string]bool{}
	for _, text := range typed {
		if l, err := m.locate(text); err == nil && l.first > 0 {
			named[l.path] = true
		}
	}
	git := m.newMarker(false, "")
	defer git.Close()
	placeOf := func(anchors, files []string) (anchor.Location, bool) {
		places := git.LocateAll(&vault.Note{Name: n.Name, Anchors: anchors, Files: files, Computed: vault.Computed{Path: m.PathOf(n.Name)}})
		if len(places) == 0 || places[0].State == "" {
			return anchor.Location{}, false // not a path that can be judged here
		}
		return places[0], true
	}

	var anchors, files []string
	for _, file := range n.Files {
		if place, known := placeOf(nil, []string{file}); !known {
			files = append(files, file)
		} else if place.State != vault.CodeGone {
			files = append(files, place.Path)
		}
	}
	for _, text := range n.Anchors {
		old, unreadable := anchor.Parse(text)
		place, known := placeOf([]string{text}, nil)
		if unreadable != nil { // typed by hand as PATH:LINES, perhaps
			place.First, place.Last = old.First, old.Last
		}
		switch {
		case !known:
			anchors = append(anchors, text)
		case named[place.Path]:
		case place.State == vault.CodeGone:
			m.notify(fmt.Sprintf("dropped the anchor on %s, whose lines are gone; add new ones with --file PATH:A-B", old.Path))
		default:
			a, err := m.anchor(location{place.Path, place.First, place.Last})
			if err != nil {
				return err
			}
			if anchors = append(anchors, a.String()); !slices.Contains(files, place.Path) && place.Path != old.Path {
				files = append(files, place.Path)
			}
		}
	}
	n.Anchors, n.Files = anchors, files
	return nil
}
