// Package anchor ties a note to lines of code, and finds those lines again.
//
// An anchor holds hashes, never the code itself, and no commit id, so it
// outlives rebases and squashes. Blank lines, line ends and the amount of white
// space between words count for nothing.
package anchor

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// MaxLines is how many lines of code one anchor can hold.
const MaxLines = 0xfff

// ErrSpan is returned for lines that exist but cannot be anchored.
var ErrSpan = errors.New("name other lines, or the file alone")

// An Anchor is a range of a file's lines as they were when it was made.
type Anchor struct {
	// Path is slash-separated and starts at the top of the work tree.
	Path string
	// First and Last count from 1, and both are in the range.
	First, Last int

	print fingerprint
}

// New anchors lines first to last of data, which is the content of path.
func New(path string, data []byte, first, last int) (Anchor, error) {
	f := Scan(data)
	switch {
	case first < 1 || last < first:
		return Anchor{}, fmt.Errorf("%s: lines %d-%d are not a range; count from 1, lowest first", path, first, last)
	case last > f.length:
		return Anchor{}, fmt.Errorf("%s has no line %d; it ends at line %d", path, last, f.length)
	}
	from := f.index(first)
	to := f.index(last + 1)
	switch {
	case from == to:
		return Anchor{}, fmt.Errorf("%s:%s is blank; %w", path, span(first, last), ErrSpan)
	case to-from > MaxLines:
		return Anchor{}, fmt.Errorf("%s:%s is over the limit of %d lines; %w", path, span(first, last), MaxLines, ErrSpan)
	}
	return Anchor{Path: path, First: first, Last: last, print: f.fingerprint(from, to)}, nil
}

// OfText anchors the lines of data that hold written, the text that an edit
// put there, however a formatter has spaced or wrapped it since. It reports
// false if the text is not in data exactly once.
func OfText(path string, data []byte, written string) (Anchor, bool) {
	f := Scan(data)
	var code strings.Builder
	ends := make([]int, len(f.lines))
	for i, l := range f.lines {
		code.WriteString(unspaced(string(l.text)))
		ends[i] = code.Len()
	}
	written = unspaced(strings.TrimPrefix(written, bom))
	at := strings.Index(code.String(), written)
	if written == "" || at < 0 || at != strings.LastIndex(code.String(), written) {
		return Anchor{}, false
	}
	from, _ := slices.BinarySearch(ends, at+1)
	last, _ := slices.BinarySearch(ends, at+len(written))
	last = min(last, from+MaxLines-1)
	return Anchor{Path: path, First: f.lines[from].number, Last: f.lines[last].number, print: f.fingerprint(from, last+1)}, true
}

func unspaced(s string) string {
	return strings.Join(strings.Fields(s), "")
}

// String returns the anchor as a note holds it: "total.go:14-22 v1:3fa9…".
func (a Anchor) String() string {
	return a.Path + ":" + span(a.First, a.Last) + " v1:" + a.print.String()
}

// Parse reads an anchor as a note holds it. If only the fingerprint cannot be
// read, it returns the path and the range along with the error.
func Parse(s string) (Anchor, error) {
	location, digits := strings.TrimSpace(s), ""
	if i := strings.LastIndex(location, " v"); i >= 0 {
		if _, first, _ := SplitRange(location[:i]); first > 0 {
			location, digits = location[:i], location[i+1:]
		}
	}
	var a Anchor
	a.Path, a.First, a.Last = SplitRange(location)
	if a.First < 1 || !fs.ValidPath(a.Path) {
		return Anchor{}, errors.New("not a path inside the repository with a range of lines")
	}
	var err error
	a.print, err = parseFingerprint(digits)
	return a, err
}

// SplitRange splits PATH, PATH:LINE or PATH:FIRST-LAST. Without a range,
// first and last are 0.
func SplitRange(s string) (path string, first, last int) {
	i := strings.LastIndexByte(s, ':')
	if i < 0 {
		return s, 0, 0
	}
	from, to, isRange := strings.Cut(s[i+1:], "-")
	if !isRange {
		to = from
	}
	a, errFrom := strconv.ParseUint(from, 10, 31)
	b, errTo := strconv.ParseUint(to, 10, 31)
	if errFrom != nil || errTo != nil {
		return s, 0, 0
	}
	return s[:i], int(a), int(b)
}

func span(first, last int) string {
	if first == last {
		return strconv.Itoa(first)
	}
	return strconv.Itoa(first) + "-" + strconv.Itoa(last)
}
