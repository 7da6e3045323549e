package viewer

import (
	"net/http"
	"strings"

	"memvault/internal/config"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A toldLine is a line of injected text, split at the id of a note if it has one.
type toldLine struct {
	Before string
	Note   *vault.Note
	After  string
}

func nextPage(b *memory.Browser, _ *http.Request) (page, error) {
	told, settings, err := b.NextSession()
	var lines []toldLine
	for text := range strings.Lines(told) {
		line := toldLine{Before: text}
		if item, ok := strings.CutPrefix(text, "- "); ok {
			if id, rest, _ := strings.Cut(item, " "); b.Follow(&vault.Note{}, id) == id {
				line = toldLine{"- ", &vault.Note{ID: id}, " " + rest}
			}
		}
		lines = append(lines, line)
	}
	return page{Title: "Next session", template: "next", Content: struct {
		Told           []toldLine
		Tokens, Budget int
		Manual         bool
	}{lines, textutil.Tokens(told), settings.MaxMemoryTokens, settings.Mode == config.RecallManual}}, err
}
