package repo

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"memvault/internal/repo/repotest"
)

func find(t testing.TB, tree *repotest.Tree) *Repo {
	t.Helper()
	r, err := Find(tree.Dir)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestFindAgreesWithGit(t *testing.T) {
	main := repotest.New(t)
	main.Write("sub dir/a.txt", "a")
	main.Commit("first")
	main.Git("worktree", "add", "-q", "-b", "topic/one", "../linked")
	main.Git("clone", "-q", "--bare", ".", "../bare.git")
	main.Beside("bare.git").Git("worktree", "add", "-q", "--detach", "../of-bare")
	main.Git("-c", "protocol.file.allow=always", "submodule", "add", "-q", main.Dir, "module")
	if err := os.Symlink(filepath.Join(main.Dir, "sub dir"), main.Beside("link").Dir); err != nil {
		t.Fatal(err)
	}
	main.Write("sub dir/.git/not-a-repository", "")

	for _, name := range []string{"shop", "shop/sub dir", "shop/module/sub dir", "linked/sub dir", "of-bare", "link"} {
		tree := main.Beside(name)
		ask := func(option string) string {
			return filepath.FromSlash(tree.Git("rev-parse", "--path-format=absolute", option))
		}
		r := find(t, tree)
		if want := (Repo{Root: ask("--show-toplevel"), GitDir: ask("--git-dir"), CommonDir: ask("--git-common-dir")}); *r != want {
			t.Errorf("%s: got %+v, want %+v", name, *r, want)
		}
		if got, want := r.Branch(), tree.Git("branch", "--show-current"); got != want {
			t.Errorf("%s: on branch %q, want %q", name, got, want)
		}
	}
	if _, err := Find(main.Beside("bare.git").Dir); !errors.Is(err, ErrNotFound) {
		t.Errorf("in a bare repository: %v", err)
	}
	if rel, _ := find(t, main).Rel(filepath.Join(main.Beside("link").Dir, "new.txt")); rel != "sub dir/new.txt" {
		t.Errorf("through a symlink: %q", rel)
	}
}

func TestHistoryOfFiles(t *testing.T) {
	tree := repotest.New(t)
	r := find(t, tree)
	check := func(wantYears map[string]int, wantTracked, wantEver []string) {
		t.Helper()
		times, err1 := r.Log().FirstCommitTimes(t.Context(), "v")
		tracked, err2 := r.Worktree().Tracked(t.Context(), "v/b.md", "v/*.md", "v/staged.md")
		ever, err3 := r.Log().EverAdded(t.Context(), "v")
		if err := errors.Join(err1, err2, err3); err != nil {
			t.Fatal(err)
		}
		for path, year := range wantYears {
			if times[path].Year() != year {
				t.Errorf("%s was first committed at %v, want %d", path, times[path], year)
			}
		}
		if got := slices.Sorted(maps.Keys(tracked)); !slices.Equal(got, wantTracked) {
			t.Errorf("tracked: %q", got)
		}
		if !slices.Equal(ever, wantEver) {
			t.Errorf("ever added: %q", ever)
		}
	}
	check(nil, nil, nil)

	tree.Write("v/a.md", "a")
	tree.Commit("first", "--date=2020-06-01T00:00:00Z")
	tree.Git("mv", "v/a.md", "v/é.md")
	tree.Write("v/b.md", "b")
	tree.Commit("second", "--date=2021-06-01T00:00:00Z")
	tree.Git("rm", "-q", "--cached", "v/b.md")
	tree.Write("v/staged.md", "c")
	tree.Git("add", "v/staged.md")
	check(map[string]int{"v/é.md": 2020, "v/b.md": 2021}, []string{"v/b.md", "v/staged.md"}, []string{"v/a.md", "v/b.md", "v/é.md"})
}

func TestSettings(t *testing.T) {
	tree := repotest.New(t)
	r := find(t, tree)
	tree.Git("config", "user.name", "dev")
	tree.Git("remote", "add", "fork", "https://example.com/fork.git")
	tree.Git("remote", "add", "origin", "https://example.com/shop.git")
	t.Setenv("GIT_DIR", t.TempDir())
	if name, url := r.Config().UserName(t.Context()), r.Config().RemoteURL(); name != "dev" || url != "https://example.com/shop.git" {
		t.Errorf("got %q and %q", name, url)
	}
	t.Setenv("PATH", "")
	if _, err := r.Log().EverAdded(t.Context(), "v"); !errors.Is(err, ErrNoGit) {
		t.Errorf("without git: %v", err)
	}
}
