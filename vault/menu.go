package vault

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"memvault/internal/textutil"
)

// What a template leaves in a record that was not filled in: a menu of statuses, or a made-up successor.

// placeholderRecord matches a number that no successor can have.
var placeholderRecord = textutil.LazyRegexp(`(?i)^\W*(?:(?:adr|decision)[-_ #]*)?(?:x{3,}|n{3,}|y{3,}|0+)\b`)

// isMenu reports whether text offers statuses that exclude each other: "Proposed | Accepted | Deprecated".
func isMenu(text string) bool {
	const separators = "|/,·"
	if !strings.ContainsAny(text, separators) {
		return false
	}
	var stages []stage
	for option := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if s := bareStage(option); s != unknown {
			stages = append(stages, min(s, rejected))
		}
	}
	return len(slices.Compact(stages)) > 1
}

// bareStage returns the stage of a text that is a status and nothing more.
func bareStage(text string) stage {
	word, rest := firstWord(text)
	if strings.ContainsFunc(rest, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
		return unknown
	}
	return stageOfWord(word)
}

// withChoice replaces a menu among the lines of text with the option that is chosen in it.
func withChoice(text, choice string) string {
	lines := strings.Split(text, "\n")
	for i, l := range lines {
		if _, menu := splitField(l); isMenu(menu) && strings.Contains(menu, choice) {
			lines[i] = strings.Replace(l, menu, choice, 1)
		}
	}
	return strings.Join(lines, "\n")
}

// isPlaceholderSuccessor reports whether text starts with a template's example of a successor.
func isPlaceholderSuccessor(text string) bool {
	if named := references(text); len(named) > 0 {
		return IsTemplate(named[0]) || placeholderRecord().MatchString(path.Base(named[0]))
	}
	return placeholderRecord().MatchString(text)
}
