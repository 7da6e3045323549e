// Package textutil holds the small text operations that every layer needs.
package textutil

import (
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into valid UTF-8 with no BOM and LF line ends.
func Decode(data []byte) string {
	// These decoders replace what they cannot read, so they do not fail.
	text, _, _ := transform.Bytes(xunicode.BOMOverride(xunicode.UTF8.NewDecoder()), data)
	return UnixLines(strings.ToValidUTF8(string(text), "\uFFFD"))
}

// UnixLines ends every line of s with LF alone.
func UnixLines(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// OneLine replaces each run of white space and control characters with a space.
func OneLine(s string) string {
	if isPlainLine(s) {
		return s
	}
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r)
	}), " ")
}

// isPlainLine spares most text, which is ASCII and tidy, from being rebuilt.
func isPlainLine(s string) bool {
	for i := range len(s) {
		atEdge := i == 0 || i == len(s)-1
		spareSpace := s[i] == ' ' && (atEdge || s[i-1] == ' ')
		if s[i] < ' ' || s[i] > '~' || spareSpace {
			return false
		}
	}
	return true
}

// Clip shortens s to at most limit bytes, ending it with an ellipsis.
func Clip(s string, limit int) string {
	const ellipsis = "…"
	if len(s) <= limit {
		return s
	}
	end := max(limit-len(ellipsis), 0)
	for end > 0 && !utf8.RuneStart(s[end]) {
		end--
	}
	return strings.TrimRight(s[:end], " \n") + ellipsis
}

// Tokens estimates what s costs a model: four ASCII bytes make a token, and
// any other character is one.
func Tokens(s string) int {
	quarters := 0
	for _, r := range s {
		if r < utf8.RuneSelf {
			quarters++
		} else {
			quarters += 4
		}
	}
	return (quarters + 3) / 4
}

// IsCJK reports whether r is in a script whose words are not split by spaces.
func IsCJK(r rune) bool {
	return r >= 0x1100 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul))
}

// Unique returns the non-empty items without repeats, in their first order.
func Unique(items []string) []string {
	var unique []string
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if item != "" && !seen[item] {
			seen[item] = true
			unique = append(unique, item)
		}
	}
	return unique
}

// ClipTokens shortens s to about limit tokens, ending it with an ellipsis.
func ClipTokens(s string, limit int) string {
	if Tokens(s) <= limit {
		return s
	}
	fits := sort.Search(min(len(s), 4*limit), func(size int) bool { return Tokens(Clip(s, size+1)) > limit })
	return Clip(s, fits)
}

// Head returns the whole words in the first size bytes of s.
func Head(s string, size int) string {
	if len(s) <= size {
		return s
	}
	return strings.TrimRightFunc(s[:size], isInWord)
}

// Tail returns the whole lines in the last size bytes of s or, if those are less
// than half of that, the whole words.
func Tail(s string, size int) string {
	if len(s) <= size {
		return s
	}
	tail := s[len(s)-size:]
	if _, lines, _ := strings.Cut(tail, "\n"); len(lines) > size/2 {
		return lines
	}
	return strings.TrimLeftFunc(tail, isInWord)
}

func isInWord(r rune) bool {
	return !unicode.IsSpace(r) && !IsCJK(r)
}

// Plural returns "1 note" or "2 notes".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// Bullets returns items as a Markdown list.
func Bullets(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + strings.ReplaceAll(item, "\n", "\n  ")
	}
	return strings.Join(lines, "\n")
}

// LazyRegexp compiles pattern when it is first used, so that a package's
// variables cost a hook nothing at start-up.
func LazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
