//go:build cgo

package explore

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/repo"
	"memvault/internal/repo/repotest"
)

func TestSearchRanks(t *testing.T) {
	tree := treeOf(t, map[string]string{
		"use.go":         "package a\nfunc use() { parseHeader() }\n",
		"a_test.go":      "package a\nfunc parseHeader() {}\n",
		"http/header.go": "package a\nfunc mustParseHeader() {}\nfunc parseHeaders() {}\nfunc (r *Reader) parseHeader() {}\n",
		"tool.py":        "def parse_header(): pass\ndef parse(): pass\ndef Größe(): pass\n",
		"bin/release":    "#!/usr/bin/env bash\nparse-flags() { :; }\n",
	})
	for _, c := range []struct {
		search Search
		want   string
	}{
		{Search{Query: "parseHeader"}, "Reader.parseHeader parseHeader parseHeaders mustParseHeader"},
		{Search{Query: "parseHeader", Limit: 1}, "Reader.parseHeader"},
		{Search{Query: "parse header", Limit: 3}, "parse_header Reader.parseHeader parseHeader"},
		{Search{Query: "Reader.parseHeader"}, "Reader.parseHeader"},
		{Search{Query: "http.mustParseHeader"}, "mustParseHeader"},
		{Search{Query: "PARSE", FilePattern: ".py"}, "parse parse_header"},
		{Search{Query: "parse", Path: "bin"}, "parse-flags"},
		{Search{Query: "größe"}, "Größe"},
		{Search{Query: "absent"}, ""},
	} {
		found, err := tree.Search(t.Context(), c.search)
		var names []string
		for _, s := range found {
			names = append(names, s.FullName())
		}
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%+v: got %q, %v; want %q", c.search, got, err, c.want)
		}
	}
}

func TestIgnoresWhatGitIgnores(t *testing.T) {
	files := map[string]string{
		".gitignore": "# built\n/top.py\nbuild/\n*.gen.py\n!keep.gen.py\nlogs/**\n!logs/a.py\n" +
			"**/deep/x.py\n[!a-m].py \n{a,b}.py\r\n\\#x.py\n",
		"sub/.gitignore": "/a.py\n!z.py\n",
	}
	for _, dir := range []string{"", "sub/", "sub/in/", "build/", "sub/build/", "logs/", "sub/deep/"} {
		for _, name := range []string{"top", "a", "b", "x", "z", "one.gen", "keep.gen", "#x", "{a,b}"} {
			files[dir+name+".py"] = "def f(): pass\n"
		}
	}
	tree := treeOf(t, files)
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", tree.Root, "-c", "core.excludesFile="}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init")
	want := strings.Fields(git("ls-files", "--others", "--exclude-standard", "*.py"))
	found, err := tree.Search(t.Context(), Search{Query: "f", Limit: 1000})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range found {
		got = append(got, s.Path)
	}
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-git +search):\n%s", diff)
	}
	for name := range files {
		if _, err := tree.Outline(t.Context(), name); (err == nil) != slices.Contains(want, name) {
			t.Errorf("outline of %s: %v", name, err)
		}
	}
}

func TestTrackedFilesAreExploredWhateverTheRulesSay(t *testing.T) {
	tree := repotest.New(t)
	tree.Write(".gitignore", "lib/\n*.gen.py\n")
	for _, name := range []string{"src/lib/a.py", "src/lib/loose.py", "b.gen.py", "loose.gen.py"} {
		tree.Write(name, "def f(): pass\n")
	}
	tree.Git("add", "--force", "src/lib/a.py", "b.gen.py")
	r, err := repo.Find(tree.Dir)
	if err != nil {
		t.Fatal(err)
	}
	code := Workspace{Root: r.Root, Repo: r}
	for path, want := range map[string]string{"": "b.gen.py src/lib/a.py", "src/lib": "src/lib/a.py", "b.gen.py": "b.gen.py"} {
		found, err := code.Search(t.Context(), Search{Query: "f", Path: path})
		var got []string
		for _, s := range found {
			got = append(got, s.Path)
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("in %q: got %q, %v", path, got, err)
		}
	}
	for name, tracked := range map[string]bool{"src/lib/a.py": true, "src/lib/loose.py": false} {
		if _, err := code.Outline(t.Context(), name); (err == nil) != tracked {
			t.Errorf("outline of %s: %v", name, err)
		}
	}
}

func TestStaysInsideTheRoot(t *testing.T) {
	outer := treeOf(t, map[string]string{"secret/a.py": "def hidden(): pass\n", "repo/b.py": "def shown(): pass\n"}).Root
	tree := Workspace{Root: filepath.Join(outer, "repo")}
	for link, target := range map[string]string{"file.py": "../secret/a.py", "dir": "../secret", "near.py": "b.py"} {
		if err := os.Symlink(target, filepath.Join(tree.Root, link)); err != nil {
			t.Skip(err)
		}
	}
	for _, path := range []string{"../secret/a.py", filepath.Join(outer, "secret/a.py"), "file.py", "dir/a.py", "dir", ".."} {
		_, outlineErr := tree.Outline(t.Context(), path)
		_, searchErr := tree.Search(t.Context(), Search{Query: "hidden", Path: path})
		for _, err := range []error{outlineErr, searchErr} {
			if err == nil || !strings.Contains(err.Error(), "is outside") {
				t.Errorf("%s: got %v", path, err)
			}
		}
	}
	if found, err := tree.Search(t.Context(), Search{Query: "hidden"}); len(found) > 0 || err != nil {
		t.Errorf("got %v, %v", found, err)
	}
	if o, err := tree.Outline(t.Context(), "near.py"); err != nil || o.Path != "b.py" {
		t.Errorf("a link within the root: got %v, %v", o, err)
	}
}
