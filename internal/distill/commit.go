package distill

import (
	"cmp"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A commit is what a commit message says of the work.
type commit struct {
	// subject is "" where the message's own would tell a reader nothing.
	subject string
	// kind is the note type that the subject declares, if it does.
	kind    string
	routine bool
	why     string
	changes []string
}

func readCommit(message string) commit {
	subject, body, _ := strings.Cut(message, "\n")
	var c commit
	c.readSubject(textutil.OneLine(subject))
	var kept strings.Builder
	for line := range strings.Lines(body) {
		if !commitTrailers.In(cue.Fold(line)) {
			kept.WriteString(line)
		}
	}
	paragraphs := parse(kept.String())
	for i := range paragraphs {
		c.readParagraph(&paragraphs[i])
	}
	return c
}

// length is that of what the body explains.
func (c *commit) length() int {
	return len(c.why) + len(strings.Join(c.changes, ""))
}

func (c *commit) readSubject(subject string) {
	if prefix, rest, ok := strings.Cut(strings.Replace(subject, "：", ": ", 1), ": "); ok && !strings.Contains(prefix, " ") {
		kind, scope, _ := strings.Cut(strings.ToLower(strings.TrimRight(prefix, ")!")), "(")
		c.kind, c.routine = kindOf(kind), choreTypes.Prefix(kind) == len(kind)
		if c.kind != "" || c.routine || otherTypes.Prefix(kind) == len(kind) {
			subject = Capitalize(rest)
			if scope != "" && !strings.Contains(strings.ToLower(rest), scope) {
				subject = scope + ": " + subject
			}
		}
	}
	folded := cue.Fold(subject)
	if c.kind == "" && fixVerbs.In(folded) {
		c.kind = vault.Bugfix
	}
	c.routine = c.routine || lintWork.In(folded) || tidyings.In(folded)
	if !vagueSubjects.In(folded) && specific(subject) {
		if c.subject = strings.TrimRight(plainText(subject), ".。"); !strings.HasSuffix(firstWord(subject), ":") {
			c.subject = Capitalize(c.subject)
		}
	}
}

// readParagraph takes what comes before the first order or report of a change
// as the reason for the commit.
func (c *commit) readParagraph(p *paragraph) {
	isChange := func(s *sentence) bool {
		return isVerb(firstWord(s.text)) && !pastStates.In(s.folded) || s.reportsChange() || selfReferences.Prefix(s.folded) > 0
	}
	for i := range p.sentences {
		s := &p.sentences[i]
		if !s.usable() {
			continue
		}
		if isChange(s) || p.listed || i == 0 && c.why != "" && len(c.changes) > 0 {
			rest := paragraph{sentences: p.sentences[i:], items: p.items}
			if text := rest.whole(); text != "" && !s.aboutTests() {
				c.changes = append(c.changes, text)
			}
			return
		}
		if i == 0 && len(c.why) < maxPassage/2 {
			c.why = strings.TrimSpace(c.why + "\n\n" + p.passage(0, func(s *sentence) bool { return !isChange(s) }))
		}
	}
}

// TypeOf returns the note type that a commit's prefix, such as "feat", or its
// subject, such as "Added a flag", stands for, or "".
func TypeOf(subject string) string {
	order, _ := asOrder(subject)
	return kindOf(cue.Fold(cmp.Or(presentOf(firstWord(order)), order)))
}

// kindOf returns the note type that an order such as "add a flag" asks for, or "".
func kindOf(folded string) string {
	fix, _ := fixVerbs.Find(folded)
	feature, _ := featureVerbs.Find(folded)
	switch {
	case fix >= 0 && (feature < 0 || fix < feature):
		return vault.Bugfix
	case refactorVerbs.In(folded):
		return vault.Refactor
	case feature >= 0:
		return vault.Feature
	}
	return ""
}
