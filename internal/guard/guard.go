// Package guard finds the lines of code that a note forbids. The hook, review
// and the writer all ask it, so they cannot disagree.
package guard

import (
	"slices"
	"strings"
	"sync"

	"memvault/internal/textutil"
	"memvault/vault"
)

// Allow exempts a line that also holds the note's id, or its name as a record.
const Allow = "memvault:allow"

// MaxFileSize is the size of the largest file whose lines are checked.
const MaxFileSize = 4 << 20

// A Violation is a line that a note forbids.
type Violation struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Pattern string `json:"pattern"`
}

// A Checker matches patterns within a budget, since they may come from a stranger.
type Checker struct {
	// Budget is how many steps are left. A step is one instruction of a pattern on one byte.
	Budget int
	// FormerPaths, if set, returns a document's earlier names, whose ids an exception may still give.
	FormerPaths func(path string) []string
	patterns    map[string]*pattern
}

// Exhausted reports whether some lines went unchecked for want of budget.
func (c *Checker) Exhausted() bool { return c.Budget < 0 }

func (c *Checker) spend(steps int) bool {
	c.Budget -= steps
	return !c.Exhausted()
}

// Check returns the lines that n forbids, in order. Whether n covers their file
// is for the caller to ask first. A bad pattern forbids nothing.
func (c *Checker) Check(n *vault.Note, code *Code) []Violation {
	var patterns []*pattern
	for _, text := range n.Forbid[:min(len(n.Forbid), MaxPatterns)] {
		const bytesPerStep = 32 // looking for a literal is that much quicker than matching
		p := c.pattern(text)
		if p != nil && c.spend(len(p.literals)*len(code.folded())/bytesPerStep) && p.mayMatch(code.folded()) {
			patterns = append(patterns, p)
		}
	}
	if len(patterns) == 0 {
		return nil
	}
	var violations []Violation
	ids := sync.OnceValue(func() []string { return c.idsOf(n) })
	folded := strings.Split(code.folded(), "\n")
	for i, line := range code.Lines {
		at := slices.IndexFunc(patterns, func(p *pattern) bool {
			return c.spend(1) && p.mayMatch(folded[i]) && c.spend(p.size*len(line.Text)) && p.matches(line.Text)
		})
		if c.Exhausted() {
			break
		}
		isAllowed := func(id string) bool { return allows(line.Text, id) }
		if at >= 0 && (!strings.Contains(line.Text, Allow) || !slices.ContainsFunc(ids(), isAllowed)) {
			violations = append(violations, Violation{code.Path, line.Number, strings.TrimSpace(line.Text), patterns[at].text})
		}
	}
	return violations
}

// pattern returns nil for one that is bad, or beyond the budget.
func (c *Checker) pattern(text string) *pattern {
	const stepsPerByte = 50
	p, known := c.patterns[text]
	if !known && c.spend(min(len(text), maxPatternBytes)*stepsPerByte) {
		if c.patterns == nil {
			c.patterns = map[string]*pattern{}
		}
		p, _ = parse(text)
		c.patterns[text] = p
	}
	return p
}

// idsOf returns what an exception may call a note.
func (c *Checker) idsOf(n *vault.Note) []string {
	ids := append([]string{n.ID}, n.Aliases...)
	if number, isRecord := vault.RecordNumber(n.Name); isRecord {
		ids = append(ids, vault.RecordName(number))
	}
	if n.IsDocument() && c.FormerPaths != nil {
		path, _ := vault.DocumentOf(n.Name)
		for _, former := range c.FormerPaths(path) {
			ids = append(ids, vault.FileID(former))
		}
	}
	return textutil.Unique(ids)
}

// allows reports whether a line has the mark, and the id as a word of its own.
func allows(line, id string) bool {
	if !strings.Contains(line, Allow) {
		return false
	}
	separates := strings.NewReplacer(Allow, " ", "-->", " ", "*/", " ", ",", " ", ";", " ", ":", " ", "(", " ", ")", " ",
		"[", " ", "]", " ", "=", " ", `"`, " ", "'", " ", "`", " ", ". ", " ")
	words := func(text string) string { return " " + textutil.OneLine(separates.Replace(text+" ")) + " " }
	return strings.Contains(words(line), words(id))
}

// Reason returns why a note holds, as one short line.
func Reason(n *vault.Note) string {
	const longest = 600
	parts := textutil.Unique([]string{n.Description, textutil.Clip(n.Body, 4*longest)})
	return textutil.Clip(textutil.OneLine(WithoutNoteLinks(strings.Join(parts, " "))), longest)
}

// WithoutNoteLinks leaves the words of links to other notes, which lead nowhere outside the vault.
func WithoutNoteLinks(body string) string {
	return noteLink().ReplaceAllString(body, "$1")
}

var noteLink = textutil.LazyRegexp(`\[([^\]]+)\]\([^\s():]+\.md\)`)
