package distill

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

var (
	fileLink = textutil.LazyRegexp("!?\\[`?([^]`]+)`?\\]\\(([^)]+)\\)")
	// Line numbers are wrong after the next edit.
	lineNumber = textutil.LazyRegexp(`(\.[a-z]{1,5})(?::|#L)\d+(?:[-:–]L?\d+)?([^\w/]|$)|,? (?:\((?:at |on )?lines? ~?[\d, –-]+\)|(?:at|on|around) lines? ~?\d+(?:[-–]\d+)?)`)
)

// cleanInline takes the dressing off a paragraph: emphasis, emoji, links to
// local files and line numbers.
func cleanInline(text string) string {
	if strings.Contains(text, "](") {
		text = fileLink().ReplaceAllStringFunc(text, func(link string) string {
			parts := fileLink().FindStringSubmatch(link)
			if strings.HasPrefix(parts[2], "http") && link[0] != '!' {
				return link
			}
			return "`" + parts[1] + "`"
		})
	}
	if strings.ContainsAny(text, "123456789") {
		text = lineNumber().ReplaceAllString(text, "$1$2")
	}
	folded := cue.Fold(text)
	var clean strings.Builder
	for i, r := range text {
		switch {
		case folded[i] == '_':
			clean.WriteRune(r)
		case r == '’':
			clean.WriteByte('\'')
		case r == '*' && (strings.HasPrefix(text[i:], "**") || strings.HasSuffix(text[:i], "*")):
		case r >= 0x1f000 && r <= 0x1faff, r >= 0x2600 && r <= 0x27bf, r == 0xfe0f:
		default:
			clean.WriteRune(r)
		}
	}
	text = strings.TrimSpace(clean.String())
	if len(text) > 3 && text[1:3] == ". " && unicode.IsDigit(rune(text[0])) {
		return text[3:] // the number of a bold heading
	}
	return text
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(text, " ")
	return strings.ToLower(word)
}

// Capitalize raises the first letter, unless the word looks like a name in code.
func Capitalize(text string) string {
	word, _, _ := strings.Cut(text, " ")
	word = strings.TrimRight(word, ",:;.")
	if word == "" || strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLower(r) && r != '\'' }) {
		return text
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// withStop ends text as a sentence.
func withStop(text string) string {
	text = strings.TrimRight(text, " ,;:.—–-，、；：。")
	switch {
	case text == "" || strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || strings.HasSuffix(text, "!") || strings.HasSuffix(text, "！"):
		return text
	case hasCJK(cue.Fold(text)):
		return text + "。"
	}
	return text + "."
}

// width is the length of text as it looks: a CJK character counts twice.
func width(text string) int {
	total := 0
	for _, r := range text {
		if total++; textutil.IsCJK(r) {
			total++
		}
	}
	return total
}

func plainText(markdown string) string {
	if strings.Contains(markdown, "](") {
		markdown = fileLink().ReplaceAllString(markdown, "$1")
	}
	return strings.ReplaceAll(markdown, "`", "")
}

// fit cuts a sentence at the last clause that leaves it within limit, or else
// at the first, and reports whether it then fits.
func fit(text string, limit int) (string, bool) {
	if width(text) > limit {
		text = cutAt(text, clauseEnds, limit)
	}
	return text, width(text) <= limit
}

// cutAt cuts text before one of ends: the last that leaves it within limit, or
// else the first. It keeps enough to say something, and brackets in pairs.
func cutAt(text string, ends cue.List, limit int) string {
	const least = 24
	folded := cue.Fold(text)
	cut := len(text)
	for from := 0; from < len(text); {
		start, end := ends.Find(folded[from:])
		if start < 0 {
			break
		}
		head := folded[:from+start]
		from += end
		balanced := strings.Count(head, "(") == strings.Count(head, ")") && strings.Count(head, `"`)%2 == 0 &&
			strings.Count(head, "（") == strings.Count(head, "）")
		// A colon before a value, as in "retry: true", ends no clause.
		setting := folded[len(head):from] == ": " && values.Prefix(folded[from:]) > 0
		if !balanced || setting || splitsList(folded[len(head):from], folded[from:]) || width(head) < least || forwardEndings.In(head) {
			continue
		}
		if cut == len(text) || width(head) <= limit {
			cut = len(head)
		}
	}
	return text[:cut]
}

// splitsList reports whether a joint parts the items of a list, as in "size, date
// and owner", rather than two clauses.
func splitsList(joint, rest string) bool {
	switch word := firstWord(rest); joint {
	case " and ":
		return !isVerb(word) && presentOf(word) == "" && imperativeOf(word) == "" && clauseStarts.Prefix(rest) == 0
	case ", ":
		next, _ := cue.List{", ", " and ", " or "}.Find(rest)
		return next >= 0 && !strings.Contains(rest[:next], " ")
	}
	return false
}
