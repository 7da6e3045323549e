package event

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"memvault/internal/fsutil"
)

func TestClaudeFolder(t *testing.T) {
	long := "/home/dev/" + strings.Repeat("a", 125) + "/" + strings.Repeat("é", 90) + "😀"
	for dir, want := range map[string]string{
		"/home/zoë/my.shop😀":           "-home-zo--my-shop--",
		"/" + strings.Repeat("a", 199): "-" + strings.Repeat("a", 199),
		long:                           "-home-dev-" + strings.Repeat("a", 125) + strings.Repeat("-", 66) + "iuwol0",
	} {
		if got := claudeFolder(dir); got != want {
			t.Errorf("%s: got %s", dir, got)
		}
	}
}

func TestClaudeMemoryDir(t *testing.T) {
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	home, err := fsutil.Resolve(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	main, worktree := filepath.Join(home, "shop"), filepath.Join(home, "fix")
	for _, args := range [][]string{
		{"init", main},
		{"-C", main, "-c", "user.name=Dev", "-c", "user.email=dev@example.com", "commit", "--allow-empty", "--no-gpg-sign", "-m", "Start"},
		{"-C", main, "worktree", "add", worktree},
	} {
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	usual := filepath.Join(".claude", "projects", claudeFolder(main), "memory")
	moved := func(dir string) string { return `{"autoMemoryDirectory": ` + strconv.Quote(dir) + `}` }
	for _, step := range []struct{ file, text, want string }{
		{".claude/settings.json", "{}", usual},
		{".claude/settings.json", moved("relative"), usual},
		{".claude/settings.json", "\ufeff" + moved("~/user"), "user"},
		{"fix/.claude/settings.json", moved("~/project"), "user"},
		{".claude.json", `{"projects": {` + strconv.Quote(main) + `: {"hasTrustDialogAccepted": true}}}`, "project"},
		{"fix/.claude/settings.local.json", moved(filepath.Join(home, "local")), "local"},
	} {
		path := filepath.Join(home, step.file)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := ClaudeMemoryDir(home, worktree); got != filepath.Join(home, step.want) {
			t.Errorf("after %s: got %s, want %s", step.text, got, step.want)
		}
	}
}
