package distill

import (
	"slices"
	"strings"
)

func (s *sentence) reportsChange() bool {
	if s.reportsCheck() || rejections.in(s.folded) || looseEnds.in(s.folded) {
		return false
	}
	return s.finished || s.section == changeSection || outcomes.in(s.folded) && !s.section.diagnoses() && !hopes.in(s.folded)
}

func (s *sentence) reportsCheck() bool {
	return s.section == checkSection || strings.HasPrefix(s.folded, "checked ") || !s.finished && (checks.in(s.folded) && checkSubjects.in(s.folded) || s.measures())
}

func (s *sentence) measures() bool {
	timed := timings.in(s.folded) && comparisons.in(s.folded)
	return (timed || measurements.in(s.folded)) && strings.ContainsAny(s.folded, "0123456789")
}

// aboutTests reports whether tests are the sentence's subject, not a mere mention.
func (s *sentence) aboutTests() bool {
	words := strings.Fields(s.text)
	head := strings.Join(words[:min(len(words), 7)], " ")
	return tests.in(fold(head)) || slices.ContainsFunc(strings.Fields(plainText(head)), func(word string) bool {
		return len(word) > 5 && strings.HasPrefix(word, "Test") || strings.ContainsAny(word, "._") && isTest(word)
	})
}

// describesWork reports whether the sentence says how something is today.
func (s *sentence) describesWork() bool {
	order := isVerb(firstWord(s.text)) && !strings.Contains(s.folded, ": ")
	return s.usable() && s.section == noSection && len(termsOf(s.text)) > 2 && continuesChange(s) &&
		!s.dependent() && !order && !pastStates.in(s.folded) && !hedges.in(s.folded) && !intentions.in(s.folded)
}

// describesCode is describesWork for prose, which has to name the code.
func (s *sentence) describesCode() bool {
	return s.describesWork() && !s.leads() && strings.Contains(s.text, "`") && len(termsOf(s.folded)) > 3
}

// signsOff reports whether the sentence says little more than that the work is over.
func (s *sentence) signsOff() bool {
	return !s.finished && !s.leads() && signOffs.in(s.folded) && len(termsOf(s.text)) < 6
}

// minor reports whether the sentence is about what comes with any change.
func (s *sentence) minor() bool {
	words := strings.Fields(s.folded)
	return s.aboutTests() || lintWork.in(s.folded) || trivia.in(strings.Join(words[:min(len(words), 5)], " "))
}

func continuesChange(s *sentence) bool {
	return !s.reportsCheck() && !s.minor() && !looseEnds.in(s.folded) && !doubts.in(s.folded) && !s.signsOff() && !rejections.in(s.folded) &&
		!s.explains && !hopes.in(s.folded) && !costs.in(s.folded) && !causeClaims.in(s.folded) && (s.section == noSection || s.section == changeSection)
}
