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
	m := New(t.Context(), Options{Root: r.Root, Repo: r, Vault: ".memory", Cache: filepath.Join(r.GitDir, "cache")})
	defer m.Close()
	return question(m)
}

func anchored(t *testing.T, path string, first, last int) *vault.Note {
	t.Helper()
	a, err := anchor.New(path, []byte(code), first, last)
	if err != nil {
		t.Fatal(err)
	}
	return &vault.Note{Anchors: []string{a.String()}, Path: ".memory/note.md"}
}

func wantPlace(t *testing.T, tree *repotest.Tree, n *vault.Note, want string) {
	t.Helper()
	for _, cache := range []string{"as it was", "warm"} {
		p := ask(t, tree, func(m *Resolver) anchor.Location { return m.Locator.LocateAll(n)[0] })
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

func TestLinesThatMoveAndAreEditedAreFollowed(t *testing.T) {
	const (
		other    = "package shop\n\nfunc Count(items []Item) int {\n\tn := len(items)\n\treturn n\n}\n\n"
		function = "def total(items, rate):\n    return sum(item.cents for item in items) * rate\n"
		pay      = "def pay():\n    charge()\n"
	)
	edit := func(old, with string) string { return strings.Replace(total, old, with, 1) }
	for name, c := range map[string]struct {
		was, left, target string
		first, last       int
		want              string
	}{
		"one word":         {code, "package shop\n" + rest, other + edit("Cents", "Price"), 3, 9, "changed b:8-14"},
		"its name":         {code, "package shop\n" + rest, other + edit("Total", "Sum"), 3, 9, "changed b:8-14"},
		"a line more":      {code, "package shop\n" + rest, edit("\treturn", "\tsum++\n\treturn") + "\n" + other, 3, 9, "changed b:1-8"},
		"another in place": {code, "package shop\n\nvar limit = 3\n" + rest, other + total, 3, 9, "current b:8-14"},
		"two lines": {
			"import tax\n\n" + function + pay, "import tax\n\n" + pay, "X = 1\n\n" + strings.Replace(function, "cents", "price", 1),
			3, 4, "changed b:3-4",
		},
		"only a line alike": {
			code, "package shop\n" + rest, "func Age() int {\n\tsum := 0\n\tadd(&sum, years)\n\treturn sum\n}\n",
			3, 9, "gone a",
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := repotest.New(t)
			tree.Write("a", c.was)
			tree.Write("b", "// Empty so far.\n")
			tree.Commit("first")
			a, err := anchor.New("a", []byte(c.was), c.first, c.last)
			if err != nil {
				t.Fatal(err)
			}
			n := &vault.Note{Anchors: []string{a.String()}}
			tree.Write("a", c.left)
			tree.Write("b", c.target)
			wantPlace(t, tree, n, c.want)
			tree.Commit("move")
			wantPlace(t, tree, n, c.want)
		})
	}
}

func TestCodeThatIsOutOfSightIsNotGone(t *testing.T) {
	for name, hide := range map[string]func(*repotest.Tree) *repotest.Tree{
		"stashed": func(tree *repotest.Tree) *repotest.Tree {
			tree.Git("stash")
			tree.Write("a.go", "package shop // since\n")
			tree.Git("stash")
			return tree
		},
		"stashed untracked": func(tree *repotest.Tree) *repotest.Tree {
			tree.Git("stash", "--include-untracked")
			return tree
		},
		"on another branch": func(tree *repotest.Tree) *repotest.Tree {
			tree.Git("checkout", "-qb", "work")
			tree.Commit("work")
			tree.Git("checkout", "-q", "main")
			return tree
		},
		"reset": func(tree *repotest.Tree) *repotest.Tree {
			tree.Commit("work")
			tree.Git("reset", "--hard", "HEAD~")
			return tree
		},
		"in another work tree": func(tree *repotest.Tree) *repotest.Tree {
			tree.Git("worktree", "add", "../other")
			return tree.Beside("other")
		},
	} {
		t.Run(name, func(t *testing.T) {
			tree := repotest.New(t)
			tree.Write("a.go", "package shop\n")
			tree.Commit("first")
			tree.Write("a.go", code)
			if name != "stashed" { // which would leave it there
				tree.Write("new.go", code)
			}
			tree = hide(tree)
			wantPlace(t, tree, anchored(t, "a.go", 3, 9), " a.go")
			if name != "stashed" {
				wantPlace(t, tree, anchored(t, "new.go", 3, 9), " new.go")
			}
		})
	}
}

func TestIgnoredCodeIsNotGoneButDiscardedCodeIs(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("dist/a.go", code)
	tree.Commit("first")
	tree.Git("rm", "-rq", "--cached", "dist")
	tree.Write(".gitignore", "dist/\n*.local.go\n")
	tree.Commit("ignore")
	tree.Git("clone", "-q", ".", "../clone")
	for path, want := range map[string]string{"dist/a.go": "", "sub/a.local.go": "", "discarded.go": vault.CodeGone} {
		wantPlace(t, tree.Beside("clone"), anchored(t, path, 3, 9), want+" "+path)
	}
	partly := anchored(t, "dist/a.go", 3, 9)
	partly.Anchors = append(partly.Anchors, anchored(t, "discarded.go", 3, 9).Anchors...)
	if got := ask(t, tree.Beside("clone"), func(m *Resolver) string { return m.Locator.Code(partly) }); got != vault.CodeChanged {
		t.Errorf("a note with only some of its code gone is %q", got)
	}
}

func TestWithoutGitsAnswerCodeIsNotGone(t *testing.T) {
	tree := repotest.New(t)
	tree.Write("a.go", code)
	tree.Commit("first")
	tree.Write("a.go", "package shop\n"+rest)
	t.Setenv("PATH", "")
	wantPlace(t, tree, anchored(t, "a.go", 3, 9), "changed a.go")
}

func TestUnknownTrustIsNeverMerged(t *testing.T) {
	for name, c := range map[string]struct {
		spoil func(origin, clone *repotest.Tree)
		old   string
	}{
		"after a fetch": {func(origin, clone *repotest.Tree) {
			origin.Write(".memory/later.md", "later\n")
			origin.Commit("later")
			clone.Git("fetch", "-q")
		}, vault.TrustMerged},
		"after history is rewritten": {func(origin, clone *repotest.Tree) {
			origin.Write(".memory/later.md", "later\n")
			origin.Commit("later", "--amend")
			clone.Git("fetch", "-q")
		}, vault.TrustBranch},
		"when git refuses the repository": {func(_, clone *repotest.Tree) {
			clone.Git("config", "core.repositoryFormatVersion", "9")
		}, vault.TrustDraft},
	} {
		t.Run(name, func(t *testing.T) {
			origin := repotest.New(t)
			origin.Git("config", "uploadpack.allowFilter", "true")
			origin.Write(".memory/old.md", "old\n")
			origin.Commit("first")
			origin.Git("clone", "-q", "--filter=tree:0", "file://"+filepath.ToSlash(origin.Dir), "../clone")
			clone := origin.Beside("clone")
			clone.Git("checkout", "-qb", "work")
			clone.Write(".memory/new.md", "new\n")
			clone.Commit("work")
			c.spoil(origin, clone)
			ask(t, clone, func(m *Resolver) any {
				if got, _ := m.Trust([]byte("new\n")); got != vault.TrustBranch && got != vault.TrustDraft {
					t.Errorf("the branch's note is %q", got)
				}
				if got, _ := m.Trust([]byte("old\n")); got != c.old || !m.OnDefault(".memory/old.md") {
					t.Errorf("the merged note is %q, want %q, or no longer counts as the default branch's", got, c.old)
				}
				return nil
			})
		})
	}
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
		if got := ask(t, tree, func(m *Resolver) string { return m.Locator.Code(&vault.Note{Files: strings.Fields(files)}) }); got != want {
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
