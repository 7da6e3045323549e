package gitstate

import (
	"slices"
	"strings"

	"memvault/internal/redact"
	"memvault/internal/textutil"
)

// Rewrites reports whether a body changes or drops any of the merged one's words.
// Wrapping them anew, adding paragraphs and adding to the end of one do not.
func Rewrites(body, merged string) bool {
	rest := paragraphs(body)
	for _, paragraph := range paragraphs(merged) {
		at := slices.IndexFunc(rest, func(own string) bool { return strings.HasPrefix(own, paragraph) })
		if at < 0 {
			return true
		}
		rest = rest[at+1:]
	}
	return false
}

// Excerpt returns as much of a merged body as a line about its note needs.
func Excerpt(body string) string {
	const longest = 1 << 10
	return new(redact.Session).Excerpt(body, longest)
}

var blankLine = textutil.LazyRegexp(`\n\s*\n`)

func paragraphs(body string) []string {
	var all []string
	for _, paragraph := range blankLine().Split(body, -1) {
		if words := strings.Fields(paragraph); len(words) > 0 {
			all = append(all, strings.Join(words, " "))
		}
	}
	return all
}
