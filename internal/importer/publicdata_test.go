//go:build publicdata

package importer

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/vault"
)

// Every file is accounted for, reads back cleanly, and still links to each
// file that its original linked to.
func TestNotesInTheWild(t *testing.T) {
	root := filepath.Join(os.Getenv("MEMVAULT_TEST_DATA"), "notes-in-the-wild")
	originals := map[string]*vault.Note{}
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err == nil && isMarkdown(entry.Name()) {
			originals[stem(file)] = vault.Parse(entry.Name(), must(os.ReadFile(file)))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	batch := must(Markdown(t.Context(), []string{root}, NewDestination(t.TempDir(), nil, nil)))
	equal(t, []string(nil), batch.Warnings)
	equal(t, len(originals), len(batch.Notes)+batch.Skipped["templates"])

	imported := map[string]*vault.Note{}
	for _, n := range batch.Notes {
		read := vault.Parse(n.Name, n.Render())
		if read.Fault != nil || read.Title != n.Title || strings.HasPrefix(read.Body, "---") {
			t.Errorf("%s reads back as %q, with the fault %v", n.Name, read.Title, read.Fault)
		}
		for _, name := range append(n.Aliases, n.Title) {
			imported[vault.LinkKey(name)] = read
		}
	}
	links := 0
	for name, original := range originals {
		from := imported[vault.LinkKey(name)]
		for _, target := range original.Targets {
			if to := imported[target]; from != nil && to != nil {
				if links++; !slices.Contains(from.Targets, vault.LinkKey(path.Base(to.Name))) {
					t.Errorf("%s no longer links to %s", name, target)
				}
			}
		}
	}
	if t.Logf("%d files, %d notes, %d links", len(originals), len(batch.Notes), links); links == 0 {
		t.Error("found no link to check")
	}
}
