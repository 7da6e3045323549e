//go:build cgo

package explore

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"memvault/internal/textutil"
)

var update = flag.Bool("update", false, "rewrite the outlines in testdata")

func treeOf(t testing.TB, files map[string]string) Workspace {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return Workspace{Root: root}
}

func outlineOf(t *testing.T, name, text string) *Outline {
	t.Helper()
	o, err := treeOf(t, map[string]string{name: text}).Outline(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return o
}

// samples holds pairs of files: a source, then its outline.
func samples(t testing.TB) *txtar.Archive {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/outlines.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestOutlines(t *testing.T) {
	archive := samples(t)
	for pair := range slices.Chunk(archive.Files, 2) {
		name, text := pair[0].Name, string(pair[0].Data)
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			o := outlineOf(t, name, saved)
			got := o.String()
			for _, s := range o.Symbols {
				got += fmt.Sprintf("= %s %s\n", s.Kind, s.FullName())
			}
			if *update && saved == text {
				pair[1].Data = []byte(got)
			}
			if diff := cmp.Diff(string(pair[1].Data), got); diff != "" {
				t.Errorf("%s (-want +got):\n%s", name, diff)
			}
		}
	}
	if *update {
		if err := os.WriteFile("testdata/outlines.txtar", txtar.Format(archive), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestSearchAndUnfoldFindWhatOutlinesList(t *testing.T) {
	for pair := range slices.Chunk(samples(t).Files, 2) {
		name := pair[0].Name
		tree := treeOf(t, map[string]string{name: string(pair[0].Data)})
		o := outlineOf(t, name, string(pair[0].Data))
		for _, want := range o.Symbols {
			same := func(s Symbol) bool { return s.Name == want.Name && s.EndLine == want.EndLine }
			if found, err := tree.Search(t.Context(), Search{Query: want.Name}); !slices.ContainsFunc(found, same) {
				t.Errorf("%s: search for %s gave %v, %v", name, want.Name, found, err)
			}
			if found, err := o.Unfold(want.FullName()); !slices.ContainsFunc(found, same) {
				t.Errorf("%s: unfolding %s gave %v, %v", name, want.FullName(), found, err)
			}
		}
	}
}

func TestUnfoldKeepsCommentsAndAttributes(t *testing.T) {
	for _, c := range []struct{ file, before, symbol, want string }{
		{"a.go", "package a\nvar x = 1 // not T's\n", "T", "// T is\n// a type.\ntype T struct {\n\ta int\n}"},
		{"a.go", "package a\n// apart\n\n", "T::Run", "func (t *T) Run() {}"},
		{"a.py", "x = 1\n", "run", "# why\n@cached\ndef run():\n    pass"},
		{"a.rs", "use a;\n", "point", "/// Doc.\n#[derive(Debug)]\nstruct Point;"},
		{"a.ts", "let a;\n", "run()", "/** Doc. */\nexport const run = () => {\n};"},
		{"a.cc", "int a;\n", "least", "// Doc.\ntemplate <class T>\nT least(T a) { return a; }"},
	} {
		found, err := outlineOf(t, c.file, c.before+c.want+"\n").Unfold(c.symbol)
		if err != nil || len(found) != 1 || found[0].Source != c.want {
			t.Errorf("%s in %s: got %+v, %v", c.symbol, c.file, found, err)
		}
	}
}

func TestUnfoldSuggestsNames(t *testing.T) {
	_, err := outlineOf(t, "a.py", "def parse_header(): pass\n").Unfold("parse")
	if err == nil || !strings.Contains(err.Error(), "did you mean parse_header") {
		t.Errorf("got %v", err)
	}
}

func TestLongFilesAreFoldedFurtherAndLoseNothing(t *testing.T) {
	for _, body := range []int{3, 10, 40} {
		text := "package a\n"
		for i := range 200 {
			text += fmt.Sprintf("func f%d(first, second string) (int, error) {\n%s}\n", i, strings.Repeat("\tcall(first, second)\n", body))
		}
		o := outlineOf(t, "a.go", text)
		o.Mark("k7f3q9", 3, 3)
		got := o.String()
		if textutil.Tokens(got)*10 > textutil.Tokens(text) || !strings.Contains(got, "[notes: k7f3q9]") {
			t.Errorf("bodies of %d lines:\n%s", body, got)
		}
		for i := range 200 {
			if !strings.Contains(got, fmt.Sprint(" f", i)) {
				t.Fatalf("bodies of %d lines: no f%d", body, i)
			}
		}
	}
}

func TestMarkGoesToTheInnermostSymbol(t *testing.T) {
	o := outlineOf(t, "a.py", "class A:\n    x = 1\n    def f(self):\n        pass\n")
	o.Mark("inner", 4, 4)
	o.Mark("outer", 2, 2)
	if want := "1-4 class A [notes: outer]\n 3-4 def f(self) [notes: inner]\n"; !strings.HasSuffix(o.String(), want) {
		t.Errorf("got %s", o)
	}
}

func FuzzOutline(f *testing.F) {
	for pair := range slices.Chunk(samples(f).Files, 2) {
		f.Add(pair[0].Name, pair[0].Data)
		f.Add(pair[0].Name, []byte{})
	}
	f.Fuzz(func(t *testing.T, name string, data []byte) {
		lang := languageOf(name)
		if lang == nil {
			return
		}
		o, _ := outline(t.Context(), name, lang, data)
		_ = o.String()
		for _, s := range o.Symbols {
			if s.Line < 1 || s.leadLine > s.Line || s.EndLine < s.Line || s.EndLine > o.Lines {
				t.Errorf("%+v in %d lines", s, o.Lines)
			}
			_, _ = o.Unfold(s.Name)
		}
	})
}
