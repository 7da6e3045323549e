package terminal

import (
	"strings"

	"github.com/rivo/uniseg"
)

// narrowest is the least room that text is given, however deep its indent.
const narrowest = 20

// A span is a run of text in one style.
type span struct {
	text  string
	style style
}

// widthOf returns the columns that text takes: two for most Chinese, Japanese
// and emoji characters, none for an accent.
func widthOf(text string) int {
	return uniseg.StringWidth(Inert(text))
}

// gap returns the spaces that bring text to a width.
func gap(text string, width int) string {
	return strings.Repeat(" ", max(width-widthOf(text), 0))
}

// truncate shortens text to a width, between characters, with an ellipsis.
func truncate(text string, width int) string {
	if widthOf(text) <= width {
		return text
	}
	end := 0
	for characters := uniseg.NewGraphemes(text); characters.Next(); {
		width -= widthOf(characters.Str())
		if width < 1 {
			break
		}
		_, end = characters.Positions()
	}
	return strings.TrimRight(text[:end], " ") + "…"
}

func textOf(spans []span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(s.text)
	}
	return text.String()
}

// wrap paints spans as lines of at most a width. A longer word stays whole.
func (s screen) wrap(spans []span, width int) []string {
	var lines []string
	offset := 0 // into spans[0]
	for _, line := range breakLines(textOf(spans), max(width, narrowest)) {
		var painted strings.Builder
		visible := len(strings.TrimRight(line, " \n"))
		for at := 0; at < len(line); {
			end := min(at+len(spans[0].text)-offset, len(line))
			painted.WriteString(s.paint(spans[0].style, line[min(at, visible):min(end, visible)]))
			offset += end - at
			if offset == len(spans[0].text) {
				spans, offset = spans[1:], 0
			}
			at = end
		}
		lines = append(lines, painted.String())
	}
	return lines
}

// breakLines cuts text where Unicode allows, except inside paths, flags and
// addresses, which people copy. The pieces add up to the text.
func breakLines(text string, width int) []string {
	var lines []string
	start, word, used := 0, 0, 0
	for rest, state := text, -1; rest != ""; {
		var segment string
		var must bool
		segment, rest, must, state = uniseg.FirstLineSegmentInString(rest, state)
		if last := segment[len(segment)-1]; !must && last > ' ' && last <= '~' {
			continue
		}
		end := len(text) - len(rest)
		if used > 0 && used+widthOf(strings.TrimRight(text[word:end], " \n")) > width {
			lines, start, used = append(lines, text[start:word]), word, 0
		}
		used, word = used+widthOf(text[word:end]), end
		if must {
			lines, start, used = append(lines, text[start:end]), end, 0
		}
	}
	return lines
}

// indent puts first before the first line, and rest before the others.
func indent(lines []string, first, rest string) []string {
	if len(lines) == 0 {
		lines = []string{""}
	}
	for i, line := range lines {
		lines[i], first = strings.TrimRight(first+line, " "), rest
	}
	return lines
}
