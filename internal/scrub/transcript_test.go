package scrub

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/event"
	"memvault/internal/journal"
)

// transcript writes Claude Code's records for words such as "user:hello",
// "say:done", "run:ls" and, with no result, "start:ls". A command that ends in ! fails.
func transcript(words string) string {
	var out strings.Builder
	record := func(kind, content string) {
		fmt.Fprintf(&out, `{"type":%q,"sessionId":"s","cwd":"/shop","message":{"content":%s}}`+"\n", kind, content)
	}
	for word := range strings.FieldsSeq(words) {
		switch kind, text, _ := strings.Cut(word, ":"); kind {
		case "user":
			record("user", fmt.Sprintf("%q", text))
		case "say":
			record("assistant", fmt.Sprintf("%q", text))
		case "start":
			record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%[1]q}}]`, text))
		case "run":
			id, failed := strings.CutSuffix(text, "!")
			record("assistant", fmt.Sprintf(`[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%[1]q}}]`, id))
			record("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":%q,"content":"","is_error":%v}]`, id, failed))
		}
	}
	return out.String()
}

// recorded returns the journal's turn for words as transcript takes them, and
// for "sub:" (a subagent's command), "anon:" (one with no id) and "end:".
func recorded(words, path string, sizeAtPrompt int) journal.Turn {
	var turn journal.Turn
	for word := range strings.FieldsSeq(words) {
		e := event.Event{Agent: event.Claude, Transcript: path}
		switch kind, text, _ := strings.Cut(word, ":"); kind {
		case "user":
			e.Kind, e.Text = event.Prompt, text
		case "end":
			e.Kind, e.Text = event.TurnEnd, text
		default:
			e.Kind, e.Subagent, e.Tool = event.ToolEnd, kind == "sub", &event.Tool{Action: event.Shell, Input: text}
			if kind != "anon" {
				e.Tool.ID = text
			}
		}
		turn.Entries = append(turn.Entries, journal.Entry{Event: e, TranscriptSize: int64(sizeAtPrompt)})
	}
	return turn
}

func TestComplete(t *testing.T) {
	for name, c := range map[string]struct{ earlier, told, journal, want string }{
		"messages and failures":  {"", "user:fix run:a! say:cause run:b say:done", "user:fix run:a run:b end:done", "fix a! cause b done"},
		"no ids":                 {"", "user:fix run:a! say:cause run:b say:done", "user:fix anon:a anon:b end:cause.done", "fix a! cause b done"},
		"not yet written":        {"", "user:fix run:a say:cause", "user:fix run:a run:b end:done", "fix a cause b done"},
		"result not yet written": {"", "user:fix start:a", "user:fix run:a end:done", "fix a done"},
		"subagent":               {"", "user:fix run:a run:b say:done", "user:fix run:a sub:x run:b end:done", "fix a x b done"},
		"same words earlier":     {"user:yes say:old", "user:yes say:new user:yes say:next", "user:yes end:new", "yes new"},
		"whole from the start":   {"user:one say:a user:two say:b say:c user:three say:d", "", "user:two end:c", "two b c"},
		"another session's":      {"", "user:other say:thing", "user:fix run:a end:done", "fix a done"},
		"redacted":               {"", "user:fix say:<private>x</private> say:/shop/a.go", "user:fix end:a.go", "fix [REDACTED] a.go"},
	} {
		path := filepath.Join(t.TempDir(), "s.jsonl")
		if err := os.WriteFile(path, []byte(transcript(c.earlier+" "+c.told)), 0o600); err != nil {
			t.Fatal(err)
		}
		turn, err := newScrubber("/shop").Complete(recorded(c.journal, path, len(transcript(c.earlier))), new(Cursor))
		var words []string
		for _, e := range turn.Events {
			switch {
			case e.Tool == nil:
				words = append(words, e.Text)
			case e.Tool.Failed || e.Kind != event.ToolEnd:
				words = append(words, e.Tool.Input+"!")
			default:
				words = append(words, e.Tool.Input)
			}
		}
		if got := strings.Join(words, " "); err != nil || got != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, c.want)
		}
	}
}
