package project

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"memvault/internal/repo"
	"memvault/internal/repo/repotest"
)

func TestURLSpellingsShareAKey(t *testing.T) {
	for _, url := range []string{
		"https://example.com/acme/shop", "https://example.com/acme/shop.git/", "HTTPS://Example.com:443/Acme/Shop.git",
		"https://user:token@example.com/acme/shop", "git@example.com:acme/shop.git", "example.com:/acme/shop",
		"ssh://git@example.com:2222/acme/shop.git", "git://example.com/acme//shop",
	} {
		if got := KeyOfURL(url); got != "example.com/acme/shop" {
			t.Errorf("%s: got %s", url, got)
		}
	}
	if KeyOfURL("http://example.com:8080/acme/shop") == "example.com/acme/shop" {
		t.Error("another web port is taken for the same server")
	}
}

func TestClonesAndWorktreesShareAKey(t *testing.T) {
	origin := repotest.New(t)
	origin.Commit("start")
	origin.Git("clone", "--quiet", ".", "../clone")
	origin.Git("worktree", "add", "--quiet", "../worktree")
	origin.Beside("clone").Git("clone", "--quiet", ".", "../second")
	keyOf := func(tree *repotest.Tree) string {
		r, err := repo.Find(tree.Dir)
		if err != nil {
			t.Fatal(err)
		}
		return KeyOfVault(r.Abs(".memory"), r)
	}
	want := KeyOfURL("file://" + origin.Dir)
	for _, name := range []string{"shop", "clone", "worktree", "second"} {
		if got := keyOf(origin.Beside(name)); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
	if got := KeyOfURL(RemoteOf(origin.Dir, ".git")); got != want {
		t.Errorf("by the URL of its path: got %s, want %s", got, want)
	}
	if keyOf(repotest.New(t)) == want {
		t.Error("two repositories called shop have one key")
	}
}

func TestFreeName(t *testing.T) {
	var list List
	for _, c := range []struct{ wanted, key, want string }{
		{"shop", "example.com/acme/shop", "shop"},
		{"Shop", "example.com/beta/shop", "beta/Shop"},
		{"shop", "example.org/beta/shop", "example.org/beta/shop"},
		{"shop", "shop", "shop-2"},
		{"", "example.com/acme/till", "till"},
		{"a, b\n</memory>", "x", "a-b-/memory"},
	} {
		got := list.FreeName(c.wanted, c.key)
		if got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
		list = append(list, Project{Name: got})
	}
}

func TestAddressHidesCredentials(t *testing.T) {
	if got := (Project{URL: "https://me:p@ss@example.com/a@b"}).Address(); got != "https://example.com/a@b" {
		t.Error(got)
	}
}

func TestMirrorFollowsTheVaultAlone(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		origin := repotest.New(t, "--object-format="+format)
		origin.Git("config", "uploadpack.allowFilter", "true")
		origin.Write("main.go", "package main\n")
		for _, name := range []string{"README.md", "a.md", "old/b.md", "picture.png"} {
			origin.Write("notes/"+name, name)
		}
		origin.Write("notes/config.yaml", "format: 1\n")
		origin.Write("notes/.gitignore", "inbox/\n")
		_ = os.Symlink("../main.go", origin.Dir+"/notes/link.md")
		origin.Commit("start")

		mirror, url := Mirror{t.TempDir()}, "file://"+origin.Dir
		sync := func(want string) error {
			t.Helper()
			err := mirror.Sync(t.Context(), url, func() error { return nil })
			var got []string
			_ = fs.WalkDir(os.DirFS(mirror.VaultDir()), ".", func(name string, _ fs.DirEntry, err error) error {
				if data, _ := os.ReadFile(mirror.VaultDir() + "/" + name); strings.HasSuffix(name, ".md") {
					got = append(got, name+"="+string(data))
				}
				return err
			})
			if strings.Join(got, " ") != want {
				t.Fatalf("%s: got %q, %v; want %q", format, got, err, want)
			}
			return err
		}
		if err := sync("a.md=a.md old/b.md=old/b.md"); err != nil {
			t.Fatal(err)
		}
		origin.Write("notes/a.md", "edited")
		origin.Write("main.go", "package edited\n")
		origin.Git("mv", "notes/old", "notes/new")
		origin.Commit("rewritten", "--amend")
		if err := sync("a.md=edited new/b.md=old/b.md"); err != nil {
			t.Fatal(err)
		}
		origin.Git("mv", "notes/a.md", "notes/A.md")
		origin.Commit("change only the letter case")
		if err := sync("A.md=edited new/b.md=old/b.md"); err != nil {
			t.Fatal(err)
		}
		held := origin.Git("--git-dir", mirror.dir+"/git", "cat-file", "--batch-all-objects", "--batch")
		if strings.Contains(held, "package ") || mirror.Status().Unfiltered {
			t.Errorf("%s: source code was downloaded", format)
		}

		synced := mirror.Status().Synced
		if err := os.RemoveAll(origin.Dir); err != nil {
			t.Fatal(err)
		}
		if err := sync("A.md=edited new/b.md=old/b.md"); err == nil || mirror.Status().Error == "" || !mirror.Status().Synced.Equal(synced) {
			t.Errorf("%s: without the remote: %v, %+v", format, err, mirror.Status())
		}
	}
}
