package explore

import (
	"slices"
	"strings"
)

// A source is the text of a file, with the offset at which each line starts.
type source struct {
	text   string
	starts []int
}

func newSource(text string) *source {
	src := &source{text: text}
	offset := 0
	for line := range strings.Lines(text) {
		src.starts = append(src.starts, offset)
		offset += len(line)
	}
	return src
}

// lineAt returns the number, from 1, of the line that holds an offset.
func (s *source) lineAt(offset int) int {
	line, _ := slices.BinarySearch(s.starts, offset+1)
	return line
}

// lines returns the lines from first to last, both included.
func (s *source) lines(first, last int) string {
	if last >= len(s.starts) {
		return s.text[s.starts[first-1]:]
	}
	return s.text[s.starts[first-1]:s.starts[last]]
}
