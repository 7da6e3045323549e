package gitstate

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/internal/anchor"
	"memvault/internal/repo"
	"memvault/internal/repo/repotest"
	"memvault/vault"
)

const (
	total = "func Total(items []Item) int {\n\tsum := 0\n\tfor _, item := range items {\n\t\tsum += item.Cents\n\t}\n\treturn sum\n}\n"
	rest  = "\nfunc Pay() {\n\tcharge()\n\treceipt()\n}\n\nfunc Ship() {\n\tpack()\n\tlabel()\n\tsend()\n}\n"
	code  = "package shop\n\n" + total + rest
)

// ask answers with a new Resolver, over the cache that earlier ones left.
func ask[T any](t *testing.T, tree *repotest.Tree, question func(*Resolver) T) T {
	t.Helper()
	r, err := repo.Find(tree.Dir)
	if err != nil {
		t.Fatal(err)
	}
	m := New(Options{Root: r.Root, Repo: r, Vault: ".memory", Cache: filepath.Join(r.GitDir, "cache")})
	defer m.Close()
	return question(m)
}

func anchored(t *testing.T, path string, first, last int) *vault.Note {
	t.Helper()
	a, err := anchor.New(path, []byte(code), first, last)
	if err != nil {
		t.Fatal(err)
	}
	return &vault.Note{Anchors: []string{a.String()}, Computed: vault.Computed{Path: ".memory/note.md"}}
}

func wantPlace(t *testing.T, tree *repotest.Tree, n *vault.Note, want string) {
	t.Helper()
	for _, cache := range []string{"as it was", "warm"} {
		p := ask(t, tree, func(m *Resolver) anchor.Location { return m.LocateAll(n)[0] })
		if got := p.State + " " + p.String(); got != want {
			t.Errorf("cache %s: got %s, want %s", cache, got, want)
		}
	}
}

func move(t *testing.T, tree *repotest.Tree, from, to string) {
	t.Helper()
	if err := os.Rename(filepath.Join(tree.Dir, from), filepath.Join(tree.Dir, to)); err != nil {
		t.Fatal(err)
	}
}

func TestLinesAreFollowedAcrossFiles(t *testing.T) {
	tree := repotest.New(t)
	block, line, file := anchored(t, "a.go", 3, 9), anchored(t, "a.go", 12, 12), &vault.Note{Files: []string{"./a.go"}}
	tree.Write("b.go", code)
	wantPlace(t, tree, block, "current b.go:3-9") // before the first commit
	move(t, tree, "b.go", "a.go")
	tree.Commit("first")

	move(t, tree, "a.go", "b.go")
	wantPlace(t, tree, line, "current b.go:12")
	wantPlace(t, tree, file, "current b.go")
	tree.Commit("rename")
	tree.Git("mv", "b.go", "c.go")
	tree.Write("c.go", strings.Replace(code, "charge", "bill", 1))
	wantPlace(t, tree, line, "changed c.go:12")
	tree.Commit("rename and edit")
	wantPlace(t, tree, line, "changed c.go:12")
	wantPlace(t, tree, file, "current c.go")

	tree.Write("c.go", "package shop\n"+rest)
	tree.Write("total.go", "package shop\n"+total)
	wantPlace(t, tree, block, "current total.go:2-8")
	tree.Commit("split")
	wantPlace(t, tree, block, "current total.go:2-8")

	tree.Git("rm", "-q", "total.go")
	wantPlace(t, tree, block, "gone total.go")
	tree.Commit("delete")
	wantPlace(t, tree, block, "gone total.go")
	tree.Git("checkout", "-q", "-b", "other", "HEAD~")
	tree.Git("mv", "total.go", "sum.go")
	tree.Commit("keep it on this branch")
	wantPlace(t, tree, block, "current sum.go:2-8")

	t.Setenv("PATH", "")
	wantPlace(t, tree, block, "current sum.go:2-8")
}

func TestAnOldCopyIsNoMove(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("a_linux.go", code)
	tree.Write("a_darwin.go", code)
	tree.Commit("first")
	tree.Git("rm", "-q", "a_linux.go")
	tree.Write("a_darwin.go", code+"// The only one.\n")
	wantPlace(t, tree, anchored(t, "a_linux.go", 3, 9), "gone a_linux.go")
	tree.Commit("drop one")
	wantPlace(t, tree, anchored(t, "a_linux.go", 3, 9), "gone a_linux.go")
}

func TestARenameHiddenByASquash(t *testing.T) {
	tree := repotest.New(t)
	tree.Commit("first")
	tree.Write("sub/renamed.go", code)
	tree.Write(".memory/note.md", total)
	tree.Commit("squashed")
	tree.Commit("later")
	n := anchored(t, "sub/a.go", 3, 9)
	wantPlace(t, tree, n, "current sub/renamed.go:3-9")

	tree.Git("clone", "-q", "--depth=1", "file://"+filepath.ToSlash(tree.Dir), "../shallow")
	wantPlace(t, tree.Beside("shallow"), n, "current sub/renamed.go:3-9")
	tree.Git("sparse-checkout", "set", ".memory")
	wantPlace(t, tree, n, "current sub/renamed.go:3-9")
}

func TestCitedFiles(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("old/a.go", code)
	tree.Write("b.go", "b")
	tree.Commit("first")
	tree.Git("mv", "old", "new")
	tree.Git("rm", "-q", "b.go")
	tree.Commit("second")
	for files, want := range map[string]string{
		"old/ new/a.go:3":               "",
		"b.go":                          vault.CodeGone,
		"never.go":                      "",
		"b.go old/a.go":                 vault.CodeChanged,
		"../b.go /b.go ~/b.go src/*.go": "",
	} {
		if got := ask(t, tree, func(m *Resolver) string { return m.Code(&vault.Note{Files: strings.Fields(files)}) }); got != want {
			t.Errorf("%s: got %q, want %q", files, got, want)
		}
	}
}

func TestTrust(t *testing.T) {
	tree := repotest.New(t)
	want := func(tree *repotest.Tree, data, want string) {
		t.Helper()
		got := ask(t, tree, func(m *Resolver) string {
			trust, err := m.Trust([]byte(data))
			if err != nil {
				t.Error(err)
			}
			return trust
		})
		if got != want {
			t.Errorf("%q is %q, want %q", data, got, want)
		}
	}
	tree.Write(".memory/a.md", "a\n")
	want(tree, "a\n", vault.TrustDraft)
	tree.Commit("first")
	want(tree, "a\r\n", vault.TrustMerged)

	tree.Git("clone", "-q", ".", "../clone")
	clone := tree.Beside("clone")
	clone.Write(".memory/b.md", "b\n")
	clone.Commit("not pushed")
	want(clone, "b\n", vault.TrustBranch)
	tree.Write(".memory/moved.md", "b\n")
	tree.Commit("squashed")
	clone.Git("fetch", "-q")
	want(clone, "b\n", vault.TrustMerged)

	sets, _ := filepath.Glob(filepath.Join(clone.Dir, ".git/cache/blobs/*"))
	for _, set := range sets {
		if err := os.Truncate(set, 20); err != nil {
			t.Fatal(err)
		}
	}
	want(clone, "a\n", vault.TrustMerged)
	want(clone, "edited\n", vault.TrustDraft)
	t.Setenv("PATH", "")
	want(clone, "b\n", vault.TrustMerged)
}

func TestBranch(t *testing.T) {
	tree := repotest.New(t)
	tree.Commit("first")
	tree.Git("branch", "old")
	tree.Write(".memory/d.md", "---\ntype: Decision\n---\n")
	tree.Write(".memory/o.md", "Not a decision.\n")
	tree.Commit("decide")
	tree.Git("checkout", "-q", "old")
	tree.Write("a.go", code)
	tree.Commit("work")
	b := ask(t, tree, func(m *Resolver) Branch { b, _ := m.Branch(); return b })
	if !slices.Equal(b.Changed, []string{"a.go"}) || len(b.Incoming) != 1 || b.Incoming[0].Path != ".memory/d.md" {
		t.Errorf("got %+v", b)
	}
}

func TestBlobSetFindsEveryKeyAndNoOther(t *testing.T) {
	for _, count := range []int{0, 1, 64, 65, 20_000} {
		files := make([]repo.Entry, count)
		for i := range files {
			files[i] = repo.Entry{Path: fmt.Sprint(i), Hash: pathHash(fmt.Sprint("blob", i%7))}
		}
		data := encodeBlobSet(files)
		set := blobSet{keys: bytes.NewReader(data), count: len(data) / keySize}
		for i := range 2 * count {
			if set.has(pathHash(fmt.Sprint(i))) != (i < count) {
				t.Fatalf("wrong about %d of %d", i, count)
			}
		}
	}
}
