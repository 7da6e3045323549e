package index

import (
	"slices"
	"unicode"

	segment "github.com/blugelabs/bluge_segment_api"

	"memvault/internal/textutil"
)

const (
	// Shorter words are one slip away from too many others.
	shortestTypo, longestTypo = 5, 30
	mostTypos                 = 3
	correctionWeight          = 0.7
)

// corrections returns, for words of text that no note has, the term one slip
// away that most notes have.
func (s Set) corrections(text string) []queryTerm {
	var (
		terms        []queryTerm
		tried        int
		dictionaries []segment.Dictionary
	)
	parts := s.parts()
	for _, p := range parts {
		dictionaries = append(dictionaries, p.dictionary(fieldText))
	}
	notesWith := func(term string) (count uint64) {
		for i, dictionary := range dictionaries {
			if known, _ := dictionary.Contains([]byte(term)); known {
				count += parts[i].postings(fieldText, term).Count()
			}
		}
		return count
	}
	for _, word := range textutil.Unique(plainWords(text)) {
		letters := []rune(word)
		if len(letters) < shortestTypo || len(letters) > longestTypo || slices.ContainsFunc(letters, unicode.IsDigit) ||
			isStopWord(word) || isEveryday(stemOf(word)) || notesWith(stemOf(word)) > 0 {
			continue
		}
		best, most := "", uint64(0)
		for _, slip := range slips(letters) {
			stem := stemOf(slip)
			if count := notesWith(stem); count > most && len(stem) >= shortestTypo-1 && !isStopWord(slip) && !isEveryday(stem) {
				best, most = stem, count
			}
		}
		if most > 0 {
			terms = append(terms, queryTerm{value: best, weight: correctionWeight, bonus: true})
		}
		if tried++; tried == mostTypos {
			break
		}
	}
	return terms
}

// slips returns the words made by dropping, adding, changing or swapping a letter.
func slips(word []rune) []string {
	alphabet := "abcdefghijklmnopqrstuvwxyz"
	if unicode.Is(unicode.Cyrillic, word[0]) {
		alphabet = "абвгдежзиклмнопрстуфхцчшщъыьэюя"
	}
	var words []string
	for i := range len(word) + 1 {
		before, rest, after := string(word[:i]), string(word[i:]), string(word[min(i+1, len(word)):])
		for _, letter := range alphabet {
			words = append(words, before+string(letter)+rest, before+string(letter)+after)
		}
		words = append(words, before+after)
		if i+1 < len(word) {
			words = append(words, before+string(word[i+1])+string(word[i])+string(word[i+2:]))
		}
	}
	return words
}
