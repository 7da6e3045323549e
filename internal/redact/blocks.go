package redact

import "strings"

const kindPrivateKey = "private key"

// blocks finds the secrets that can be of any length.
func blocks(s string) []span {
	return append(privateSpans(s), privateKeys(s)...)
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
