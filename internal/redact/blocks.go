package redact

import "strings"

const (
	kindPrivateSpan = "private span"
	kindPrivateKey  = "private key"
)

// blocks finds the secrets that can be of any length.
func blocks(s string) []span {
	return append(privateSpans(s), privateKeys(s)...)
}

// privateSpans finds what <private> tags enclose, with the tags. A span that
// is never closed runs to the end.
func privateSpans(s string) []span {
	var spans []span
	start, depth := 0, 0
	for at := range occurrences(s, "<") {
		length, closing := privateTag(s[at:])
		switch {
		case length == 0:
		case !closing:
			if depth++; depth == 1 {
				start = at
			}
		case depth > 0:
			if depth--; depth == 0 {
				spans = append(spans, span{start, at + length, kindPrivateSpan})
			}
		}
	}
	if depth > 0 {
		spans = append(spans, span{start, len(s), kindPrivateSpan})
	}
	return spans
}

// privateTag returns the length of the tag that s starts with, or 0.
func privateTag(s string) (length int, closing bool) {
	const name, longest = "private", 200
	s = s[:min(len(s), longest)]
	i := 1
	if closing = strings.HasPrefix(s, "</"); closing {
		i++
	}
	i = skip(s, i, isBlank)
	if len(s) < i+len(name) || !strings.EqualFold(s[i:i+len(name)], name) {
		return 0, false
	}
	rest, _, ended := strings.Cut(s[i+len(name):], ">")
	// "<private key>" is a placeholder in a manual, and no tag.
	attributes := rest != "" && isBlank(rest[0]) && strings.Contains(rest, "=")
	if !ended || !all(rest, isBlank) && !attributes {
		return 0, false
	}
	return i + len(name) + len(rest) + 1, closing
}

// privateKeys finds PEM blocks, also those that lack their first or last line.
func privateKeys(s string) []span {
	const longestLabel = 60
	var spans []span
	done := 0
	for at := range occurrences(s, "PRIVATE KEY") {
		if at < done {
			continue
		}
		from := max(done, at-longestLabel)
		labelEnd := skip(s, skip(s, at, isLabel), oneOf("-"))
		label := from + strings.LastIndex(s[from:at], "--") + 2
		if label < from+2 || s[labelEnd-1] != '-' {
			continue
		}
		start, end := skipBack(s, label, oneOf("-")), labelEnd
		if strings.Contains(s[label:at], "BEGIN") {
			end = keyBodyEnd(s, labelEnd)
		} else {
			start = done + keyBodyStart(s[done:start])
		}
		// Code that parses keys names the label with no key beside it.
		if hasKeyLine(s[start:end]) {
			spans = append(spans, span{start, end, kindPrivateKey})
			done = end
		}
	}
	return spans
}

func isLabel(c byte) bool { return isUpper(c) || c == ' ' }

// keyLine is the least length of a full line of a key.
const keyLine = 24

func hasKeyLine(s string) bool {
	for start, end := range runs(s, isBase64) {
		if end-start >= keyLine {
			return true
		}
	}
	return false
}

// keyBodyEnd returns the end of the key whose first line ends at from: its last
// line's, or else that of the base64 that follows. What lies between the lines,
// such as headers, quotes or line numbers, is short.
func keyBodyEnd(s string, from int) int {
	const longestGap = 120
	end, full := from, from
	for i := from; i < len(s) && i-full <= longestGap; i++ {
		if strings.HasPrefix(s[i:], "END ") && s[i-1] != '\n' && !isAlnum(s[i-1]) {
			return skip(s, skip(s, i, func(c byte) bool { return isLabel(c) || isDigit(c) }), oneOf("-"))
		}
		next := skip(s, i, func(c byte) bool { return c != '-' && isBase64(c) || c == '=' })
		if next-i >= keyLine {
			end, full = next, next
		} else if end == full && end > from && i-end <= 2 && looksRandom(s[i:next]) {
			end = next
		}
		i = max(i, next-1)
	}
	return end
}

// keyBodyStart returns where the base64 lines that s ends with begin.
func keyBodyStart(s string) int {
	const longestGap = 40
	start := len(s)
	for i := len(s); i > 0 && start-i <= longestGap; i-- {
		next := skipBack(s, i, isBase64)
		if i-next >= keyLine {
			start = next
		}
		i = min(i, next+1)
	}
	return start
}
