package repo

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MayBeStaged reports false if git's index certainly has none of the paths. It
// does not start git, which takes twenty times as long to say so.
func (r *Repo) MayBeStaged(paths ...string) bool {
	index, err := os.ReadFile(filepath.Join(r.GitDir, "index"))
	// Version 4 abbreviates paths, and a split index keeps them in another file.
	plain := bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x02")) || bytes.HasPrefix(index, []byte("DIRC\x00\x00\x00\x03"))
	entries, _ := os.ReadDir(r.GitDir)
	split := slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.HasPrefix(entry.Name(), "sharedindex.") })
	return err != nil || !plain || split || slices.ContainsFunc(paths, func(path string) bool { return bytes.Contains(index, []byte(path)) })
}
