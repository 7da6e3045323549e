package redact

import (
	"iter"
	"math"
	"strings"
)

func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool   { return isAlnum(c) || c == '_' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isSpace(c byte) bool  { return isBlank(c) || c == '\n' || c == '\r' }
func isHex(c byte) bool    { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isBase64(c byte) bool { return isAlnum(c) || c == '+' || c == '/' || c == '-' || c == '_' }

// isKeyByte reports whether c can be part of a key of some vendor's.
func isKeyByte(c byte) bool { return isBase64(c) || c == '.' || c == '=' || c == '~' }

func oneOf(set string) func(byte) bool {
	return func(c byte) bool { return strings.IndexByte(set, c) >= 0 }
}

// lowerASCII lowers letters without moving any byte, as strings.ToLower may.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// skip returns the end of the run of bytes in class that starts at i.
func skip(s string, i int, class func(byte) bool) int {
	for i < len(s) && class(s[i]) {
		i++
	}
	return i
}

// skipBack returns the start of the run of bytes in class that ends at i.
func skipBack(s string, i int, class func(byte) bool) int {
	for i > 0 && class(s[i-1]) {
		i--
	}
	return i
}

func all(s string, class func(byte) bool) bool { return skip(s, 0, class) == len(s) }

func some(s string, class func(byte) bool) bool {
	return !all(s, func(c byte) bool { return !class(c) })
}

// only returns the bytes of s that are in class.
func only(s string, class func(byte) bool) string {
	kept := make([]byte, 0, len(s))
	for i := range len(s) {
		if class(s[i]) {
			kept = append(kept, s[i])
		}
	}
	return string(kept)
}

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

// isWholeWord reports whether no word goes on at either end of s[start:end].
func isWholeWord(s string, start, end int) bool {
	return !isWord(byteAt(s, start-1)) && !isWord(byteAt(s, end))
}

// lineBefore returns the end of the line up to s[at], at most reach bytes of it.
func lineBefore(s string, at, reach int) string {
	before := s[max(0, at-reach):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

// runs yields the start and end of each run of bytes in class.
func runs(s string, class func(byte) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for start := 0; start < len(s); start++ {
			end := skip(s, start, class)
			if end > start && !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// occurrences yields each place where word starts in s.
func occurrences(s, word string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; ; {
			i := strings.Index(s[from:], word)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(word)
		}
	}
}

func containsAny(s string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(s, word) {
			return true
		}
	}
	return false
}

// listed reports whether word is in list, which has a space around each word.
func listed(list, word string) bool {
	return word != "" && !strings.Contains(word, " ") && strings.Contains(list, " "+word+" ")
}

// entropy is Shannon's, in bits a byte.
func entropy(s string) float64 {
	var counts [256]int
	for i := range len(s) {
		counts[s[i]]++
	}
	bits := 0.0
	for _, n := range counts {
		if n > 0 {
			p := float64(n) / float64(len(s))
			bits -= p * math.Log2(p)
		}
	}
	return bits
}

// looksRandom tells generated text from names and paths, which are made of
// words: it changes between cases and digits far more often than they do.
func looksRandom(s string) bool {
	changes, pairs := 0, 0
	for i := 1; i < len(s); i++ {
		a, b := s[i-1], s[i]
		if !isAlnum(a) || !isAlnum(b) {
			continue
		}
		pairs++
		if isDigit(a) != isDigit(b) || isLower(a) && isUpper(b) {
			changes++
		}
	}
	if !some(s, isDigit) {
		return changes >= 5 && changes*4 >= pairs
	}
	return changes >= 4 && changes*5 >= pairs
}

// isIdentity reports whether s is a commit hash or a UUID.
func isIdentity(s string) bool {
	digits := strings.ReplaceAll(s, "-", "")
	return all(digits, isHex) && (len(s) == 40 || len(s) == 36 && len(digits) == 32)
}
