package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestImportOrder holds the packages to the table in CONTRIBUTING.md: each is
// listed, and imports only those that come after it.
func TestImportOrder(t *testing.T) {
	root := os.DirFS("../..")
	order := documentedOrder(t, root)
	// A package that is not listed counts as the listed one that it lies in.
	position := func(dir string) int {
		for ; dir != "."; dir = path.Dir(dir) {
			if i := slices.Index(order, strings.TrimPrefix(dir, "internal/")); i >= 0 {
				return i
			}
		}
		return -1
	}
	seen := map[int]bool{}
	err := fs.WalkDir(root, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case file == "bench" || file == "internal/clienttest" || file == ".git" || entry.Name() == "testdata":
			return skip(entry)
		case path.Ext(file) != ".go" || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		own := position(path.Dir(file))
		if own < 0 {
			t.Errorf("CONTRIBUTING.md does not list the package of %s", file)
			return nil
		}
		seen[own] = true
		for _, dir := range ownImports(t, file) {
			if other := position(dir); other >= 0 && other < own {
				t.Errorf("%s imports %s, which CONTRIBUTING.md lists before it", file, dir)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, name := range order {
		if !seen[i] {
			t.Errorf("CONTRIBUTING.md lists %s, which is no package", name)
		}
	}
}

func skip(entry fs.DirEntry) error {
	if entry.IsDir() {
		return fs.SkipDir
	}
	return nil
}

// documentedOrder returns the packages in the second column of the table of layers.
func documentedOrder(t *testing.T, root fs.FS) (order []string) {
	text, err := fs.ReadFile(root, "CONTRIBUTING.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(strings.ReplaceAll(string(text), "\r", ""), "| Layer | Package |")
	table, _, _ = strings.Cut(table, "\n\n")
	for _, row := range regexp.MustCompile(`(?m)^\|[^|]*\|([^|]*)\|`).FindAllStringSubmatch(table, -1) {
		for _, name := range regexp.MustCompile("`(.*?)/?`").FindAllStringSubmatch(row[1], -1) {
			order = append(order, name[1])
		}
	}
	return order
}

// ownImports returns the folders of the project's packages that a file imports.
func ownImports(t *testing.T, file string) (dirs []string) {
	parsed, err := parser.ParseFile(token.NewFileSet(), "../../"+file, nil, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range parsed.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if dir, own := strings.CutPrefix(imported, "memvault/"); own {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}
