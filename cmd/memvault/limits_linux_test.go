//go:build !race

package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A cappedShop runs commands that the kernel gives 512 MiB, on inputs that are
// endless, or of 4 GiB, or would grow to that. It holds one note to begin with.
type cappedShop struct {
	*shop
}

func newCappedShop(t *testing.T) cappedShop {
	s := cappedShop{newShop(t)}
	// Each thread's stack counts, so their number must not depend on the machine.
	s.env = append(s.env, "GOMAXPROCS=2", "MEMVAULT_NO_BACKGROUND=1", "MEMVAULT_TOKEN=open")
	s.run("memvault", "note", "add", "Keep money in cents")
	t.Cleanup(func() { s.expect(0, "Keep money in cents", "memvault search cents") })
	return s
}

// capped returns a line of shell as a command. The limit on CPU only ends one
// that would never finish.
func (s cappedShop) capped(line string) *exec.Cmd {
	return s.command("sh", "-c", "ulimit -d 524288 && ulimit -t 60 && "+line)
}

func (s cappedShop) expect(status int, want, line string) {
	s.t.Helper()
	cmd := s.capped(line)
	output, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), want) {
		s.t.Errorf("%.200s: want status %d and %q, got %d and\n%.600s", line, status, want, got, output)
	}
}

func (s cappedShop) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s cappedShop) write(name, text string) {
	s.t.Helper()
	s.check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644))
}

// inflate adds NULs to a file, which take no room on the disk.
func (s cappedShop) inflate(name string, size int64) {
	s.t.Helper()
	s.check(os.Truncate(filepath.Join(s.dir, name), size))
}

// serve starts a server, and returns the address that it prints.
func (s cappedShop) serve(line string) string {
	cmd := s.capped("exec " + line + " 2>&1")
	output, err := cmd.StdoutPipe()
	s.check(err)
	s.check(cmd.Start())
	s.t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	first, _ := bufio.NewReader(output).ReadString('\n')
	_, address, _ := strings.Cut(strings.TrimSpace(first), "http://")
	return "http://" + address
}

func (s cappedShop) request(status int, want, method, address, body string) {
	s.t.Helper()
	request, err := http.NewRequest(method, address, strings.NewReader(body))
	s.check(err)
	request.Header = http.Header{
		"Authorization": {"Bearer open"}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"},
	}
	response, err := http.DefaultClient.Do(request)
	s.check(err)
	defer func() { _ = response.Body.Close() }()
	if answer, _ := io.ReadAll(response.Body); response.StatusCode != status || !strings.Contains(string(answer), want) {
		s.t.Errorf("%.80s: want status %d and %q, got %s and\n%.300s", address, status, want, response.Status, answer)
	}
}

const huge = 4 << 30

func TestLimitsOfNotes(t *testing.T) {
	s := newCappedShop(t)
	s.expect(1, "at most 1 MiB", "memvault note add Endless --body - </dev/zero")
	s.expect(1, "at most 64 KiB", "memvault search "+strings.Repeat("x", 100_000))

	s.write(".memory/huge.md", "# Huge\n")
	s.inflate(".memory/huge.md", huge)
	s.expect(1, "at most 1 MiB", "memvault show huge.md")
	s.expect(3, "huge.md:1: error: a note may be at most 1 MiB", "memvault check")
	s.expect(0, "Keep money in cents", "memvault export | cat")
	s.check(os.Remove(filepath.Join(s.dir, ".memory/huge.md")))

	bomb := "a0: &a0 [x, x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i+1, i)
	}
	for _, c := range []struct{ frontmatter, body, want string }{
		{bomb + "tags: *a40", "", `"*a40"`},
		{"a: &a " + strings.Repeat("x", 250) + "\nb: [" + strings.Repeat("*a,", 100_000) + "]", "", "1000 aliases"},
		{"a: " + strings.Repeat("{a: ", 9000) + strings.Repeat("}", 9000), "", "nested 32 deep"},
		{"a: " + strings.Repeat("[", 500_000), "", "max depth"},
		{"files: " + strings.Repeat("a/", 400_000), "", "a/a/a"},
		{"type: note", strings.Repeat(">", 200_000), ">>>"},
	} {
		s.write(".memory/odd.md", "---\nid: odd1\ntitle: Walrus\n"+c.frontmatter+"\n---\n"+c.body)
		s.expect(0, c.want, "memvault show --json odd1")
		s.expect(0, "Walrus", "CLICOLOR_FORCE=1 memvault show odd1")
	}
}

func TestLimitsOfOtherFiles(t *testing.T) {
	s := newCappedShop(t)
	s.check(syscall.Mkfifo(filepath.Join(s.dir, ".memory/pipe.md"), 0o600))
	s.check(os.Symlink("/dev/zero", filepath.Join(s.dir, ".memory/zero.md")))
	s.check(os.Symlink("..", filepath.Join(s.dir, ".memory/loop")))
	s.expect(0, "checked 1 note", "memvault check")
	s.check(os.Symlink("/dev/zero", filepath.Join(s.dir, ".mcp.json")))
	s.expect(1, "must be a plain file", "memvault init --agent claude")

	s.write(".memory/config.yaml", "k: "+strings.Repeat("{a: 1, "+strings.Repeat("b", 90)+": ", 9000)+strings.Repeat("}", 9000))
	s.expect(0, "unknown setting", "memvault search cents")
	s.inflate(".memory/config.yaml", huge)
	s.expect(1, "at most 1 MiB", "memvault search cents")
	s.write(".memory/config.yaml", "format: 1\n")

	s.write("huge.md", "")
	s.inflate("huge.md", huge)
	s.expect(1, "limit of 512 MiB", "memvault import json huge.md")
	s.expect(1, "limit of 512 MiB", "memvault import claude-mem huge.md")
	s.expect(0, "at most 1 MiB", "memvault import markdown huge.md")
	s.expect(1, "not a transcript", "memvault import transcripts huge.md")
}

const (
	rule        = "From now on we always name queues after a walrus, because the dashboard groups them by it"
	manyValues  = 8 << 20
	toolPayload = `{"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": `
)

func TestLimitsOfCapture(t *testing.T) {
	s := newCappedShop(t)
	s.expect(0, "", "memvault hook claude </dev/zero")
	s.expect(3, "limit of 64 MiB", "memvault doctor")
	for _, payload := range []string{
		`{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "` + rule + `"}`,
		toolPayload + `"Bash", "tool_input": {"command": "cat rows.json"}, "tool_response": [` + strings.Repeat("{},", manyValues) + `"last row"]}`,
		toolPayload + `"Read", "tool_use_id": "` + strings.Repeat("x", 4<<20) + `", "tool_input": {"file_path": "` + strings.Repeat("a/", 1<<20) + `"}}`,
	} {
		s.write("payload.json", payload)
		s.expect(0, "", "memvault hook claude <payload.json")
	}
	journals, _ := filepath.Glob(filepath.Join(s.dir, ".git/memvault/journal/sessions/*/events.jsonl"))
	if data, _ := os.ReadFile(journals[0]); len(data) > 16<<10 || !strings.Contains(string(data), "last row") {
		t.Errorf("the journal has %d bytes:\n%.600s", len(data), data)
	}
	s.check(os.Truncate(journals[0], 600<<20))
	s.expect(0, "", `echo '{"hook_event_name": "Stop", "session_id": "s"}' | memvault hook claude`)
	s.expect(0, "walrus", "memvault distill")

	// A line that is too long, or has too many values, costs only itself.
	const prompt = `{"type": "user", "sessionId": "t", "message": {"content": `
	s.write("session.jsonl", prompt+`"Hello"}}`+"\n"+prompt+"["+strings.Repeat("{},", manyValues)+"{}]}}\n")
	s.inflate("session.jsonl", 600<<20)
	s.write("end.jsonl", "\n"+prompt+`"From now on we never deploy on the day of the heron, because nobody is on call then"}}`+"\n")
	s.expect(0, "heron", "cat end.jsonl >>session.jsonl && memvault import transcripts session.jsonl && memvault search heron")
}

func TestLimitsOfServers(t *testing.T) {
	s := newCappedShop(t)
	s.expect(1, "at most 16 MiB", `(printf '{"id": "'; tr '\0' x </dev/zero) | memvault serve`)

	call := func(tool, arguments string) string {
		return `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "` + tool + `", "arguments": ` + arguments + `}}`
	}
	server := s.serve("memvault serve --write --http 127.0.0.1:0")
	s.request(413, "", "POST", server, call("search", `{"query": "`+strings.Repeat("x", 4<<20)+`"}`))
	s.request(200, "at most 64 KiB", "POST", server, call("mem_query", `{"query": "`+strings.Repeat("x", 3<<20)+`"}`))
	s.request(200, "at most 1 MiB", "POST", server, call("mem_store", `{"title": "x", "files": "`+strings.Repeat("ab,", 1<<20)+`"}`))
	s.request(200, "at most 200 notes", "POST", server, call("get_observations", `{"ids": "`+strings.Repeat("ab,", 1<<18)+`"}`))
	s.request(200, "Keep money", "POST", server, call("search", `{"query": "cents"}`))

	search := strings.Replace(s.serve("memvault view --addr 127.0.0.1:0"), "/?", "/search?", 1) + "&q="
	s.request(431, "", "GET", search+strings.Repeat("x", 1<<20+8<<10), "")
	s.request(200, "at most 64 KiB", "GET", search+strings.Repeat("x", 900<<10), "")
	s.request(200, "Keep money", "GET", search+"cents", "")
}
