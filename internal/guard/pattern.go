package guard

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"memvault/internal/redact"
	"memvault/internal/textutil"
	"memvault/vault"
)

// MaxPatterns is how many patterns a note may have.
const MaxPatterns = 32

const (
	maxPatternBytes = 500
	maxInstructions = 1000
)

// A pattern is parsed at once, and compiled only for a line that may match.
type pattern struct {
	text string
	// literals are folded, and every match holds one of them. There may be none.
	literals []string
	// size is about the number of instructions.
	size     int
	compiled *regexp.Regexp
}

func parse(text string) (*pattern, error) {
	if len(text) > maxPatternBytes {
		return nil, fmt.Errorf("it is over the limit of %d bytes", maxPatternBytes)
	}
	if strings.Contains(text, redact.Mask) {
		return nil, errors.New("a part of it was masked as a secret")
	}
	tree, err := syntax.Parse(text, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("it is not RE2: %s", bad.Code)
	}
	p := &pattern{text: text, literals: required(tree), size: sizeOf(tree)}
	if p.size > maxInstructions {
		return nil, fmt.Errorf("it is over the limit of %d instructions; repeat less", maxInstructions)
	}
	if len(p.literals) == 0 && p.matches("") && p.matches("x") {
		return nil, errors.New("it matches every line")
	}
	return p, nil
}

func (p *pattern) mayMatch(folded string) bool {
	return len(p.literals) == 0 || slices.ContainsFunc(p.literals, func(literal string) bool { return strings.Contains(folded, literal) })
}

func (p *pattern) matches(line string) bool {
	if p.compiled == nil {
		p.compiled = regexp.MustCompile(p.text) // only parsing can fail
	}
	return p.compiled.MatchString(line)
}

// fold gives one spelling to all that (?i) takes for the same letter.
func fold(text string) string {
	return strings.ToLower(strings.ToUpper(text))
}

// required returns literals of which every match holds one, or nil if it knows of none.
func required(tree *syntax.Regexp) (literals []string) {
	switch tree.Op {
	case syntax.OpLiteral:
		return []string{fold(string(tree.Rune))}
	case syntax.OpCapture, syntax.OpPlus:
		return required(tree.Sub[0])
	case syntax.OpRepeat:
		if tree.Min > 0 {
			return required(tree.Sub[0])
		}
	case syntax.OpConcat:
		for _, part := range tree.Sub {
			if found := required(part); shortest(found) > shortest(literals) {
				literals = found
			}
		}
	case syntax.OpAlternate:
		for _, choice := range tree.Sub {
			found := required(choice)
			if found == nil {
				return nil
			}
			literals = append(literals, found...)
		}
	default:
	}
	return literals
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

func sizeOf(tree *syntax.Regexp) int {
	size := 1
	if tree.Op == syntax.OpLiteral {
		size = len(tree.Rune)
	}
	for _, part := range tree.Sub {
		size += sizeOf(part)
	}
	if tree.Op == syntax.OpRepeat {
		size = (size - 1) * max(1, tree.Min, tree.Max)
	}
	return size
}

// Problems says what is wrong with a note's patterns, and with the globs that scope them.
func Problems(n *vault.Note) []error {
	if len(n.Forbid) == 0 {
		return nil
	}
	if len(n.Forbid) > MaxPatterns {
		return []error{fmt.Errorf("forbid has %d patterns, over the limit of %d", len(n.Forbid), MaxPatterns)}
	}
	const shown = 80
	var problems []error
	for _, text := range n.Forbid {
		if err := validate(text); err != nil {
			problems = append(problems, fmt.Errorf("forbid `%s`: %w", textutil.Clip(redact.Text(text), shown), err))
		}
	}
	for _, file := range n.Files {
		if err := checkGlob(file); err != nil {
			problems = append(problems, fmt.Errorf("files `%s`: %w", textutil.Clip(file, shown), err))
		}
	}
	return problems
}

func validate(text string) error {
	if _, err := parse(text); err != nil {
		return err
	}
	if strings.Contains(text, "\n") {
		return errors.New("it has a line break, and is matched against one line at a time")
	}
	if at := strings.IndexFunc(text, isUnprintable); at >= 0 {
		r, _ := utf8.DecodeRuneInString(text[at:])
		return fmt.Errorf("it holds the control character %q, as YAML reads a backslash in double quotes; use single quotes", r)
	}
	if redact.Text(text) != text {
		return errors.New("it would be masked as a secret; match the form of the value, not the value")
	}
	return nil
}

func isUnprintable(r rune) bool {
	return r != '\t' && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp)
}

// checkGlob bounds a glob, whose choices multiply the time that it takes.
func checkGlob(glob string) error {
	const longest, mostBraces, mostChoices, mostStars = 500, 2, 32, 12
	switch {
	case !vault.IsGlob(glob):
		return nil
	case len(glob) > longest || strings.Count(glob, "*") > mostStars:
		return fmt.Errorf("it is over the limit of %d bytes or %d stars", longest, mostStars)
	case strings.Count(glob, "{") > mostBraces || strings.Count(glob, ",") > mostChoices:
		return fmt.Errorf("it is over the limit of %d pairs of braces or %d choices", mostBraces, mostChoices)
	case !doublestar.ValidatePattern(glob):
		return errors.New("a bracket or a brace is not closed")
	}
	return nil
}

// IsSpecific reports whether a pattern is good, and every match of it spells out a name.
func IsSpecific(text string) bool {
	const shortestName = 4
	p, err := parse(text)
	return err == nil && validate(text) == nil && shortest(p.literals) >= shortestName
}

// anyText stands among Literals for a pattern that has none.
const anyText = "\n"

// Literals returns lower-case texts of which code must hold one to violate the note.
// An index of them spares reading every note at every edit.
func Literals(n *vault.Note) (literals []string) {
	for _, text := range n.Forbid[:min(len(n.Forbid), MaxPatterns)] {
		if p, err := parse(text); err == nil && len(p.literals) == 0 {
			literals = append(literals, anyText)
		} else if err == nil {
			literals = append(literals, p.literals...)
		}
	}
	return literals
}

// Spelling returns the text that a note's patterns spell out.
func Spelling(n *vault.Note) string {
	var words []string
	var walk func(*syntax.Regexp)
	walk = func(tree *syntax.Regexp) {
		if tree.Op == syntax.OpLiteral {
			words = append(words, string(tree.Rune))
		}
		for _, part := range tree.Sub {
			walk(part)
		}
	}
	for _, text := range n.Forbid[:min(len(n.Forbid), MaxPatterns)] {
		if tree, err := syntax.Parse(text[:min(len(text), maxPatternBytes)], syntax.Perl); err == nil {
			walk(tree)
		}
	}
	return strings.Join(words, " ")
}
