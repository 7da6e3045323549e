//go:build clients

package clienttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const rule = "Ship on Tuesdays only"

// wantOnce checks that the model was sent the start of the session exactly once.
func (s session) wantOnce() {
	s.t.Helper()
	if n := strings.Count(s.first(), rule); n != 1 {
		s.t.Errorf("the model was sent the decision %d times", n)
	}
}

func (s *shop) addRule() {
	s.t.Helper()
	s.memvault("note", "add", rule, "--type", "decision")
}

func TestUserScopeWorksFromASubfolder(t *testing.T) {
	for _, client := range clients {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client, "--scope", "user")
			shop.addRule()
			shop.dir = filepath.Join(shop.dir, "sub")
			if err := os.Mkdir(shop.dir, 0o755); err != nil {
				t.Fatal(err)
			}
			session := shop.play(client, "mcp-store")
			session.wantOnce()
			if tools := session.steps[0].Tools; !strings.Contains(strings.Join(tools, " "), "mem_store") {
				t.Errorf("mem_store is not among the first request's tools: %q", tools)
			}
			shop.note("plan", "Reverse a payment")
		})
	}
}

func TestCodexPassesVariablesToTheServer(t *testing.T) {
	// The other clients pass them on unasked.
	for agent, install := range map[string]string{"codex": "true", "none": codexPlugin} {
		t.Run(agent, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.install(install)
			shop.memvault("init", "--agent", agent)
			shop.env = []string{"EXTRA_ENV=MEMVAULT_CAPTURE_KEEP=never"}
			shop.play("codex", "mcp-store")
			if got := shop.memvault("search", "--json", "--type", "plan", "payment"); !strings.Contains(got, "/inbox/") {
				t.Errorf("want a plan in the inbox, got %s", got)
			}
		})
	}
}

func TestHooksWiredTwiceCountOnce(t *testing.T) {
	// Copilot also runs the project's hooks for Claude Code.
	for _, client := range []string{"claude", "copilot"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", "claude,copilot")
			shop.memvault("init", "--agent", client, "--scope", "user")
			shop.addRule()
			shop.play(client, "fix-bug").wantOnce()
			shop.note("bugfix")
			if notes := shop.notes(); len(notes) != 4 {
				t.Errorf("want three new notes, got %+v", notes)
			}
		})
	}
}

const codexPlugin = `codex plugin marketplace add "$0" && codex plugin add memvault@memvault`

// install runs a script in which $0 is the top of this repository.
func (s *shop) install(script string) {
	s.t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		s.t.Fatal(err)
	}
	s.sandbox("exec", "question-only", "sh", "-c", script, root)
}

func TestPlugin(t *testing.T) {
	for _, c := range []struct {
		client, install string
		args            []string
	}{
		{"claude", `claude plugin marketplace add "$0" && claude plugin install memvault@memvault`,
			[]string{"--allowedTools", "mcp__plugin_memvault_memvault"}},
		{"codex", codexPlugin, nil},
		{"copilot", `copilot plugin marketplace add "$0" && copilot plugin install memvault@memvault`, nil},
		{"gemini", `echo y | gemini extensions install "$0/plugins/gemini" --consent`, nil},
	} {
		t.Run(c.client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.install(c.install)
			shop.memvault("init", "--agent", "none")
			shop.play(c.client, "fix-bug", c.args...)
			titles := shop.wantFix(c.client)

			session := shop.play(c.client, "mcp-call", c.args...)
			session.wantSent(titles...)
			session.wantSent("smart-explore", "make-plan")
			session.wantReturned(titles...)
		})
	}
}

func TestContextReturnsAfterCompactAndClear(t *testing.T) {
	t.Parallel()
	shop := newShop(t)
	shop.memvault("init", "--agent", "claude")
	shop.addRule()
	for i, request := range shop.play("claude", "clear-and-compact").requests {
		if n := strings.Count(request, rule); n != 1 {
			t.Errorf("request %d holds the decision %d times", i, n)
		}
	}
}

func TestSubagentPromptIsNotTheUsers(t *testing.T) {
	const task = "From now on never use floats for money, because of rounding."
	// Only these two report a subagent's task as a prompt in the harness.
	for _, client := range []string{"copilot", "opencode"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client)
			questions := shop.play(client, "subagent").questions
			if len(questions) != 1 || strings.Contains(string(questions[0].Body), task) {
				t.Errorf("the writer was asked %s", questions)
			}
		})
	}
}

func TestInitAllowsTheTools(t *testing.T) {
	// The harness approves every tool for these clients, so they are started without it.
	for client, command := range map[string][]string{
		"codex":   {"codex", "exec", "--trust", "Save a plan."},
		"gemini":  {"env", "GEMINI_CLI_TRUST_WORKSPACE=true", "gemini", "-p", "Save a plan."},
		"copilot": {"copilot", "-p", "Save a plan."},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			shop.memvault("init", "--agent", client, "--scope", "user")
			shop.sandbox("exec", "mcp-store", command...)
			shop.note("plan", "Reverse a payment")
		})
	}
}
