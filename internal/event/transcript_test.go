package event_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"memvault/internal/event"
)

func readAll(t testing.TB, text, agent string, from int64) []event.Turn {
	t.Helper()
	var turns []event.Turn
	for turn, err := range event.ReadTranscript(strings.NewReader(text), agent, from) {
		if err != nil {
			t.Fatal(err)
		}
		turns = append(turns, turn)
	}
	return turns
}

// outline gives each turn as a line of its events.
func outline(turns []event.Turn) []string {
	var lines []string
	for _, turn := range turns {
		var words []string
		for _, e := range turn.Events {
			word := string(e.Kind)
			switch {
			case e.Kind == event.Prompt:
				word = fmt.Sprintf("%.12q", e.Text)
			case e.Kind == event.ToolEnd && e.Tool.Failed:
				word = "failed-" + string(e.Tool.Action)
			case e.Kind == event.ToolEnd:
				word = string(e.Tool.Action)
			}
			if e.Subagent {
				word = "sub-" + word
			}
			words = append(words, word)
		}
		if turn.Interrupted {
			words = append(words, "interrupted")
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

func fixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

var fixtures = []string{"claude", "codex", "codex-code-mode", "gemini", "copilot"}

// Each fixture is the same session, played by the real client.
func TestSameSessionInEveryFormat(t *testing.T) {
	for _, name := range fixtures {
		t.Run(name, func(t *testing.T) {
			agent, _, _ := strings.Cut(name, "-")
			look := "read"
			if agent == event.Codex {
				look = "shell"
			}
			want := []string{`"The checkout" message ` + look + ` message failed-shell message edit shell shell message`, `"From now on " message`}
			text := fixture(t, name)
			for variant, saved := range map[string]string{
				"as written":      text,
				"BOM and CRLF":    "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
				"damaged lines":   "not json\n" + strings.ReplaceAll(text, "\n", "\n{\"type\":\"user\",\"mess\n\n"),
				"no last newline": strings.TrimSpace(text),
			} {
				if diff := cmp.Diff(want, outline(readAll(t, saved, "", 0))); diff != "" {
					t.Errorf("%s: %s", variant, diff)
				}
			}

			turns := readAll(t, text, "", 0)
			edit := turns[0].Events[6]
			if edit.Agent != agent || edit.Session == "" || edit.Time.IsZero() || agent != event.Gemini && (edit.Dir != "/home/dev/shop" || edit.Branch != "main") {
				t.Errorf("the edit is %+v", edit)
			}
			if filepath.Base(edit.Tool.Paths[0]) != "checkout.py" || !strings.HasPrefix(edit.Tool.Written, "    total = 0\n") {
				t.Errorf("the edit's tool is %+v", edit.Tool)
			}
			if output := turns[0].Events[4].Tool.Output; !strings.HasPrefix(output, "F.\n") || !strings.HasSuffix(output, "FAILED (failures=1)") {
				t.Errorf("the failing command printed %q", output)
			}
			if diff := cmp.Diff(turns[1:], readAll(t, text, agent, turns[0].End), cmpopts.IgnoreFields(event.Event{}, "Model")); diff != "" {
				t.Errorf("from the second turn on: %s", diff)
			}
			if rest := readAll(t, text, agent, turns[1].End); len(rest) > 0 {
				t.Errorf("after the end: %v", outline(rest))
			}
		})
	}
}

func claudeLine(role, content, more string) string {
	return `{"type":"` + role + `","sessionId":"s","cwd":"/work/shop",` + more + `"message":{"content":` + content + "}}\n"
}

func TestWhatIsNotTheUsersWord(t *testing.T) {
	reply := claudeLine("assistant", `[{"type":"thinking","thinking":"hm"},{"type":"text","text":"ok"}]`, "")
	text := claudeLine("user", `"<command-name>/exit</command-name>"`, "") +
		claudeLine("user", `"<local-command-stdout>Bye</local-command-stdout>"`, "") +
		claudeLine("user", `"<command-name>/review</command-name><command-args>12</command-args>"`, "") +
		claudeLine("user", `"Always use the skill's own words"`, `"isMeta":true,`) + reply +
		claudeLine("user", `[{"type":"text","text":"<system-reminder>x</system-reminder>"},{"type":"text","text":"go"}]`, "") +
		claudeLine("user", `"Never a prompt"`, `"isSidechain":true,`) +
		claudeLine("assistant", `"found"`, `"isSidechain":true,`) +
		claudeLine("user", `"The story so far"`, `"isCompactSummary":true,`) +
		claudeLine("assistant", `[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make"}}]`, "") +
		claudeLine("user", `[{"type":"text","text":"[Request interrupted by user]"}]`, "")
	want := []string{`"/review 12" message`, `"go" sub-message compaction tool_start interrupted`}
	if diff := cmp.Diff(want, outline(readAll(t, text, "", 0))); diff != "" {
		t.Error(diff)
	}
}

func TestCodexRolloutWithoutItems(t *testing.T) {
	text := `{"type":"session_meta","payload":{"id":"s","cwd":"/work/shop","source":"cli"}}
{"type":"event_msg","payload":{"type":"user_message","message":"fix it"}}
{"type":"response_item","payload":{"type":"function_call","name":"exec_command","call_id":"1","arguments":"{\"cmd\":\"make test\"}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"1","output":"Chunk ID: a\nProcess running with session ID 7\nOutput:\n"}}
{"type":"response_item","payload":{"type":"function_call","name":"write_stdin","call_id":"2","arguments":"{\"session_id\":7}"}}
{"type":"response_item","payload":{"type":"function_call_output","call_id":"2","output":"Chunk ID: b\nProcess exited with code 2\nOutput:\nboom\n"}}
{"type":"response_item","payload":{"type":"custom_tool_call","name":"apply_patch","call_id":"3","input":"*** Update File: a.go\n+x\n"}}
{"type":"response_item","payload":{"type":"custom_tool_call_output","call_id":"3","output":"{\"output\":\"Success.\",\"metadata\":{\"exit_code\":0}}"}}
{"type":"event_msg","payload":{"type":"agent_message","message":"Done."}}
`
	turns := readAll(t, text, "", 0)
	if diff := cmp.Diff([]string{`"fix it" failed-shell edit message`}, outline(turns)); diff != "" {
		t.Fatal(diff)
	}
	if tool := turns[0].Events[1].Tool; tool.Input != "make test" || tool.Output != "boom" {
		t.Errorf("got %+v", tool)
	}
}

func TestLineBeingWrittenIsLeftForLater(t *testing.T) {
	first, second := claudeLine("user", `"go"`, ""), claudeLine("assistant", `"done"`, "")
	turns := readAll(t, first+second[:20], "", 0)
	if got := outline(readAll(t, first+second, "", turns[0].End)); len(got) != 1 || got[0] != "message" {
		t.Errorf("got %q", got)
	}
}

func TestOtherFiles(t *testing.T) {
	if turns := readAll(t, "", "", 0); len(turns) > 0 {
		t.Error("an empty file has turns")
	}
	var got error
	for _, got = range event.ReadTranscript(strings.NewReader("# Notes\n{\"a\":1}\n"), "", 0) {
		break
	}
	if !errors.Is(got, event.ErrUnknownFormat) {
		t.Errorf("got %v", got)
	}
}

func toolLines(output string) string {
	return claudeLine("assistant", `[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"make"}}]`, "") +
		claudeLine("user", `[{"type":"tool_result","tool_use_id":"1","content":"`+output+`"}]`, "")
}

func TestLongOutputIsClippedSafely(t *testing.T) {
	filler := strings.Repeat(`some words\n`, 200_000)
	for output, want := range map[string]string{
		"head " + filler + "tail":                        "tail",
		"head " + filler + "<Private>" + filler + "tail": "…\n",
	} {
		got := readAll(t, toolLines(output), "", 0)[0].Events[0].Tool.Output
		if len(got) > 65<<10 || !strings.HasPrefix(got, "head ") || !strings.HasSuffix(got, want) {
			t.Errorf("got %d bytes that end in %q", len(got), got[len(got)-10:])
		}
	}
}

// repeated is a file that holds one text over and over.
type repeated string

func (r repeated) ReadAt(p []byte, offset int64) (int, error) {
	for n := 0; n < len(p); {
		n += copy(p[n:], r[(int(offset)+n)%len(r):])
	}
	return len(p), nil
}

func TestMemoryDoesNotGrowWithOneEndlessTurn(t *testing.T) {
	const calls = 800
	text := toolLines(strings.Repeat("x ", 25_000))
	count := 0
	for turn, err := range event.ReadTranscript(io.NewSectionReader(repeated(text), 0, int64(calls*len(text))), "", 0) {
		if err != nil {
			t.Fatal(err)
		}
		count += len(turn.Events)
		var stats runtime.MemStats
		runtime.GC()
		if runtime.ReadMemStats(&stats); stats.HeapAlloc > 20<<20 {
			t.Fatalf("%d bytes are held", stats.HeapAlloc)
		}
	}
	if count != calls {
		t.Errorf("got %d calls", count)
	}
}

func TestFindTranscripts(t *testing.T) {
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"} {
		t.Setenv(name, "")
	}
	home := t.TempDir()
	files := map[string]string{
		".claude/projects/-home-dev-shop/a.jsonl":             fixture(t, "claude"),
		".claude/projects/-home-dev-shop-web/b.jsonl":         strings.ReplaceAll(fixture(t, "claude"), "/shop", "/shop/web"),
		".claude/projects/-home-dev-shop-old/c.jsonl":         strings.ReplaceAll(fixture(t, "claude"), "/shop", "/shop-old"),
		".claude/projects/-home-dev-shop/a/subagents/d.jsonl": fixture(t, "claude"),
		".codex/sessions/2027/01/02/rollout-e.jsonl":          fixture(t, "codex"),
		".codex/sessions/2027/01/02/rollout-f.jsonl":          strings.ReplaceAll(fixture(t, "codex"), "/shop", "/blog"),
		".codex/sessions/2027/01/02/rollout-g.jsonl":          strings.Replace(fixture(t, "codex"), `"source":"exec"`, `"source":{"subagent":"review"}`, 1),
		".codex/archived_sessions/rollout-j.jsonl":            fixture(t, "codex"),
		".gemini/tmp/shop/chats/session-h.jsonl":              fixture(t, "gemini"),
		".gemini/tmp/shop/.project_root":                      "/home/dev/shop",
		".copilot/session-state/i/events.jsonl":               fixture(t, "copilot"),
	}
	for name, text := range files {
		path := filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for _, found := range event.FindTranscripts(home, "/home/dev/shop") {
		got = append(got, found.Agent+" "+filepath.Base(found.Path))
	}
	want := []string{"claude a.jsonl", "claude b.jsonl", "codex rollout-e.jsonl", "codex rollout-j.jsonl", "gemini session-h.jsonl", "copilot events.jsonl"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLineEndsAndTimesAsOtherToolsWriteThem(t *testing.T) {
	for _, name := range fixtures {
		want := outline(readAll(t, fixture(t, name), "", 0))
		for _, end := range []string{"\r", "\r\n", "\r\r\n"} {
			if diff := cmp.Diff(want, outline(readAll(t, strings.ReplaceAll(fixture(t, name), "\n", end), "", 0))); diff != "" {
				t.Errorf("%s with %q: %s", name, end, diff)
			}
		}
	}
	for _, stamp := range []string{
		`"2026-03-14 09:30:00"`, `"2026-03-14T10:30:00+0100"`, `"Sat, 14 Mar 2026 09:30:00 GMT"`, `"14.03.2026 09:30"`, `1773480600`, `1773480600000`, `1773480600.25`,
	} {
		turns := readAll(t, `{"type": "user", "timestamp": `+stamp+`, "message": {"content": "Fix the cart"}}`+"\n", "", 0)
		if len(turns) != 1 || turns[0].Events[0].Time.Unix() != 1773480600 {
			t.Errorf("%s gave %+v", stamp, turns)
		}
	}
}

func FuzzReadTranscript(f *testing.F) {
	for _, name := range fixtures {
		lines := strings.SplitAfter(fixture(f, name), "\n")
		for _, line := range lines[:min(len(lines), 14)] {
			f.Add(lines[0] + line)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		var turns []event.Turn
		var end int64
		for turn, err := range event.ReadTranscript(strings.NewReader(text), "", 0) {
			if err != nil {
				return
			}
			if turn.End < end || turn.End > int64(len(text)) || len(turn.Events) == 0 {
				t.Fatalf("after offset %d: %+v", end, turn)
			}
			turns, end = append(turns, turn), turn.End
		}
		if diff := cmp.Diff(outline(turns), outline(readAll(t, strings.ReplaceAll(text, "\n", "\r\n"), "", 0))); diff != "" {
			t.Errorf("with CRLF: %s", diff)
		}
		if len(turns) > 0 && len(readAll(t, text, "", end)) > 0 {
			t.Errorf("reading on from offset %d gives a turn again", end)
		}
	})
}

func TestAHugePromptOfOneLineKeepsBothEnds(t *testing.T) {
	for _, middle := range []string{"slow ", "很慢"} {
		prompt := strings.Repeat(middle, 30_000) + "never retry"
		turns := readAll(t, `{"type":"user","sessionId":"s","message":{"content":"`+prompt+`"}}`, "", 0)
		text := turns[0].Events[0].Text
		if !strings.HasPrefix(text, middle) || !strings.HasSuffix(text, middle+"never retry") || len(text) >= len(prompt) {
			t.Errorf("got %d bytes: %.20q", len(text), text)
		}
	}
}
