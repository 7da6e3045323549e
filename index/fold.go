package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold makes full-width and accented letters plain, as people type them into a
// search. Case stays, since it marks the parts of an identifier.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	var plain strings.Builder
	var previous rune
	for _, r := range norm.NFKD.String(text) {
		// й is a letter of its own, and Russian endings are told by it.
		shortI := r == '\u0306' && unicode.ToLower(previous) == 'и'
		if base := baseLetters(r); base != "" {
			plain.WriteString(base)
		} else if shortI || !isOptionalMark(r) {
			plain.WriteRune(r)
		}
		previous = r
	}
	return norm.NFC.String(plain.String())
}

// isOptionalMark reports whether r is an accent, or a Hebrew or Arabic vowel
// point. The marks of Indic scripts, Thai and kana are part of a word's spelling.
func isOptionalMark(r rune) bool {
	const firstAccent, lastArabic, tatweel = '\u0300', '\u06FF', '\u0640'
	inRange := r >= firstAccent && r <= lastArabic
	return r == tatweel || inRange && unicode.Is(unicode.Mn, r)
}

// baseLetters returns the plain spelling of a letter that Unicode does not
// decompose, or "" for any other.
func baseLetters(r rune) string {
	var base string
	switch unicode.ToLower(r) {
	case 'đ', 'ð':
		base = "d"
	case 'ħ':
		base = "h"
	case 'ı':
		base = "i"
	case 'ł':
		base = "l"
	case 'ø':
		base = "o"
	case 'ŧ':
		base = "t"
	case 'æ':
		base = "ae"
	case 'œ':
		base = "oe"
	case 'ß':
		base = "ss"
	case 'þ':
		base = "th"
	case 'ς':
		base = "σ"
	}
	if base != "" && unicode.IsUpper(r) {
		return strings.ToUpper(base[:1]) + base[1:]
	}
	return base
}
