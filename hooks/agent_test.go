package hooks

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var update = flag.Bool("update", false, "rewrite the expected events and the plugins")

// calls reads a fixture, each line of which is an event's name and its payload.
// Those of Cursor, Devin, Windsurf and OpenClaw follow their documentation; nearly
// all of the others were recorded from the clients.
func calls(t testing.TB, file string) [][2]string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	var list [][2]string
	for line := range strings.Lines(string(data)) {
		name, payload, _ := strings.Cut(line, " ")
		list = append(list, [2]string{name, payload})
	}
	return list
}

// translated returns a line for each call of a fixture, as `hook agent` reads it.
func translated(t *testing.T, agent, file string) string {
	t.Helper()
	for _, name := range []string{"CLAUDE_CODE_SESSION_ATTENDED", "DEVIN_PROJECT_DIR"} {
		t.Setenv(name, "")
	}
	a, err := Lookup(agent)
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	for _, line := range calls(t, file) {
		c, err := a.translate(line[0], []byte(line[1]))
		if err != nil {
			t.Fatal(err)
		}
		if c.Kind == "" {
			fmt.Fprintln(&out, line[0], "is no event; answer:", c.answer)
			continue
		}
		data, err := json.Marshal([]any{c.Event, c.reply.output("TEXT", "NOTICE")})
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprintln(&out, line[0], strings.Replace(string(data), `"time":"0001-01-01T00:00:00Z",`, "", 1))
	}
	return out.String()
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if *update {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	got, _ := os.ReadFile(path)
	if diff := cmp.Diff(strings.ReplaceAll(string(got), "\r\n", "\n"), want); diff != "" {
		t.Errorf("%s is stale; if the change is meant, run `go test ./hooks -update`:\n%s", path, diff)
	}
}

func TestTranslate(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.calls")
	for _, path := range paths {
		file := filepath.Base(path)
		agent, _, _ := strings.Cut(file, ".")
		wantFile(t, strings.TrimSuffix(path, "calls")+"events", translated(t, agent, file))
	}
}

func TestClaudeHookKnowsItsCaller(t *testing.T) {
	for _, agent := range []string{"codex", "cursor"} {
		if diff := cmp.Diff(translated(t, agent, agent+".calls"), translated(t, "claude", agent+".calls")); diff != "" {
			t.Errorf("%s:\n%s", agent, diff)
		}
	}
}

func TestFieldOfAnotherTypeIsIgnored(t *testing.T) {
	c, err := translateClaude("", []byte("\ufeff"+`{"source": {}, "hook_event_name": "UserPromptSubmit", "prompt": "Hi"}`))
	if err != nil || c.Text != "Hi" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func FuzzTranslate(f *testing.F) {
	for _, file := range []string{"claude.calls", "opencode.calls", "cursor.calls", "windsurf.calls"} {
		for _, line := range calls(f, file) {
			f.Add(line[0], []byte(line[1]))
		}
	}
	f.Fuzz(func(t *testing.T, name string, payload []byte) {
		for _, a := range Agents() {
			c, err := a.translate(name, payload)
			if err == nil && strings.HasPrefix(string(c.Kind), "tool_") && c.Tool == nil {
				t.Errorf("%s gave a tool event without a tool", a.Name)
			}
		}
	})
}
