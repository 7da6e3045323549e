package mcp_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"memvault/internal/mcp"
)

func TestWhyFindsWhatMemStoreAnchored(t *testing.T) {
	options := teamVault(t)
	handler := mcp.NewHandler(options, mcp.Access{Token: teamToken, Write: true})
	for _, step := range []struct{ code, call, want string }{
		{"start()\nretry(3)\nstop()\n", `{"name":"mem_store","arguments":{"title":"Retry three times","files":["job.go:2"]}}`, "retry-three-times"},
		{"start()\nretry(5)\nstop()\n", `{"name":"why","arguments":{"path":"job.go","line":2}}`, "Retry three times [code changed since; unmerged]"},
		{"start()\n", `{"name":"why","arguments":{"path":"job.go:2"}}`, "job.go has no line 2"},
	} {
		if err := os.WriteFile(filepath.Join(options.Dir, "job.go"), []byte(step.code), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, body := post(t, handler, "Bearer "+teamToken, "tools/call", step.call); !strings.Contains(body, step.want) {
			t.Errorf("%s: got %s", step.call, body)
		}
	}
}
