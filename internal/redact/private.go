package redact

import (
	"sort"
	"strings"
)

const (
	kindPrivateSpan  = "private span"
	kindUnclosedSpan = "unclosed private span"
)

// A tag is an opening or a closing <private> tag.
type tag struct {
	start, end int
	closing    bool
	// capitalized is the spelling of a type or a component: Private.
	capitalized bool
	// literal says that the tag is part of some code, and hides nothing.
	literal bool
}

// privateSpans finds what <private> tags enclose, with the tags. A span that
// is never closed runs to the end.
func privateSpans(s string) []span {
	tags := privateTags(s)
	markLiterals(s, tags)
	var spans []span
	var first, quoted *tag
	depth := 0
	for i := range tags {
		switch t := &tags[i]; {
		case t.literal && t.closing:
		case t.literal:
			quoted = t
		case !t.closing:
			if depth == 0 {
				first = t
			}
			depth++
		case depth > 1:
			depth--
		case depth == 1:
			depth, quoted = 0, nil
			if !isFlagValue(s[first.end:t.start]) {
				spans = append(spans, span{first.start, t.end, kindPrivateSpan})
			}
		case quoted != nil && !t.capitalized:
			// A stray backtick made the opening tag look like code.
			for len(spans) > 0 && spans[len(spans)-1].start > quoted.start {
				spans = spans[:len(spans)-1]
			}
			spans = append(spans, span{quoted.start, t.end, kindPrivateSpan})
			quoted = nil
		}
	}
	if depth > 0 {
		spans = append(spans, span{first.start, len(s), kindUnclosedSpan})
	}
	return spans
}

// isFlagValue reports whether an element's content is that of a setting in XML,
// as in MSBuild's <Private>False</Private>, or of an example of the tags.
func isFlagValue(content string) bool {
	const longest = len("false")
	return len(content) <= longest && listed(" true false 0 1 ... … ", lowerASCII(content))
}

func privateTags(s string) []tag {
	var tags []tag
	for at := range occurrences(s, "<") {
		if t, ok := tagAt(s, at); ok {
			tags = append(tags, t)
		}
	}
	return tags
}

func tagAt(s string, start int) (tag, bool) {
	const name, longest = "private", 200
	s = s[:min(len(s), start+longest)]
	t := tag{start: start, closing: byteAt(s, start+1) == '/'}
	at := start + 1
	if t.closing {
		at++
	}
	at = skip(s, at, isBlank)
	if len(s) < at+len(name) || !strings.EqualFold(s[at:at+len(name)], name) {
		return tag{}, false
	}
	rest, _, ended := strings.Cut(s[at+len(name):], ">")
	t.end = at + len(name) + len(rest) + 1
	t.capitalized = strings.HasPrefix(s[at:], "Private")
	// "<private key>" is a placeholder in a manual, and <Private a="b" /> encloses nothing.
	hasAttributes := isBlank(byteAt(rest, 0)) && strings.Contains(rest, "=") && !strings.HasSuffix(rest, "/")
	return t, ended && (all(rest, isBlank) || hasAttributes)
}

// markLiterals marks the tags that are code. People do wrap a value inside a
// pasted block, so there a pair of tags still hides it, unless it is spelled as
// a component.
func markLiterals(s string, tags []tag) {
	if len(tags) == 0 {
		return
	}
	for _, code := range codeSpans(s) {
		var open []int
		first := sort.Search(len(tags), func(i int) bool { return tags[i].start >= code.start })
		for i := first; i < len(tags) && tags[i].start < code.end; i++ {
			tags[i].literal = true
			switch {
			case tags[i].capitalized:
			case !tags[i].closing:
				open = append(open, i)
			case len(open) > 0:
				tags[i].literal, tags[open[len(open)-1]].literal = false, false
				open = open[:len(open)-1]
			}
		}
	}
	// Source that an agent reads has no backticks around it.
	for i, t := range tags {
		if !t.capitalized || t.closing {
			continue
		}
		isTypeArgument := isWord(byteAt(s, t.start-1)) && (i+1 == len(tags) || !tags[i+1].closing)
		next := skip(s, t.end, isSpace)
		hasChildElement := byteAt(s, next) == '<' && isUpper(byteAt(s, next+1))
		tags[i].literal = t.literal || isTypeArgument || hasChildElement
	}
}

// codeSpans finds Markdown's fenced blocks and inline code. Unlike a Markdown
// parser it takes nothing unclosed for code, since that would let text through.
func codeSpans(s string) []span {
	var spans []span
	fence, fenceStart, offset := "", 0, 0
	for line := range strings.Lines(s) {
		text := strings.TrimRight(strings.TrimLeft(line, " \t>"), " \t\r\n")
		marker := text[:max(skip(text, 0, oneOf("`")), skip(text, 0, oneOf("~")))]
		switch {
		case fence != "" && marker == text && strings.HasPrefix(marker, fence):
			spans = append(spans, span{start: fenceStart, end: offset})
			fence = ""
		case fence != "":
		case len(marker) >= 3 && !strings.Contains(text[len(marker):], "`"):
			fence, fenceStart = marker, offset
		default:
			spans = appendInlineCode(spans, line, offset)
		}
		offset += len(line)
	}
	return spans
}

func appendInlineCode(spans []span, line string, offset int) []span {
	opening, width := 0, 0
	for start, end := range runs(line, func(c byte) bool { return c == '`' }) {
		switch width {
		case 0:
			opening, width = start, end-start
		case end - start:
			spans = append(spans, span{start: offset + opening, end: offset + end})
			width = 0
		}
	}
	return spans
}
