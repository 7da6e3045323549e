package index

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/textutil"
)

// maxTermBytes keeps hashes of any usual kind, and drops encoded data.
const maxTermBytes = 80

// A termKind says how a term came out of the text.
type termKind uint8

const (
	wordTerm     termKind = iota // a word, a part of an identifier, or two CJK characters
	stopTerm                     // a word too common to tell notes apart
	compoundTerm                 // parts joined, as in retry_count, v1.2 or --force
	letterTerm                   // one character of a longer CJK run
)

func (k termKind) isWord() bool {
	return k == wordTerm || k == stopTerm
}

// An analyzer splits text into terms. Notes and queries go through the same one.
type analyzer struct {
	parts []string
}

func newAnalyzer() *analyzer {
	return &analyzer{}
}

// split calls emit for each term of text.
func (a *analyzer) split(text string, emit func(term string, kind termKind)) {
	text = fold(text)
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch {
		case isUnspaced(r):
			at += splitUnspaced(text[at:], emit)
		case isWordRune(r):
			at += a.splitCompound(text[at:], strings.HasSuffix(text[:at], "--"), emit)
		default:
			at += size
		}
	}
}

// isUnspaced reports whether r is in a script that puts no space between words.
func isUnspaced(r rune) bool {
	return r >= 0xE00 && (textutil.IsCJK(r) || unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func isWordRune(r rune) bool {
	if r < utf8.RuneSelf {
		isLetter := r|0x20 >= 'a' && r|0x20 <= 'z'
		return isLetter || isDigit(byte(r))
	}
	return !isUnspaced(r) && unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mc, unicode.Mn) &&
		!unicode.Is(unicode.Variation_Selector, r)
}

// splitUnspaced emits each character of the run that starts text, and each pair of
// neighbours, and returns the run's length.
func splitUnspaced(text string, emit func(string, termKind)) int {
	if end := strings.IndexFunc(text, func(r rune) bool { return !isUnspaced(r) }); end >= 0 {
		text = text[:end]
	}
	previous := -1
	for at, r := range text {
		end := at + utf8.RuneLen(r)
		if end-at == len(text) {
			emit(text, wordTerm)
			break
		}
		emit(text[at:end], letterTerm)
		if previous >= 0 {
			emit(text[previous:end], wordTerm)
		}
		previous = at
	}
	return len(text)
}

// splitCompound emits the terms of the word, identifier or path that starts
// text, and returns its length. Neighbouring parts are also joined, so that
// retry_count and retryCount meet, and the end of a path finds the whole.
func (a *analyzer) splitCompound(text string, isFlag bool, emit func(string, termKind)) int {
	length := a.readParts(text)
	for i, part := range a.parts {
		kind := wordTerm
		if isStopWord(part) {
			kind = stopTerm
		}
		emitStem(part, kind, emit)
		if i > 0 {
			emitStem(joinParts(a.parts[i-1:i+1]), compoundTerm, emit)
		}
	}
	if len(a.parts) > 2 && length <= maxTermBytes {
		emitStem(joinParts(a.parts), compoundTerm, emit)
	}
	if isFlag {
		emitStem("--"+joinParts(a.parts), compoundTerm, emit)
	}
	if rest := text[length:]; length <= 2 && (strings.HasPrefix(rest, "++") || strings.HasPrefix(rest, "#")) {
		emit(a.parts[0]+rest[:1], compoundTerm) // C++ and C#
	}
	return length
}

// readParts fills a.parts, in lower case, and returns how far it read.
func (a *analyzer) readParts(text string) int {
	a.parts = a.parts[:0]
	start, at := 0, 0
	var previous rune
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		next, _ := utf8.DecodeRuneInString(text[at+size:])
		if !isWordRune(r) {
			if !strings.ContainsRune("_-./", r) || !isWordRune(next) {
				break
			}
			a.parts = append(a.parts, strings.ToLower(text[start:at]))
			start = at + size
		} else if at > start && startsPart(previous, r, text[at+size:]) {
			a.parts = append(a.parts, strings.ToLower(text[start:at]))
			start = at
		}
		previous = r
		at += size
	}
	a.parts = append(a.parts, strings.ToLower(text[start:at]))
	return at
}

// startsPart finds the humps of parseHTTPHeader, but none in URLs.
func startsPart(previous, r rune, rest string) bool {
	if !unicode.IsUpper(r) {
		return false
	}
	if !unicode.IsUpper(previous) {
		return true
	}
	next, size := utf8.DecodeRuneInString(rest)
	afterNext, _ := utf8.DecodeRuneInString(rest[size:])
	return unicode.IsLower(next) && (next != 's' || unicode.IsLower(afterNext))
}

func joinParts(parts []string) string {
	var joined strings.Builder
	for i, part := range parts {
		// Without the dot, 1.23 and 12.3 would be one term.
		if i > 0 && isDigit(part[0]) && isDigit(parts[i-1][len(parts[i-1])-1]) {
			joined.WriteByte('.')
		}
		joined.WriteString(part)
	}
	return joined.String()
}

func isDigit(b byte) bool {
	return b >= '0' && b <= '9'
}

func emitStem(word string, kind termKind, emit func(string, termKind)) {
	if len(word) <= maxTermBytes {
		emit(stemOf(word), kind)
	}
}

func isStopWord(word string) bool {
	switch word {
	case "a", "about", "all", "also", "am", "an", "and", "any", "are", "as", "at",
		"be", "because", "been", "being", "both", "but", "by", "can", "could",
		"d", "did", "didn", "do", "does", "doesn", "doing", "don", "each", "for", "from",
		"had", "has", "have", "having", "he", "her", "here", "him", "his", "how",
		"i", "if", "in", "into", "is", "isn", "it", "its", "just", "ll", "m", "me", "my",
		"of", "on", "or", "our", "please", "re", "s", "she", "should", "so", "some", "such",
		"t", "than", "that", "the", "their", "them", "then", "there", "these", "they", "this", "those", "to", "too",
		"us", "ve", "very", "was", "we", "were", "what", "when", "where", "which", "while", "who", "why",
		"will", "with", "would", "you", "your":
		return true
	}
	return false
}
