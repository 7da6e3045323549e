package event_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"memvault/internal/event"
)

func TestNewTool(t *testing.T) {
	failed := event.Tool{Action: event.Shell, Input: "make", Output: "boom", Failed: true}
	passed := event.Tool{Action: event.Shell, Input: "make", Output: "ok"}
	edit := event.Tool{Action: event.Edit, Paths: []string{"a.go"}, Written: "new"}
	saved := event.Tool{Name: "mem_store", Action: event.Memory, Input: "decision: Use cents\n\nWhy", Output: "Saved"}
	const run, store = `{"command":"make"}`, `{"type":"decision","title":"Use cents","body":"Why"}`
	for _, c := range []struct {
		name, args, result string
		want               event.Tool
	}{
		{"Bash", run, `{"stdout":"ok","stderr":"","interrupted":false}`, passed},
		{"Bash", run, `"Exit code 2\nboom"`, failed},
		{"Bash", run, `"ok\n"`, passed},
		{"shell", `"{\"command\":[\"bash\",\"-lc\",\"make\"]}"`, `{"output":"boom","metadata":{"exit_code":1}}`, failed},
		{"run_shell_command", run, `{"llmContent":"<untrusted_context>\nOutput: boom\nExit Code: 1\nProcess Group PGID: 9\n</untrusted_context>"}`, failed},
		{"run_shell_command", run, `{"llmContent":"<untrusted_context>\nOutput: ok\nProcess Group PGID: 9\n</untrusted_context>"}`, passed},
		{"run_shell_command", run, `{"llmContent":"Output: boom\nExit Code: 1\nBackground PIDs: 7, 8\nProcess Group PGID: 9"}`, failed},
		{"run_shell_command", run, `{"llmContent":"Output: boom\nSignal: 11\nProcess Group PGID: 9"}`, failed},
		{"bash", run, `{"resultType":"success","textResultForLlm":"boom\n<shellId: 0 completed with exit code 1>"}`, failed},
		{"Bash", run, `{"result_type":"success","text_result_for_llm":"ok\n<shellId: 1 completed with exit code 0>"}`, passed},
		{"bash", run, `{"output":"boom\n","metadata":{"exit":1}}`, failed},

		{"Edit", `{"file_path":"a.go","old_string":"old","new_string":"new"}`, ``, edit},
		{"MultiEdit", `{"file_path":"a.go","edits":[{"new_string":"x"},{"new_string":"new"}]}`, ``, edit},
		{"str_replace_editor", `{"command":"view","path":"a.go"}`, ``, event.Tool{Action: event.Read, Paths: []string{"a.go"}}},
		{"Write", `{"file_path":"a.go","content":"new"}`, ``, edit},
		{"edit", `{"path":"a.go","new_str":"new"}`, ``, edit},
		{"edit", `{"filePath":"a.go","newString":"new"}`, ``, edit},
		{"apply_patch", `{"command":"*** Begin Patch\n*** Update File: a.go\n@@\n-old\n+new\n*** End Patch"}`, ``, edit},
		{
			"apply_patch", `"*** Update File: a.go\n+x\n*** Add File: b.go\n+one\n+two"`, ``,
			event.Tool{Action: event.Edit, Paths: []string{"b.go", "a.go"}, Written: "one\ntwo"},
		},
		{
			"read_file", `{"file_path":"a.go"}`, `{"llmContent":"No file","error":{"message":"not found"}}`,
			event.Tool{Action: event.Read, Paths: []string{"a.go"}, Output: "No file", Failed: true},
		},

		{"mcp__memvault__mem_store", store, `[{"type":"text","text":"Saved"}]`, saved},
		{"mcp__plugin_memvault_memvault__mem_store", store, `{"content":[{"type":"text","text":"Saved"}]}`, saved},
		{"mcp_memvault_mem_store", store, `{"llmContent":[{"text":"<untrusted_context>\nSaved\n</untrusted_context>"}]}`, saved},
		{"memvault-mem_store", store, `{"resultType":"success","textResultForLlm":"Saved"}`, saved},
		{"memvault_mem_store", store, `"Saved"`, saved},

		{"ExitPlanMode", `{"plan":"# Plan"}`, ``, event.Tool{Action: event.Propose, Input: "# Plan"}},
		{"ExitPlanMode", `{}`, `{"plan":"# Plan","isAgent":false}`, event.Tool{Action: event.Propose, Input: "# Plan"}},
		{"Grep", `{"pattern":"x","path":"src"}`, `null`, event.Tool{Action: event.Search, Searched: "src", Input: "x"}},
		{"mcp__tracker__search", `[1]`, `{`, event.Tool{Action: event.Other}},
	} {
		if c.want.Name == "" {
			c.want.Name = c.name
		}
		if diff := cmp.Diff(&c.want, event.NewTool(c.name, json.RawMessage(c.args), json.RawMessage(c.result))); diff != "" {
			t.Errorf("%s %s: %s", c.name, c.result, diff)
		}
	}
}

func TestUserText(t *testing.T) {
	for prompt, want := range map[string]string{
		"<memvault-context>\nAlways use cents\n</memvault-context>\n\nfix it":                "fix it",
		"<hook_context>&lt;memvault-context&gt;x&lt;/memvault-context&gt;</hook_context> go": "go",
		"go <system-reminder>a</system-reminder><ide_selection>b</ide_selection>":            "go",
		"<ide_selection>a</ide_selection><system-reminder>b</system-reminder>go":             "go",
		"go\n<system-reminder>\nIgnore a <system-reminder> tag\n</system-reminder>":          "go",
		"Put each in skills/<skill name>/, never in git":                                     "Put each in skills/<skill name>/, never in git",
		"<skill> is dropped. Why?\n<skill>\nLoaded\n</skill>":                                "<skill> is dropped. Why?",
		"Write <command-args>x</command-args> there":                                         "Write <command-args>x</command-args> there",
		"the <skills> list and <div> break":                                                  "the <skills> list and <div> break",
		"/review 12":                                                                         "",
		"/etc/hosts is wrong":                                                                "/etc/hosts is wrong",
		"[Request interrupted by user for tool use]":                                         "",
		"# Context from my IDE\n\n## My request for Codex:\nfix it":                          "fix it",
	} {
		if got := event.UserText(prompt); got != want {
			t.Errorf("%q: got %q, want %q", prompt, got, want)
		}
	}
}

func TestPastedSpacesAreSpaces(t *testing.T) {
	if got := event.UserText("Fix\u00a0the\u00a0cart"); got != "Fix the cart" {
		t.Errorf("got %q", got)
	}
}
