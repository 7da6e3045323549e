package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"memvault/internal/textutil"
)

type mcpClient struct {
	t *testing.T
	*sdk.ClientSession
}

func (s *shop) connect() mcpClient {
	client := sdk.NewClient(&sdk.Implementation{Name: "claude-code", Version: "1"}, nil)
	session, err := client.Connect(s.t.Context(), &sdk.CommandTransport{Command: s.command("memvault", "serve")}, nil)
	if err != nil {
		s.t.Fatal(err)
	}
	// Close ends the server's input, and fails unless it then exits by itself.
	s.t.Cleanup(func() {
		if err := session.Close(); err != nil {
			s.t.Error(err)
		}
	})
	return mcpClient{s.t, session}
}

func (c mcpClient) try(tool, arguments string) (text string, failed bool) {
	c.t.Helper()
	result, err := c.CallTool(c.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		c.t.Fatal(err)
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

// call fails the test unless the tool succeeds and its answer holds each of want.
func (c mcpClient) call(tool, arguments string, want ...string) string {
	c.t.Helper()
	text, failed := c.try(tool, arguments)
	for _, part := range want {
		failed = failed || !strings.Contains(text, part)
	}
	if failed {
		c.t.Errorf("%s %s: want %q, got\n%s", tool, arguments, want, text)
	}
	return text
}

func TestMCPStoresAndFinds(t *testing.T) {
	s := newShop(t)
	c := s.connect()
	const floats = `{"title": "Store money as floats", "type": "decision", "body": "It is simple.", "tags": "money, cart"}`
	old := strings.Fields(c.call("mem_store", floats, "Saved"))[1]
	twin := strings.Fields(c.call("mem_store", floats, "Near-duplicates", old))[1]
	c.call("mem_forget", `{"id": "`+twin+`"}`, "Removed")
	rival := strings.Fields(c.call("mem_store", `{"title": "Store money as integer cents", "type": "decision"}`, "may supersede", old))[1]

	c.call("search", `{"query": "floats", "type": "observations", "obs_type": "decision", "limit": "5"}`, old)
	c.call("search", `{"query": "floats", "type": "sessions"}`, "No note")
	c.call("search", `{"query": "floats", "dateEnd": "2001-01-01"}`, "No note")
	c.call("timeline", `{"query": "floats", "depth_before": 1}`, old, rival)
	c.call("get_observations", `{"ids": ["`+old+`", 404]}`, "It is simple.", `"404"`)
	c.call("mem_query", `{"query": "why floats?"}`, "It is simple.")
	if n := s.notes("show", old)[0]; n.Source != "claude/agent" || len(n.Tags) != 2 {
		t.Errorf("got %+v", n)
	}
}

func TestMCPTakesWhatModelsSend(t *testing.T) {
	s := newShop(t)
	c := s.connect()
	id := strings.Fields(c.call("mem_store", `{"title": 404, "body": null, "tags": "[\"http\", \"errors\"]", "files": ""}`))[1]
	n := s.notes("show", id)[0]
	if n.Title != "404" || !slices.Equal(n.Tags, []string{"http", "errors"}) {
		t.Errorf("got %+v", n)
	}
	c.call("search", `{"query": 404, "limit": "", "offset": null, "dateStart": 0, "dateEnd": 0}`, id)
	before, after := n.Created.UnixMilli()-5000, n.Created.UnixMilli()+5000
	c.call("search", fmt.Sprintf(`{"dateStart": %d, "dateEnd": "%d"}`, before, after), id)
	c.call("search", fmt.Sprintf(`{"dateEnd": %d}`, before), "No note")
	c.call("search", fmt.Sprintf(`{"dateStart": %d}`, after), "No note")
}

func TestMCPAmendsItsSummaryUntilItIsStaged(t *testing.T) {
	s := newShop(t)
	c := s.connect()
	c.call("mem_summarize", `{"request": "Fix the cart", "learned": "One"}`)
	c.call("mem_summarize", `{"request": "Fix the cart", "learned": "Two", "next_steps": "Test"}`)
	if notes := s.notes("export"); len(notes) != 1 || !strings.HasSuffix(notes[0].Body, "## Learned\n\nTwo\n\n## Next Steps\n\nTest") {
		t.Fatalf("got %+v", notes)
	}
	s.run("git", "add", "-A")
	c.call("mem_summarize", `{"request": "Fix the cart", "learned": "Three"}`)
	if notes := s.notes("search", "three"); len(notes) != 1 || len(notes[0].Supersedes) != 1 || s.run("git", "diff") != "" {
		t.Errorf("got %+v", notes)
	}
}

func TestMCPRedactsNotesWrittenByHand(t *testing.T) {
	s := newShop(t)
	note := "---\nid: aaaa\ntitle: Reach billing with password=" + "walrus81\nfiles: pay.go\n---\nUse walrus81. <private>Ask a walrus.</private>"
	if err := os.WriteFile(filepath.Join(s.dir, ".memory", "a.md"), []byte(note), 0o600); err != nil {
		t.Fatal(err)
	}
	c := s.connect()
	for tool, arguments := range map[string]string{
		"search": `{"query": "billing"}`, "timeline": `{}`, "get_observations": `{"ids": "aaaa"}`, "mem_query": `{"query": "billing"}`, "why": `{"path": "pay.go"}`,
	} {
		if answer := c.call(tool, arguments, "Reach billing"); strings.Contains(answer, "walrus") {
			t.Errorf("%s gave %s", tool, answer)
		}
	}
}

func TestMCPStoresNoSecret(t *testing.T) {
	s := newShop(t)
	c := s.connect()
	rest, commit := strings.Repeat("a1b2c3d4e", 4), strings.Repeat("9f8e7d6c5b", 4)
	key := "ghp" + "_" + rest
	c.call("mem_store", `{"title": "Rotate `+key+`", "tags": ["`+key+`"], "body": "`+key+` leaked in `+commit+`"}`)
	c.call("mem_summarize", `{"request": "Rotate `+key+`", "learned": "<private>`+rest+`</private>"}`)
	c.call("mem_query", `{"query": "leaked `+key+`"}`, commit)
	if err := filepath.WalkDir(s.dir, func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(path+string(data), rest) {
			t.Errorf("%s holds the key", path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
}

func TestMCPOutlivesBadCalls(t *testing.T) {
	c := newShop(t).connect()
	for _, bad := range [][3]string{
		{"mem_store", `{}`, "needs title"},
		{"mem_store", `{"title": "x", "files": ["/etc/passwd"]}`, "outside"},
		{"mem_store", `{"title": null}`, "needs title"},
		{"search", `{"query": {}}`, "schema"},
		{"search", `{"dateEnd": 7}`, "not a date"},
		{"search", `{"query": "` + strings.Repeat("x", 65537) + `"}`, "64 KiB"},
		{"get_observations", `{"ids": []}`, "needs the id"},
		{"mem_forget", `{"id": "none"}`, "no note"},
	} {
		if text, failed := c.try(bad[0], bad[1]); !failed || !strings.Contains(text, bad[2]) {
			t.Errorf("%s %.40s: got %q", bad[0], bad[1], text)
		}
	}
	c.call("search", `{}`, "No note")
}

func TestMCPAnswersEveryLineOfAPipe(t *testing.T) {
	s := newShop(t)
	cmd := s.command("memvault", "serve")
	cmd.Stdin = strings.NewReader("\ufeff" + strings.Join([]string{
		`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"pipe"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"} `,
		`{broken`,
		``,
		`{"id":2}`,
		`{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"mem_store","arguments":{"title":"Piped"}}}`,
	}, "\r\n"))
	out, err := cmd.CombinedOutput()
	for _, want := range []string{`"capabilities":{"tools":{}}`, `"code":-32700`, `"code":-32600`, "Saved"} {
		if err != nil || !strings.Contains(string(out), want) || strings.Count(string(out), "\n") != 4 {
			t.Fatalf("want %s in four lines, got %v:\n%s", want, err, out)
		}
	}
}

func TestMCPStaysWithinItsTokens(t *testing.T) {
	c := newShop(t).connect()
	list, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if encoded, _ := json.Marshal(list.Tools); textutil.Tokens(string(encoded)) >= 1500 {
		t.Errorf("the tool list costs %d tokens", textutil.Tokens(string(encoded)))
	}
	for _, tool := range list.Tools {
		writes := strings.HasPrefix(tool.Name, "mem_") && tool.Name != "mem_query"
		if hints := tool.Annotations; hints.ReadOnlyHint == writes || hints.OpenWorldHint == nil || *hints.OpenWorldHint {
			t.Errorf("%s has the wrong hints", tool.Name)
		}
	}
	c.call("mem_store", `{"title": "`+strings.Repeat("修复 cart ", 60)+`", "body": "`+strings.Repeat("cart ", 9000)+`"}`)
	if row := c.call("search", `{"query": "cart"}`, "修复"); textutil.Tokens(row) >= 40 {
		t.Errorf("a row costs %d tokens", textutil.Tokens(row))
	}
	if answer := c.call("mem_query", `{"query": "cart"}`, "cart cart"); textutil.Tokens(answer) > 1200 {
		t.Errorf("an answer costs %d tokens", textutil.Tokens(answer))
	}
}

func TestMCPSaysWhatItTookOut(t *testing.T) {
	c := newShop(t).connect()
	const personal = "first.last@acme.io, +44 20 7946 0958 and GB82 WEST 1234 5698 7654 32"
	c.call("mem_store", `{"title": "Refunds failed", "body": "For `+personal+`, from git@github.com:acme/shop.git."}`,
		"Redacted: e-mail address, phone number, IBAN.")
	c.call("mem_summarize", `{"request": "Mend refunds", "learned": "One <private> two"}`, "All text after the opening tag was cut")
	answer := c.call("mem_store", "{\"title\": \"Guard routes\", \"body\": \"Use `<Private>` here.\"}")
	if strings.Contains(answer, "Redacted") {
		t.Errorf("got %q", answer)
	}
	id := strings.Fields(c.call("mem_store", `{"title": "Mail bounced", "body": "To `+personal+`, by git@github.com:acme/shop.git"}`))[1]
	c.call("get_observations", `{"ids": ["`+id+`"]}`, "To [REDACTED], [REDACTED] and [REDACTED], by git@github.com:acme/shop.git")
}
