package distill

import (
	"slices"
	"strings"
	"unicode"

	"memvault/internal/textutil"
)

// terms are the sorted stems of the words that carry a text's meaning. They
// tell whether two texts speak of the same thing.
type terms []string

func termsOf(texts ...string) terms {
	var found terms
	for _, text := range texts {
		var word []rune
		var previous rune
		for _, r := range text + " " {
			latin := (unicode.IsLetter(r) || unicode.IsDigit(r)) && !textutil.IsCJK(r)
			if !latin || unicode.IsUpper(r) && unicode.IsLower(previous) {
				if w := string(word); len(word) > 1 && !strings.Contains(stopWords, " "+w+" ") {
					found = append(found, stem(w))
				}
				word = word[:0]
			}
			if latin {
				word = append(word, unicode.ToLower(r))
			} else if isContentCJK(previous) && isContentCJK(r) {
				found = append(found, string([]rune{previous, r}))
			}
			previous = r
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

func stem(word string) string {
	for _, ending := range [...]string{"ations", "ation", "ing", "ies", "ied", "ed", "es", "s", "e", "y"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= 3 {
			return base
		}
	}
	return word
}

func hasCJK(text string) bool {
	return strings.ContainsFunc(text, textutil.IsCJK)
}

func isContentCJK(r rune) bool {
	return textutil.IsCJK(r) && !unicode.Is(unicode.Hiragana, r) && !strings.ContainsRune(stopCharacters, r)
}

// shared counts the terms that t and other have in common.
func (t terms) shared(other terms) int {
	count := 0
	for _, term := range t {
		if _, ok := slices.BinarySearch(other, term); ok {
			count++
		}
	}
	return count
}

// within reports whether other has at least percent of the terms.
func (t terms) within(other terms, percent int) bool {
	return len(t) > 0 && 100*t.shared(other) >= percent*len(t)
}
