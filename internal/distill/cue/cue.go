// Package cue finds the phrases of a vocabulary in text, outside its code spans.
package cue

import "strings"

// A List is a vocabulary: phrases in lower case that match whole words of folded
// text. ^ ties a phrase to the start of the text and $ to its end, and * lets
// its last word go on.
type List []string

// In reports whether any cue occurs in folded.
func (c List) In(folded string) bool {
	for _, cue := range c {
		if start, _ := findCue(folded, cue); start >= 0 {
			return true
		}
	}
	return false
}

// Find returns where the first cue in folded starts and ends, or -1 twice. Of
// two that start together, it takes the longer.
func (c List) Find(folded string) (start, end int) {
	start, end = -1, -1
	for _, cue := range c {
		if from, to := findCue(folded, cue); from >= 0 && (start < 0 || from < start || from == start && to > end) {
			start, end = from, to
		}
	}
	return start, end
}

// Prefix returns the length of the longest cue with which folded starts.
func (c List) Prefix(folded string) int {
	longest := 0
	for _, cue := range c {
		if len(cue) > longest && strings.HasPrefix(folded, cue) && !SplitsWord(folded, len(cue)) {
			longest = len(cue)
		}
	}
	return longest
}

// Strip returns text without the cues that it starts with.
func (c List) Strip(text string) string {
	for {
		n := c.Prefix(FoldStart(text))
		if n == 0 {
			return text
		}
		text = strings.TrimLeft(text[n:], " ,:，、：")
	}
}

func findCue(folded, cue string) (start, end int) {
	cue, atStart := strings.CutPrefix(cue, "^")
	cue, atEnd := strings.CutSuffix(cue, "$")
	cue, goesOn := strings.CutSuffix(cue, "*")
	from := 0
	if atEnd {
		folded = strings.TrimRight(folded, " .:!?。：！？")
		from = max(len(folded)-len(cue), 0)
	}
	if atStart && !strings.HasPrefix(folded, cue) {
		return -1, -1
	}
	for {
		at := strings.Index(folded[from:], cue)
		if start = from + at; at < 0 || atStart && start > 0 {
			return -1, -1
		}
		if end = start + len(cue); !SplitsWord(folded, start) && (goesOn || !SplitsWord(folded, end)) {
			return start, end
		}
		from = start + 1
	}
}

// SplitsWord reports whether an offset lies inside a word.
func SplitsWord(text string, at int) bool {
	return 0 < at && at < len(text) && isWordByte(text[at-1]) && isWordByte(text[at])
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '_'
}

// FoldStart folds as much of text as a cue or a label at its start can cover.
func FoldStart(text string) string {
	return Fold(text[:min(len(text), 60)])
}

// Fold returns text in lower case with its code spans blanked, so that no cue
// or punctuation matches in code. Offsets in the two are the same.
func Fold(text string) string {
	folded := []byte(text)
	for i := 0; i < len(folded); i++ {
		switch b := folded[i]; {
		case 'A' <= b && b <= 'Z':
			folded[i] += 'a' - 'A'
		case b == '`':
			if length := strings.IndexByte(text[i+1:], '`'); length >= 0 {
				copy(folded[i+1:], strings.Repeat("_", length))
				i += length + 1
			}
		}
	}
	return string(folded)
}
