package index

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Shorter words are one edit away from too many others.
const minTypoLength, maxTypoLength = 5, 30

func mayBeTypo(word string) bool {
	length := utf8.RuneCountInString(word)
	return length >= minTypoLength && length <= maxTypoLength && !strings.ContainsFunc(word, unicode.IsDigit)
}

// correction returns the term one edit away from word that most notes have, or "".
func (l lexicon) correction(word string) string {
	best, most := "", 0
	for _, edited := range edits1([]rune(word)) {
		stem := stemOf(edited)
		if len(stem) < minTypoLength-1 || isStopWord(edited) {
			continue
		}
		if count := l.notesWith(stem); count > most && !isEveryday(stem) {
			best, most = stem, count
		}
	}
	return best
}

// edits1 returns the words made by dropping, adding, changing or swapping a letter.
func edits1(word []rune) []string {
	alphabet := "abcdefghijklmnopqrstuvwxyz"
	if unicode.Is(unicode.Cyrillic, word[0]) {
		alphabet = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
	}
	var words []string
	for i := range len(word) + 1 {
		before := string(word[:i])
		rest := string(word[i:])
		after := string(word[min(i+1, len(word)):])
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
