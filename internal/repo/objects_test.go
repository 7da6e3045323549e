package repo

import (
	"errors"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"memvault/internal/repo/repotest"
)

func TestObjects(t *testing.T) {
	for name, prepare := range map[string]func(*repotest.Tree) *repotest.Tree{
		"loose":      func(w *repotest.Tree) *repotest.Tree { return w },
		"sha256":     func(w *repotest.Tree) *repotest.Tree { return w },
		"packed":     func(w *repotest.Tree) *repotest.Tree { w.Git("gc", "-q", "--aggressive"); return w },
		"alternates": func(w *repotest.Tree) *repotest.Tree { w.Git("clone", "-qs", ".", "../b"); return w.Beside("b") },
	} {
		t.Run(name, func(t *testing.T) {
			format := "sha1"
			if name == "sha256" {
				format = name
			}
			tree := repotest.New(t, "--object-format="+format)
			text := strings.Repeat("a line that a pack stores once\n", 50)
			tree.Write("v/sub/a b.md", text)
			tree.Write("code.go", "code")
			first := tree.Commit("first")
			tree.Write("v/sub/a b.md", text+"more\n")
			tree.Commit("second")
			r := find(t, prepare(tree))
			if name == "loose" || name == "packed" {
				t.Setenv("PATH", "") // go-git reads these alone
			}
			objects := r.Objects(t.Context())
			defer objects.Close()

			files, err := objects.Files(first, "v")
			if err != nil || len(files) != 1 || files[0].Path != "v/sub/a b.md" {
				t.Fatalf("got %v, %v", files, err)
			}
			if hashes := BlobHashes([]byte(strings.ReplaceAll(text, "\n", "\r\n")), first); !slices.Contains(hashes, files[0].Hash) {
				t.Errorf("%s is not among %v", files[0].Hash, hashes)
			}
			if data, err := objects.File(first, "v/sub/a b.md"); string(data) != text {
				t.Errorf("got %q, %v", data, err)
			}
			for _, missing := range []string{"v", "v/none", "code.go/below"} {
				if _, err := objects.File(first, missing); !errors.Is(err, fs.ErrNotExist) {
					t.Errorf("%s: %v", missing, err)
				}
			}
			if _, err := objects.Blob(strings.Repeat("1", len(first))); err == nil {
				t.Error("read an object that does not exist")
			}
		})
	}
}

func TestTipsStampChangesWithTheTips(t *testing.T) {
	tree := repotest.New(t)
	r := find(t, tree)
	seen := map[string]Tips{}
	for _, step := range []string{
		"status", "commit --allow-empty -m one", "checkout -b topic", "commit --allow-empty -m two",
		"pack-refs --all", "branch -f main topic", "pack-refs --all", "update-ref refs/remotes/origin/trunk HEAD~",
		"symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/trunk", "update-ref refs/remotes/origin/trunk HEAD",
		"checkout --detach HEAD~",
	} {
		tree.Git(strings.Fields(step)...)
		tips, err := r.Tips(t.Context(), "")
		if err != nil {
			t.Fatal(err)
		}
		if old, ok := seen[r.TipsSig("")]; ok && old != tips {
			t.Errorf("git %s moved the tips and left the stamp", step)
		}
		seen[r.TipsSig("")] = tips
	}
	want := Tips{Head: tree.Git("rev-parse", "HEAD"), Default: tree.Git("rev-parse", "topic"), DefaultName: "trunk"}
	if seen[r.TipsSig("")] != want {
		t.Errorf("got %v, want %v", seen[r.TipsSig("")], want)
	}
}

func TestHistoryFollowsRenamesButNotCopies(t *testing.T) {
	tree := repotest.New(t)
	text := strings.Repeat("shared\n", 20)
	tree.Write("a.go", text)
	tree.Commit("add a")
	tree.Write("b.go", text)
	tree.Commit("add b")
	tree.Git("mv", "b.go", "c.go")
	tree.Commit("rename")
	tree.Write("c.go", text+"more\n")
	commits, former, err := find(t, tree).Log().History(t.Context(), tree.Commit("edit"), "c.go")
	if err != nil || len(commits) != 3 || commits[2].Subject != "add b" || !slices.Equal(former, []string{"b.go"}) {
		t.Errorf("got %v, %v, %v", commits, former, err)
	}
}
