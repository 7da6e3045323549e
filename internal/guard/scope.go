package guard

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"memvault/internal/anchor"
	"memvault/internal/textutil"
	"memvault/vault"
)

// mostFiles is how many of a note's `files` count.
const mostFiles = 1000

// Covers reports whether a note's patterns apply to a file: it has no `files`, or they name it.
func Covers(n *vault.Note, path string) bool {
	return len(n.Files) == 0 || Names(n, path)
}

// Names reports whether a note's `files` have the file, a folder above it, or a
// glob for either. A glob without a slash matches at any depth.
func Names(n *vault.Note, path string) bool {
	return slices.ContainsFunc(n.Files[:min(len(n.Files), mostFiles)], func(file string) bool {
		file = bare(file)
		if textutil.IsAtOrBelow(path, file) {
			return true
		}
		if !vault.IsGlob(file) || checkGlob(file) != nil {
			return false
		}
		if !strings.Contains(file, "/") {
			file = "**/" + file
		}
		return doublestar.MatchUnvalidated(file, path) || doublestar.MatchUnvalidated(file+"/**", path)
	})
}

// Followed returns a note whose `files` also have the names that renames gave
// them, as heirs tells. A glob follows the folder that it starts in.
func Followed(n *vault.Note, heirs func(path string) []string) *vault.Note {
	var renamed []string
	for _, file := range n.Files[:min(len(n.Files), mostFiles)] {
		path, glob := bare(file), ""
		if strings.ContainsAny(path, "*?{") { // brackets alone are more often a route's name
			path, glob = doublestar.SplitPattern(path)
			glob = "/" + glob
		}
		if path == "." || len(renamed) > mostFiles {
			continue
		}
		for _, heir := range heirs(path) {
			renamed = append(renamed, heir+glob)
		}
	}
	if len(renamed) == 0 {
		return n
	}
	followed := *n
	followed.Files = slices.Concat(n.Files, renamed)
	return &followed
}

// Entered reports whether a file came under a note by a rename from the path
// former, which makes all its lines new. Versions are the note as each branch has it.
func Entered(former string, versions ...*vault.Note) bool {
	return !slices.ContainsFunc(versions, func(n *vault.Note) bool { return n != nil && Covers(n, former) })
}

// bare returns an item of `files` as a path from the top, without lines.
func bare(file string) string {
	file, _, _ = anchor.SplitRange(strings.TrimPrefix(file, "/"))
	return file
}
