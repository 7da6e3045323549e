package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"memvault/vault"
)

// A shop is a repository with a vault, for what a script cannot do.
type shop struct {
	t   *testing.T
	dir string
	env []string
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	home := t.TempDir()
	s := &shop{t, t.TempDir(), []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "USERPROFILE=" + home, "AppData=" + home, "LocalAppData=" + home,
	}}
	s.run("git", "init", "-q")
	s.run("memvault", "init", "--agent", "none")
	return s
}

func (s *shop) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = s.dir, s.env
	return cmd
}

func (s *shop) run(args ...string) string {
	s.t.Helper()
	var stderr strings.Builder
	cmd := s.command(args...)
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		s.t.Errorf("%.200q: %v\n%s", args, err, &stderr)
	}
	return strings.TrimSpace(string(output))
}

func (s *shop) notes(args ...string) (notes []*vault.Note) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(s.run(append([]string{"memvault", "--json"}, args...)...)), &notes); err != nil {
		s.t.Fatal(err)
	}
	return notes
}

// workTree returns the time of everything outside .git.
func (s *shop) workTree() map[string]time.Time {
	times := map[string]time.Time{}
	err := filepath.Walk(s.dir, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.Name() == ".git" {
			return fs.SkipDir
		}
		times[path] = info.ModTime()
		return nil
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return times
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	s := newShop(t)
	id := s.run("memvault", "note", "add", "Shared")
	killed := s.command("memvault", "note", "edit", id, "--description", "Perhaps")
	if err := killed.Start(); err != nil {
		t.Fatal(err)
	}
	var writers sync.WaitGroup
	for i := range 20 {
		writers.Go(func() { s.run("memvault", "note", "add", "Same title") })
		writers.Go(func() { s.run("memvault", "note", "edit", id, "--tag", fmt.Sprint("t", i)) })
	}
	_ = killed.Process.Kill()
	_ = killed.Wait()
	writers.Wait()
	if notes, tags := s.notes("export"), s.notes("show", id)[0].Tags; len(notes) != 21 || len(tags) != 20 {
		t.Errorf("%d notes, and the tags %q", len(notes), tags)
	}
}

func TestInjectionStaysUnderTheClientsLimit(t *testing.T) {
	s := newShop(t)
	for i := range 5000 {
		text := fmt.Sprintf("---\ntype: %s\ncreated: %s\ntitle: %d%s\n---\n",
			[]string{vault.Decision, vault.Bugfix}[i%2], time.Now().Format(time.DateOnly), i, strings.Repeat("修复🎉", 40))
		if err := os.WriteFile(filepath.Join(s.dir, ".memory", fmt.Sprint(i, ".md")), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s.env = append(s.env, "MEMVAULT_RECALL_MAX_MEMORY_TOKENS=1000000", "MEMVAULT_RECALL_OBSERVATIONS=1000")
	text := s.run("memvault", "context")
	if len(text) >= 10_000 || len(text) < 8_000 || !strings.HasSuffix(text, " more not shown.\n</memvault-context>") {
		t.Errorf("%d bytes:\n%s", len(text), text)
	}
	if !strings.Contains(text, "⚖️") || !strings.Contains(text, "🔴") || strings.ToValidUTF8(text, "") != text {
		t.Errorf("a section is missing, or a character is cut:\n%s", text)
	}
}

func TestReadsLeaveTheWorkTreeAlone(t *testing.T) {
	s := newShop(t)
	if err := os.CopyFS(filepath.Join(s.dir, ".memory", "example"), os.DirFS("../../.memory-example")); err != nil {
		t.Fatal(err)
	}
	s.run("git", "add", "-A")
	s.run("git", "-c", "user.name=dev", "-c", "user.email=dev@example.com", "commit", "-qm", "Add notes")
	clone := t.TempDir()
	s.run("git", "clone", "-q", ".", clone)
	s.dir = clone
	before := s.workTree()
	for _, command := range []string{
		"search cents", "search --at HEAD cents", "timeline", "show k7f3", "why checkout/total.go", "context", "export", "status",
		"check", "review", "stats", "config", "reindex", "keep",
	} {
		s.run(strings.Fields("memvault " + command)...)
	}
	start := s.command("memvault", "hook", "claude")
	start.Stdin = strings.NewReader(fmt.Sprintf(`{"hook_event_name": "SessionStart", "session_id": "s", "cwd": %q}`, s.dir))
	if output, _ := start.Output(); !strings.Contains(string(output), "integer cents") {
		t.Errorf("the session starts with %q", output)
	}
	c := s.connect()
	c.call("search", `{"query": "cents"}`)
	c.call("timeline", `{}`)
	c.call("mem_query", `{"query": "cents"}`)
	c.call("get_observations", `{"ids": ["k7f3"]}`)
	c.call("why", `{"path": "checkout/total.go"}`)
	s.run("memvault", "distill") // waits for any detached child
	if !maps.Equal(before, s.workTree()) || s.run("git", "status", "--porcelain") != "" {
		t.Error("the work tree has changed")
	}
}
