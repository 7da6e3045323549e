package index

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/markdown"
	"memvault/internal/textutil"
)

// SnippetBytes is the length of the longest snippet.
const SnippetBytes = 160

// A Matcher finds the words of a query in the text of notes.
type Matcher struct {
	analyzer *analyzer
	weights  map[string]float64
	starts   []string // of the terms, to pass over most words unstemmed
}

// NewMatcher returns a Matcher for a query.
func NewMatcher(query string) *Matcher {
	m := &Matcher{analyzer: newAnalyzer(), weights: map[string]float64{}}
	for _, t := range m.analyzer.queryTerms(query, everydayInTalk) {
		m.weights[t.value] = t.weight
		m.starts = append(m.starts, t.value[:min(len(t.value), max(2, len(t.value)-2))])
	}
	return m
}

// Words returns the words of text that match, as text spells them.
func (m *Matcher) Words(text string) []string {
	var words []string
	seen := map[string]bool{}
	m.each(text, func(word, term string) {
		if !seen[term] {
			seen[term] = true
			words = append(words, word)
		}
	})
	return textutil.Unique(words)
}

// Snippet returns about a line of text from where most of the query is,
// without its markup, or "".
func (m *Matcher) Snippet(text string) string {
	const length, lead, maxRead = SnippetBytes, 50, 64 << 10
	var best, anchor string
	most := 0.0
	for line := range strings.Lines(text[:min(len(text), maxRead)]) {
		var seen []string
		weight, heaviest, at := 0.0, 0.0, ""
		m.each(line, func(word, term string) {
			if slices.Contains(seen, term) {
				return
			}
			seen = append(seen, term)
			weight += m.weights[term]
			if m.weights[term] > heaviest {
				heaviest, at = m.weights[term], word
			}
		})
		if weight > most {
			best, anchor, most = line, at, weight
		}
	}
	if strings.ContainsAny(best, "`[") || strings.Contains(best, "**") {
		best = markdown.Plain([]byte(strings.TrimSpace(best)), "")
	}
	best = textutil.OneLine(best)
	if start := min(strings.Index(best, anchor)-lead, len(best)-length); start > 0 {
		if space := strings.IndexByte(best[start:start+lead], ' '); space >= 0 {
			start += space + 1
		}
		for !utf8.RuneStart(best[start]) {
			start++
		}
		best = "…" + best[start:]
	}
	return textutil.Clip(best, length)
}

// each calls found with each word of text that has a term of the query.
func (m *Matcher) each(text string, found func(word, term string)) {
	mayMatch := func(s string) bool {
		s = strings.ToLower(fold(s))
		return slices.ContainsFunc(m.starts, func(start string) bool { return strings.Contains(s, start) })
	}
	if !mayMatch(text) {
		return
	}
	for word := range strings.FieldsSeq(text) {
		if !mayMatch(word) {
			continue
		}
		m.analyzer.split(word, func(term string, _ termKind) {
			if m.weights[term] == 0 {
				return
			}
			if strings.ContainsFunc(term, isUnspaced) {
				found(term, term)
			} else {
				found(strings.TrimFunc(word, unicode.IsPunct), term)
			}
		})
	}
}
