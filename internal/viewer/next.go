package viewer

import (
	"net/http"
	"slices"
	"strings"
	"unicode"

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
	env := b.env
	injection, err := recall.At(r.Context(), env, recall.Request{Event: event.Event{Kind: event.SessionStart}})
	told, settings := injection.Text, env.Config.Recall
	var lines []toldLine
	for text := range strings.Lines(told) {
		lines = append(lines, splitAtID(text, injection.IDs))
	}
	return page{Title: "Next session", template: "next", Content: struct {
		Told           []toldLine
		Tokens, Budget int
		Manual         bool
	}{lines, textutil.Tokens(told), settings.MaxMemoryTokens, settings.Mode == config.RecallManual}}, err
}

func splitAtID(line string, ids []string) toldLine {
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("[]():,", r) }) {
		if slices.Contains(ids, word) {
			before, after, _ := strings.Cut(line, word)
			return toldLine{before, word, after}
		}
	}
	return toldLine{Before: line}
}
