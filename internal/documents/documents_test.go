package documents

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func treeOf(t *testing.T, files ...string) func(patterns ...string) *Set {
	t.Helper()
	root := t.TempDir()
	for _, file := range files {
		file = filepath.Join(root, file)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, nil, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return func(patterns ...string) *Set {
		return New(Options{Root: root, Vault: "memory", Patterns: patterns, IsPrivate: func(string) bool { return false }})
	}
}

func TestListAgreesWithMatches(t *testing.T) {
	files := []string{"a.md", "docs/b.MD", "docs/c.txt", "docs/adr/d.md", "s/x/adr/e.md", ".serena/memories/f.md", "memory/g.md"}
	set := treeOf(t, files...)
	for patterns, want := range map[string]string{
		"docs":              "docs/adr/d.md docs/b.MD",
		`.\docs\adr\`:       "docs/adr/d.md",
		"*.md":              "a.md",
		"a.md docs/c.txt":   "a.md",
		"**/adr":            "docs/adr/d.md s/x/adr/e.md",
		"s/*/adr/*.md":      "s/x/adr/e.md",
		"{docs,s}/**/*.md":  "docs/adr/d.md s/x/adr/e.md",
		". !docs":           "a.md s/x/adr/e.md",
		".serena/memories":  ".serena/memories/f.md",
		"memory ../a.md /a": "",
	} {
		s := set(strings.Fields(patterns)...)
		listing, err := s.List()
		if got := strings.Join(slices.Sorted(maps.Keys(listing.Files)), " "); err != nil || got != want {
			t.Errorf("%s lists %q, %v; want %q", patterns, got, err, want)
		}
		for _, file := range files {
			if s.Matches(file) != listing.Files[file] {
				t.Errorf("%s: Matches(%s) is %v", patterns, file, s.Matches(file))
			}
		}
	}
}

func TestLimits(t *testing.T) {
	files := make([]string, MaxFiles+1)
	for i := range files {
		files[i] = "docs/" + strconv.Itoa(i) + ".md"
	}
	set := treeOf(t, files...)
	if listing, err := set("**/*.md").List(); len(listing.Files) > 0 || err == nil || !strings.Contains(err.Error(), "5000 documents") {
		t.Errorf("listed %d files: %v", len(listing.Files), err)
	}
	for _, pattern := range []string{strings.Repeat("{a,b}", 30), strings.Repeat("{a,b,c,d,e}", 3), "docs/[", ""} {
		if set(pattern).Invalid == nil {
			t.Errorf("%q is taken", pattern)
		}
	}
}
