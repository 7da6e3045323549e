package hooks

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"memvault/internal/event"
	"memvault/internal/wiring"
)

func TestCodexCommandIsCompletedFromTheTranscript(t *testing.T) {
	record := func(id, steps, output, status string) string {
		return `{"type":"event_msg","payload":{"type":"item_completed","item":{"type":"CommandExecution","id":"` + id +
			`","cwd":"file:///my%20shop/web","parsed_cmd":[` + steps + `],` +
			`"aggregated_output":"` + output + `","exit_code":` + status + "}}}\n"
	}
	const read = `{"type":"read","path":"a.go"}`
	transcript := filepath.Join(t.TempDir(), "rollout-1.jsonl")
	must(t, create(transcript, record("long", `{"type":"unknown"}`, strings.Repeat("x", 1<<20), "2")+
		record("read", read, "", "0")+record("missing", read, "", "1")+record("mixed", read+`,{"type":"search"}`, "", "0")+
		record("unfinished", "", "", "1")[:120]))

	for id, want := range map[string]event.Tool{
		"long":       {Action: event.Shell, Failed: true},
		"read":       {Action: event.Read, Paths: []string{filepath.FromSlash("/my shop/web/a.go")}},
		"missing":    {Action: event.Shell, Failed: true},
		"mixed":      {Action: event.Shell},
		"unfinished": {Action: event.Shell},
		"unrecorded": {Action: event.Shell},
	} {
		c, err := translateCodex("PostToolUse", []byte(wiring.Encode(map[string]string{
			"transcript_path": transcript, "tool_name": "Bash", "tool_use_id": id,
		}, "", "")))
		must(t, err)
		if c.Tool.Action != want.Action || c.Tool.Failed != want.Failed || !slices.Equal(c.Tool.Paths, want.Paths) {
			t.Errorf("%s: got %+v", id, c.Tool)
		}
	}
}
