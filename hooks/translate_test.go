package hooks

import (
	"os"
	"path/filepath"
	"testing"
)

func translate(t *testing.T, agent, name, payload string) call {
	t.Helper()
	a, err := Lookup(agent)
	must(t, err)
	c, err := a.translate(name, []byte(payload))
	must(t, err)
	return c
}

func TestOnlyAKnownOutcomeIsAPass(t *testing.T) {
	const command = `{"command": "make test"}`
	claude := func(tool, result string) string {
		return `{"tool_name": "` + tool + `", "tool_input": ` + command + `, "tool_response": ` + result + `}`
	}
	openclaw := func(result string) string {
		return `{"event": {"toolName": "exec", "params": ` + command + `, "result": ` + result + `}}`
	}
	opencode := func(exit string) string {
		return `{"input": {"tool": "bash", "args": ` + command + `}, "output": {"output": "", "metadata": {"exit": ` + exit + `}}}`
	}
	copilot := func(text string) string {
		return `{"toolName": "bash", "toolArgs": ` + command + `,
			"toolResult": {"resultType": "success", "textResultForLlm": "` + text + `"}}`
	}
	for _, c := range []struct{ agent, event, payload, want string }{
		{"openclaw", "after_tool_call", openclaw(`{"content": [{"text": "got 1998"}], "details": {"exitCode": 1}}`), "failed"},
		{"openclaw", "after_tool_call", openclaw(`{"content": [{"text": "got 1998\n\n(Command exited with code 2)"}]}`), "failed"},
		{"openclaw", "after_tool_call", openclaw(`{"details": {"status": "failed", "exitCode": null}}`), "failed"},
		{"openclaw", "after_tool_call", openclaw(`{"details": {"status": "running"}}`), "unknown"},
		{"openclaw", "after_tool_call", openclaw(`{"details": {"status": "completed", "exitCode": 0}}`), "passed"},
		{"windsurf", "post_run_command", `{"tool_info": {"command_line": "make test"}}`, "unknown"},
		{"claude", "PostToolUse", claude("Bash", `{"stdout": "", "backgroundTaskId": "b1"}`), "unknown"},
		{"claude", "PostToolUse", claude("Bash", `{"stdout": "ok"}`), "passed"},
		{"codex", "PostToolUse", claude("Bash", `"got 1998"`), "unknown"},
		{"devin", "PostToolUse", claude("exec", `{"success": true, "output": "got 1998"}`), "unknown"},
		{"devin", "PostToolUse", claude("exec", `{"success": true, "output": "got 1998\n\nExit code: 1"}`), "failed"},
		{"devin", "PostToolUse", claude("exec", `{"success": false, "output": ""}`), "failed"},
		{"devin", "PostToolUse", claude("exec", `{"success": true, "output": "ok\n\nExit code: 0"}`), "passed"},
		{"opencode", "tool.execute.after", opencode("null"), "unknown"},
		{"opencode", "tool.execute.after", opencode("0"), "passed"},
		{"copilot", "postToolUse", copilot(`building\n<command with shellId: 1 is still running after 30 seconds>`), "unknown"},
		{"copilot", "postToolUse", copilot(`ok\n<shellId: 1 completed with exit code 0>`), "passed"},
		{"gemini", "AfterTool", claude("run_shell_command", `{"llmContent": "Command moved to background (PID: 7)."}`), "unknown"},
		{"gemini", "AfterTool", claude("run_shell_command", `{"llmContent": "Output: ok\nProcess Group PGID: 7"}`), "passed"},
	} {
		got := "passed"
		if tool := translate(t, c.agent, c.event, c.payload).Tool; tool.Failed {
			got = "failed"
		} else if tool.OutcomeUnknown {
			got = "unknown"
		}
		if got != c.want {
			t.Errorf("%s: %s: got %s, want %s", c.agent, c.payload, got, c.want)
		}
	}
}

func TestWindsurfAnswerHasNoMarkup(t *testing.T) {
	const rules = `*Rules used for this response:*\n- (Always On) Triggered Rule: memvault.md\n- (Glob) Triggered Rule: py.md\n\n`
	for response, want := range map[string]string{
		rules + `### Planner Response\n\nFloats.`:                                              "Floats.",
		`### Planner Response\n\n` + rules + `Floats.\n- a list`:                               "Floats.\n- a list",
		`### Planner Response\n\nLooking.\n\n*Viewed a.py*\n\n### Planner Response\n\nFloats.`: "Floats.",
		`### Planner Response\r\n\r\nFloats.\n\n` + rules + `### Planner Response\n`:           "Floats.",
		`Floats.`: "Floats.",
	} {
		if got := translate(t, "windsurf", "post_cascade_response", `{"tool_info": {"response": "`+response+`"}}`).Text; got != want {
			t.Errorf("%s: got %q", response, got)
		}
	}
}

func TestOpenClawTellsWhoseWordsAPromptHolds(t *testing.T) {
	for context, synthetic := range map[string]bool{
		`"trigger": "user", "inputProvenance": {"kind": "external_user"}`: false,
		`"sessionKey": "agent:main:telegram:direct:7", "senderId": "7"`:   false,
		`"trigger": "heartbeat"`: true,
		`"trigger": "cron"`:      true,
		`"trigger": "user", "inputProvenance": {"kind": "inter_session"}`: true,
		`"sessionKey": "agent:main:telegram:group:9", "senderId": "7"`:    true,
	} {
		c := translate(t, "openclaw", "before_prompt_build", `{"context": {`+context+`}, "event": {"prompt": "Never use floats."}}`)
		if c.Synthetic != synthetic {
			t.Errorf("%s: got %+v", context, c.Event)
		}
	}
}

func TestNoticeIsOfferedOnlyWhereItWouldBeSeen(t *testing.T) {
	const exec, terminal = `{"payload":{"source":"exec"}}`, `{"payload":{"source":"cli"}}`
	const interactive = `{"type":"system.message","data":{"content":"You are an interactive tool"}}`
	for _, c := range []struct {
		agent, event, variable, value, transcript string
		want                                      bool
	}{
		{"claude", "Stop", "CLAUDE_CODE_SESSION_ATTENDED", "1", "", true},
		{"claude", "Stop", "CLAUDE_CODE_SESSION_ATTENDED", "0", "", false},
		{"claude", "SessionEnd", "CLAUDE_CODE_SESSION_ATTENDED", "1", "", false},
		{"codex", "Stop", "CLAUDE_CODE_SESSION_ATTENDED", "0", terminal, true},
		{"codex", "Stop", "CLAUDE_CODE_SESSION_ATTENDED", "", exec, false},
		{"copilot", "agentStop", "COPILOT_LOADER_PID", "7", interactive, true},
		{"copilot", "agentStop", "COPILOT_LOADER_PID", "7", "", false},
		{"copilot", "agentStop", "COPILOT_LOADER_PID", "", interactive, false},
	} {
		home := t.TempDir()
		t.Setenv("COPILOT_HOME", home)
		t.Setenv(c.variable, c.value)
		transcript := filepath.Join(home, "session-state", "s1", "events.jsonl")
		must(t, create(transcript, c.transcript))
		payload := `{"sessionId": "s1", "transcript_path": "` + filepath.ToSlash(transcript) + `"}`
		if got := translate(t, c.agent, c.event, payload).reply.notice != nil; got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestDevinIsKnownInClaudesHooks(t *testing.T) {
	t.Setenv("DEVIN_PROJECT_DIR", "/home/dev/shop")
	for payload, want := range map[string]string{`{}`: "devin", `{"transcript_path": "/home/dev/.claude/s1.jsonl"}`: "claude"} {
		if c := translate(t, "claude", "Stop", payload); c.Agent != want {
			t.Errorf("%s: got %+v", payload, c.Event)
		}
	}
}

func TestClaudeDesktopOnWindowsReadsItsPackagesFolder(t *testing.T) {
	for name, packaged := range map[string]bool{"Claude_pzs8sxrjxfjjc": true, "Claude_other": true, "ClaudeHelper_1": false} {
		s := newTestSite(t, User)
		t.Setenv("LOCALAPPDATA", filepath.Join(s.Home, "[local]"))
		dir := filepath.Join(s.Home, "[local]", "Packages", name, "LocalCache", "Roaming", "Claude")
		must(t, os.MkdirAll(dir, 0o700))
		if got := desktopFiles(s)[0].Path; (filepath.Dir(got) == dir) != packaged {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
