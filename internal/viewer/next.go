package viewer

import (
	"net/http"
	"strings"

	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/recall"
	"memvault/internal/textutil"
)

// A toldLine is a line of injected text, split at the id of a note if it has one.
type toldLine struct {
	Before string
	ID     string
	After  string
}

func nextPage(b *browser, r *http.Request) (page, error) {
	env := b.view.Env()
	injection, err := recall.At(r.Context(), env, recall.Request{Event: event.Event{Kind: event.SessionStart}})
	told, settings := injection.Text, env.Config.Recall
	var lines []toldLine
	for text := range strings.Lines(told) {
		line := toldLine{Before: text}
		if item, ok := strings.CutPrefix(text, "- "); ok {
			if id, rest, _ := strings.Cut(item, " "); b.Follow("", id) == id {
				line = toldLine{"- ", id, " " + rest}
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
