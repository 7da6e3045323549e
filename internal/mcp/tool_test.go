package mcp_test

import (
	"strings"
	"testing"

	"memvault/internal/mcp"
)

func TestTextUnderAnUnknownNameIsNotDropped(t *testing.T) {
	handler := mcp.NewHandler(teamVault(t), mcp.Access{Token: teamToken, Write: true})
	for _, step := range []struct{ call, want string }{
		{`{"name":"mem_store","arguments":{"title":"Quokka","content":"The whole finding"}}`, "call it again with title, body"},
		{`{"name":"mem_summarize","arguments":{"request":"Quokka","nextSteps":["Test"]}}`, "next_steps"},
		{`{"name":"search","arguments":{"q":"quokka"}}`, "call it again with query"},
		{`{"name":"search","arguments":{"query":"quokka","format":"index"}}`, "No note matches"},
		{`{"name":"mem_store","arguments":{"title":"Quokka","Body":"Text","description":"More","wait":true}}`, "Saved"},
	} {
		if _, body := post(t, handler, "Bearer "+teamToken, "tools/call", step.call); !strings.Contains(body, step.want) {
			t.Errorf("%s: got %s", step.call, body)
		}
	}
}
