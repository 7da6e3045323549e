package redact

import (
	"strings"
	"unicode/utf8"
)

const (
	cutMark  = "\n[…]\n"
	dataMark = "[data]"
	// longestWord is the most base64 that is taken for a word, and not for data.
	longestWord = 200
)

// Excerpt returns text redacted and without encoded data, in about limit bytes:
// a longer one keeps its head and its tail. Only those are searched for single
// values, so that the time hardly depends on the length.
func (s *Session) Excerpt(text string, limit int) string {
	// A secret that a cut would split is whole within this margin.
	const margin = 1024
	if len(text) > limit+2*margin {
		found := merge(text, blocks(text))
		s.learn(text, found)
		text = headAndTail(mask(text, found), limit+2*margin)
	}
	return headAndTail(dropData(s.Text(text)), limit)
}

// Intact returns the start of an excerpt, up to the first thing left out of it.
func Intact(excerpt string) string {
	for _, mark := range [...]string{cutMark, dataMark, Mask} {
		if before, _, found := strings.Cut(excerpt, mark); found {
			excerpt = before[:strings.LastIndexByte(before, '\n')+1]
		}
	}
	return excerpt
}

// headAndTail cuts the middle out of a long text, between words if it can.
func headAndTail(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	half := max(0, limit-len(cutMark)) / 2
	end, start := half, len(text)-half
	if line := strings.LastIndexByte(text[:end], '\n'); line > half/2 {
		end = line
	}
	if line := strings.IndexByte(text[start:], '\n'); line >= 0 && line < half/2 {
		start += line + 1
	}
	end, start = skipBack(text, end, isKeyByte), skip(text, start, isKeyByte)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	for start < len(text) && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[:end] + cutMark + text[start:]
}

// dropData replaces base64 and hex dumps, on one line or wrapped.
func dropData(text string) string {
	const shortestLine = 60
	isData := func(c byte) bool { return isBase64(c) || c == '=' }
	var out strings.Builder
	copied := 0
	for start, end := range runs(text, isData) {
		if start < copied || end-start < shortestLine || isPath(text[start:end]) && end-start <= longestWord {
			continue
		}
		// Wrapped data has lines of one width, which a list of hashes has too.
		for width := end - start; !all(text[start:start+width], isHex); {
			next := skip(text, end, oneOf("\r\n"))
			lineEnd := skip(text, next, isData)
			if next == end || lineEnd == next || lineEnd-next > width {
				break
			}
			end = lineEnd
			if lineEnd-next < width {
				break
			}
		}
		if end-start > longestWord && some(text[start:end], isAlnum) {
			out.WriteString(text[copied:start])
			out.WriteString(dataMark)
			copied = end
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
