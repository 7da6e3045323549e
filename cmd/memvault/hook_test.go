package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// recordedCalls returns the first recorded payload of each of an agent's
// events, as it would be in dir.
func recordedCalls(t *testing.T, agent, dir string) (events, payloads []string) {
	t.Helper()
	data, err := os.ReadFile("../../hooks/testdata/" + agent + ".calls")
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{"permissionRequest": true} // it is answered without a vault
	for line := range strings.Lines(strings.ReplaceAll(string(data), "/home/dev/shop", filepath.ToSlash(dir))) {
		if name, payload, _ := strings.Cut(line, " "); !seen[name] {
			seen[name], events, payloads = true, append(events, name), append(payloads, payload)
		}
	}
	return events, payloads
}

func TestNoFaultBlocksAnyAgent(t *testing.T) {
	const rule = "Ship on Tuesdays"
	replace := func(name, text string) func(*shop) error {
		return func(s *shop) error {
			path := filepath.Join(s.dir, name)
			if err := os.RemoveAll(path); err != nil || text == "" {
				return err
			}
			return os.WriteFile(path, []byte(text), 0o600)
		}
	}
	for name, fault := range map[string]struct {
		prepare func(*shop) error
		mangle  func(payload string) string
		flag    string
		// logged is the cause that the log must give; recalls says that the agent is still told the rule.
		logged  string
		recalls bool
	}{
		"none":            {recalls: true},
		"empty input":     {mangle: func(string) string { return "" }, logged: "not a JSON object"},
		"cut payload":     {mangle: func(p string) string { return p[:len(p)/2] }, logged: "not a JSON object"},
		"list":            {mangle: func(p string) string { return "[" + p + "]" }, logged: "not a JSON object"},
		"unknown flag":    {flag: "--frobnicate", logged: "unknown flag"},
		"broken settings": {prepare: replace(".memory/config.yaml", "recall: [\n"), logged: "config.yaml", recalls: true},
		"read-only vault": {prepare: replace(".memory/config.yaml", "format: 2\n"), logged: "read-only", recalls: true},
		"no vault":        {prepare: replace(".memory", "")},
		"no state folder": {prepare: replace(".git/memvault", "in the way"), recalls: true},
		"no git":          {prepare: func(s *shop) error { s.env = append(s.env, "PATH="); return nil }, recalls: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			s.env = append(s.env, "MEMVAULT_NO_BACKGROUND=1")
			s.run("memvault", "note", "add", rule, "--type", "decision")
			if fault.prepare != nil {
				if err := fault.prepare(s); err != nil {
					t.Fatal(err)
				}
			}
			for _, agent := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
				told := false
				events, payloads := recordedCalls(t, agent, s.dir)
				for i, payload := range payloads {
					if fault.mangle != nil {
						payload = fault.mangle(payload)
					}
					cmd := s.command(strings.Fields("memvault hook " + agent + " " + events[i] + " " + fault.flag)...)
					cmd.Stdin = strings.NewReader(payload)
					out, err := cmd.CombinedOutput()
					if err != nil || len(out) > 0 && (!fault.recalls || !json.Valid(out)) {
						t.Errorf("%s %s: got %q, %v", agent, events[i], out, err)
					}
					told = told || strings.Contains(string(out), rule)
				}
				// OpenCode's start waits in the state folder for the first prompt.
				if told != fault.recalls && (agent != "opencode" || name != "no state folder") {
					t.Errorf("%s was told the rule: %t", agent, told)
				}
				if fault.logged != "" {
					s.wantLogged("hook "+agent+" failed", fault.logged)
				}
			}
		})
	}
}

// wantLogged checks the last line of the log.
func (s *shop) wantLogged(texts ...string) {
	s.t.Helper()
	log, _ := os.ReadFile(filepath.Join(s.dir, ".git", "memvault", "log"))
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	for _, text := range texts {
		if !strings.Contains(lines[len(lines)-1], text) {
			s.t.Errorf("the log lacks %q: %s", text, lines[len(lines)-1])
		}
	}
}

type panickingReader struct{}

func (panickingReader) Read([]byte) (int, error) { panic("a bug") }

func TestPanicBlocksNoAgent(t *testing.T) {
	s := &shop{t: t, dir: t.TempDir()}
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "AppData", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	s.run("git", "init", "-q")
	s.run("memvault", "init", "--agent", "none")
	for _, agent := range []string{"claude", "codex", "gemini", "copilot", "opencode"} {
		var out strings.Builder
		if status := run([]string{"hook", agent, "-C", s.dir}, panickingReader{}, &out, &out); status != 0 || out.Len() > 0 {
			t.Errorf("%s: got %d, %q", agent, status, &out)
		}
		s.wantLogged("hook "+agent+" failed", "panic: a bug")
	}
}

func TestStartAndPromptShareTheClientsLimit(t *testing.T) {
	s := newShop(t)
	for i := range 100 {
		kind, subject := "decision", strings.Repeat("Keep the ledger tidy ", 8)
		if i < 3 {
			kind, subject = "discovery", "Voucher expiry uses the warehouse timezone "+strings.Repeat("x", 100)
		}
		text := fmt.Sprintf("---\ntype: %s\ncreated: %s\ntitle: %s %d\n---\n%[3]s", kind, time.Now().Format(time.DateOnly), subject, i)
		if err := os.WriteFile(filepath.Join(s.dir, ".memory", fmt.Sprint(i, ".md")), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	s.env = append(s.env, "MEMVAULT_NO_BACKGROUND=1", "MEMVAULT_RECALL_MAX_MEMORY_TOKENS=100000", "MEMVAULT_RECALL_OBSERVATIONS=100")
	s.run("memvault", "reindex")
	var reply struct{ Context string }
	for _, name := range []string{"session.created", "chat.message"} {
		cmd := s.command("memvault", "hook", "opencode", name)
		cmd.Stdin = strings.NewReader(`{"input": {"sessionID": "a"}, "output": {"text": "Which timezone does voucher expiry use?"}}`)
		out, _ := cmd.Output()
		_ = json.Unmarshal(out, &reply) // the start has no reply
	}
	if len(reply.Context) >= 10_000 || len(reply.Context) < 9_000 || !strings.HasSuffix(reply.Context, "</memvault-context>") {
		t.Errorf("%d bytes:\n%s", len(reply.Context), reply.Context)
	}
}
