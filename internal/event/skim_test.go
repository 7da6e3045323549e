package event

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzSkim(f *testing.F) {
	f.Add(`a "quoted" line\`+"\n", 400)
	f.Add(`\\界`, 900)
	f.Fuzz(func(t *testing.T, piece string, times int) {
		type record struct {
			ID     string `json:"tool_use_id"`
			Output string
			Failed bool
		}
		whole := record{"call", strings.Repeat(strings.ToValidUTF8(piece, ""), max(0, times%2000)), true}
		line, _ := json.Marshal(whole)
		var got record
		if err := json.Unmarshal(skim(line), &got); err != nil || got.ID != whole.ID || !got.Failed || !strings.HasPrefix(whole.Output, got.Output) {
			t.Errorf("got %+v and %v", got, err)
		}
		if len(got.Output) > 2*skimmedText && got.Output[0] != '{' {
			t.Errorf("%d bytes are left", len(got.Output))
		}
	})
}
