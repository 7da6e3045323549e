package index

import (
	"cmp"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Fingerprint changes when the note is edited or moved.
func (d Doc) Fingerprint() uint64 {
	digest := d.Digest()
	return le.Uint64(digest[:]) ^ uint64(crc32.ChecksumIEEE(d.segment.Name(d.number)))
}

// Fingerprint changes whenever a note that passes the filter is added, edited,
// moved or deleted, and not when the index is merely merged or rebuilt.
func (s Set) Fingerprint(f Filter) uint64 {
	var sum uint64
	for d := range s.All(f) {
		sum += d.Fingerprint()
	}
	return sum
}

// Complete returns a query that is still being typed with the likeliest
// endings of its last word added, unless some note has that word as it is.
func (s Set) Complete(query string) string {
	const endings, shortest, longestSuffix = 3, 2, 4
	typed := strings.ToLower(fold(query))
	typed = typed[len(strings.TrimRightFunc(typed, isWordRune)):]
	if len(typed) < shortest || isStopWord(typed) {
		return query
	}
	for range s.Search(typed, Filter{}) {
		return query
	}
	counts := s.Values(fieldText, typed)
	// Terms are stems, so "reservat" has gone past the term "reserv".
	lexicon := s.lexicon()
	for end := len(typed) - 1; len(counts) == 0 && end >= len(typed)-longestSuffix && end > longestSuffix; end-- {
		if lexicon.notesWith(typed[:end]) > 0 {
			counts[typed[:end]] = 1
		}
	}
	terms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], len(a)-len(b), strings.Compare(a, b))
	})
	return strings.Join(append([]string{query}, terms[:min(len(terms), endings)]...), " ")
}

// Ranges returns where the words of the query are in text, as pairs of byte
// offsets in order of their starts.
func (m *Matcher) Ranges(text string) [][2]int {
	var ranges [][2]int
	start := 0
	for field := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		start += strings.Index(text[start:], field)
		m.each(field, func(word, _ string) {
			for from := 0; word != "" && strings.Contains(field[from:], word); {
				from += strings.Index(field[from:], word) + len(word)
				ranges = append(ranges, [2]int{start + from - len(word), start + from})
			}
		})
		start += len(field)
	}
	slices.SortFunc(ranges, func(a, b [2]int) int { return a[0] - b[0] })
	return slices.Compact(ranges)
}
