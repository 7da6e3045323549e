package textutil

import (
	"slices"
	"strings"
)

var sentenceEnd = LazyRegexp(`[.!?]\s+|[。！？]`)

// Sentences splits a line of prose. It returns at least one.
func Sentences(line string) []string {
	var all []string
	start := 0
	for _, at := range sentenceEnd().FindAllStringIndex(line, -1) {
		sentence := strings.TrimSpace(line[start:at[1]])
		abbreviated := slices.ContainsFunc([]string{"e.g.", "i.e.", " vs.", " etc."}, func(s string) bool {
			return strings.HasSuffix(sentence, s)
		})
		if !abbreviated && at[1] < len(line) {
			all = append(all, sentence)
			start = at[1]
		}
	}
	return append(all, strings.TrimSpace(line[start:]))
}
