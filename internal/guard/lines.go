package guard

import (
	"slices"
	"strings"

	"memvault/internal/textutil"
)

// A Line is one line of a file, without its end.
type Line struct {
	// Number counts from 1.
	Number int
	Text   string
}

// Code is some of a file's lines.
type Code struct {
	Path  string
	Lines []Line
	fold  string
}

// folded returns the lines as one text, for looking up literals.
func (c *Code) folded() string {
	if c.fold == "" {
		c.fold = fold(Join(c.Lines))
	}
	return c.fold
}

// Holds reports whether the code holds one of a note's Literals.
func (c *Code) Holds(literal string) bool {
	return strings.Contains(c.folded(), literal)
}

// Join returns lines as one text.
func Join(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text)
		text.WriteByte('\n')
	}
	return text.String()
}

// Lines returns the lines of a file, or none if it is not text.
func Lines(data []byte) []Line {
	const sniffed = 8000 // as git does
	text := textutil.UnixLines(textutil.Decode(data))
	if strings.Contains(text[:min(len(text), sniffed)], "\x00") {
		return nil
	}
	lines := make([]Line, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, Line{len(lines) + 1, strings.TrimSuffix(line, "\n")})
	}
	return lines
}

// Added returns the lines of after that before lacks, or has fewer of. A line that
// was only indented or moved is not one, and nor is a blank one. Unlike a
// shortest diff, this takes linear time on any input.
func Added(before, after []Line) []Line {
	bare := func(line Line) string { return strings.TrimSpace(line.Text) }
	// Of two equal lines, the one among the changes is the new one.
	for len(before) > 0 && len(after) > 0 && bare(before[0]) == bare(after[0]) {
		before, after = before[1:], after[1:]
	}
	for len(before) > 0 && len(after) > 0 && bare(before[len(before)-1]) == bare(after[len(after)-1]) {
		before, after = before[:len(before)-1], after[:len(after)-1]
	}
	had := make(map[string]int, len(before))
	for _, line := range before {
		had[bare(line)]++
	}
	return slices.DeleteFunc(slices.Clone(after), func(line Line) bool {
		had[bare(line)]--
		return had[bare(line)] >= 0 || bare(line) == ""
	})
}

// Range returns lines first to last of a whole file, as far as it has them.
func Range(lines []Line, first, last int) []Line {
	last = min(last, len(lines))
	if first < 1 || first > last {
		return nil
	}
	return lines[first-1 : last]
}
