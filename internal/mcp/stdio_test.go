package mcp

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAHugeRequestGetsAnErrorAndTheNextAnAnswer(t *testing.T) {
	params := `"params":{"id":9,"body":"` + strings.Repeat("x", 17<<20) + `"}`
	const next = `{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n"
	for request, id := range map[string]string{
		`{"jsonrpc":"2.0","id":7,"method":"tools/call",` + params + "}\n":          `7`,
		`{"method":"tools/call",` + params + `,"jsonrpc":"2.0","id":"a"}` + "\r\n": `"a"`,
		`{"method":"x",` + params + "}\n":                                          `null`,
	} {
		answers, err := os.Create(filepath.Join(t.TempDir(), "answers"))
		if err != nil {
			t.Fatal(err)
		}
		var passed bytes.Buffer
		err = (&stdio{File: answers}).relay(strings.NewReader(request+next), &passed)
		_ = answers.Close()
		said, _ := os.ReadFile(answers.Name())
		if err != nil || passed.String() != next || !strings.Contains(string(said), `"id":`+id+`,"error"`) {
			t.Errorf("id %s: passed %.100q, said %s, and got %v", id, passed.String(), said, err)
		}
	}
}
