package review

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"memvault/internal/anchor"
	"memvault/internal/gitstate"
	"memvault/internal/repo"
	"memvault/internal/state"
	"memvault/vault"
)

// A side is the notes that a review judges by, as one commit has them.
type side struct {
	notes []*vault.Note
	graph vault.Graph[*vault.Note]
}

func sideOf(notes []*vault.Note) side {
	notes = gitstate.WithoutCopies(notes)
	return side{notes, vault.GraphOf(notes)}
}

func (s side) standing() []*vault.Note {
	return gitstate.Standing(s.notes, s.graph)
}

// at returns the note at a path, or nil.
func (s side) at(path string) *vault.Note {
	if i := slices.IndexFunc(s.notes, func(n *vault.Note) bool { return n.Path == path }); i >= 0 {
		return s.notes[i]
	}
	return nil
}

// sideAfter returns what diffs make of a side.
func (c *change) sideAfter(s side, diffs []repo.Diff) (side, error) {
	replaced := map[string]bool{}
	var files []repo.Entry
	for _, d := range diffs {
		if c.isMemory(d.From.Path) || c.isMemory(d.To.Path) {
			replaced[d.From.Path] = true
			files = append(files, d.To)
		}
	}
	if len(files) == 0 {
		return s, nil
	}
	added, err := c.notesIn(c.files, files, parseBinding)
	kept := slices.DeleteFunc(slices.Clone(s.notes), func(n *vault.Note) bool { return replaced[n.Path] })
	return sideOf(append(kept, added...)), err
}

// parseBinding returns a note if it can bind a change, or supersede one that can.
func parseBinding(name string, data []byte) *vault.Note {
	if !gitstate.MayDecide(data) && !bytes.Contains(bytes.ToLower(data), []byte("anchors")) {
		return nil
	}
	if n := vault.Parse(name, data); gitstate.Binds(n) || isAnchoredFix(n) {
		return n
	}
	return nil
}

func isAnchoredFix(n *vault.Note) bool {
	return n.Type == vault.Bugfix && len(n.Anchors) > 0
}

// bindingNotes returns the notes that can bind the change, as they were where it starts.
//
// Most notes cannot, or only if it touches their files. The file at cache has a
// line for each of those, with its hash and those files, so that the next review
// need not read it. At 10,000 notes review's budget needs that.
func (c *change) bindingNotes(cache string) ([]*vault.Note, error) {
	files, err := c.objects.Files(c.base, c.vault)
	if err != nil {
		return nil, err
	}
	known := readCache(cache)
	atStake := c.atStake()
	unread := slices.DeleteFunc(slices.Clone(files), func(file repo.Entry) bool {
		paths, listed := known[file.Hash]
		return listed && (paths == "" || !slices.ContainsFunc(strings.Split(paths, "\t"), atStake))
	})
	notes, err := Notes(c.objects, c.vault, unread, parseBinding)
	if err == nil && cache != "" {
		c.updateCache(cache, known, files, notes)
	}
	return slices.DeleteFunc(notes, func(n *vault.Note) bool {
		return !gitstate.Binds(n) && !slices.ContainsFunc(anchoredPaths(n), atStake)
	}), err
}

// atStake returns a function that reports whether lines that were anchored in a
// file may be in the change: it touches the file, or the file had another name by then.
func (c *change) atStake() func(path string) bool {
	answers := map[string]bool{}
	for _, d := range c.diffs {
		answers[d.From.Path] = true
	}
	return func(path string) bool {
		if _, known := answers[path]; !known {
			_, missing := c.objects.Stat(c.base, path)
			answers[path] = missing != nil
		}
		return answers[path]
	}
}

func anchoredPaths(n *vault.Note) []string {
	var paths []string
	for _, text := range n.Anchors {
		if a, err := anchor.Parse(text); err == nil {
			paths = append(paths, a.Path)
		}
	}
	return paths
}

// cacheHeader changes whenever parseBinding does.
const cacheHeader = "binding notes 2\n"

func readCache(cache string) map[string]string {
	data, _ := os.ReadFile(cache)
	lines, current := strings.CutPrefix(string(data), cacheHeader)
	known := make(map[string]string, strings.Count(lines, "\n"))
	if current {
		for line := range strings.SplitSeq(lines, "\n") {
			hash, paths, _ := strings.Cut(line, "\t")
			known[hash] = paths
		}
	}
	return known
}

func (c *change) updateCache(cache string, known map[string]string, files []repo.Entry, read []*vault.Note) {
	const worthSaving = 100
	notes := make(map[string]*vault.Note, len(read))
	for _, n := range read {
		notes[n.Path] = n
	}
	text, learnt := []byte(cacheHeader), 0
	for _, file := range files {
		paths, listed := known[file.Hash]
		if n := notes[file.Path]; !listed {
			if !c.isNote(file.Path) || gitstate.Binds(n) {
				continue
			}
			if n != nil {
				paths = strings.Join(anchoredPaths(n), "\t")
			}
			learnt++
		}
		text = append(text, file.Hash+"\t"+paths+"\n"...)
	}
	if learnt > worthSaving {
		_ = state.WriteFile(cache, text)
	}
}
