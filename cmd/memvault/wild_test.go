//go:build publicdata

package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/vault"
)

func TestOtherPeoplesNotesAreSearchableAndUnchanged(t *testing.T) {
	s := newShop(t)
	wild := filepath.Join(s.dir, ".memory", "wild")
	if err := os.CopyFS(wild, os.DirFS(filepath.Join(os.Getenv("MEMVAULT_TEST_DATA"), "notes-in-the-wild"))); err != nil {
		t.Fatal(err)
	}
	before, notes := s.workTree(), s.notes("export")
	for file := range before {
		if !strings.HasPrefix(file, wild) || !strings.HasPrefix(filepath.Ext(file), ".md") {
			continue
		}
		at := slices.IndexFunc(notes, func(n *vault.Note) bool { return filepath.Join(s.dir, n.Path) == file })
		if at < 0 {
			t.Errorf("%s is not a note", file)
			continue
		}
		// By its title, and by the longest line of its text.
		lines := strings.Split(notes[at].Body, "\n")
		for _, query := range []string{notes[at].Title, slices.MaxFunc(lines, func(a, b string) int { return len(a) - len(b) })} {
			hits := s.notes("search", "--limit", "100", "--", query)
			if !slices.ContainsFunc(hits, func(n *vault.Note) bool { return n.ID == notes[at].ID }) {
				t.Errorf("%q does not find %s", query, file)
			}
		}
	}
	if len(notes) < 64 || !maps.Equal(before, s.workTree()) {
		t.Errorf("%d notes, or a file has changed", len(notes))
	}
}
