package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
)

func (s *sentence) reportsChange() bool {
	if s.reportsCheck() || rejections.In(s.folded) || looseEnds.In(s.folded) {
		return false
	}
	return s.finished || s.section == changeSection || outcomes.In(s.folded) && !s.section.diagnoses() && !hopes.In(s.folded)
}

func (s *sentence) reportsCheck() bool {
	return s.section == checkSection || strings.HasPrefix(s.folded, "checked ") || !s.finished && (checks.In(s.folded) && checkSubjects.In(s.folded) || s.measures())
}

func (s *sentence) measures() bool {
	timed := timings.In(s.folded) && comparisons.In(s.folded)
	return (timed || measurements.In(s.folded)) && strings.ContainsAny(s.folded, "0123456789")
}

// aboutTests reports whether tests are the sentence's subject, not a mere mention.
func (s *sentence) aboutTests() bool {
	words := strings.Fields(s.text)
	head := strings.Join(words[:min(len(words), 7)], " ")
	return tests.In(cue.Fold(head)) || slices.ContainsFunc(strings.Fields(plainText(head)), func(word string) bool {
		return len(word) > 5 && strings.HasPrefix(word, "Test") || strings.ContainsAny(word, "._") && isTest(word)
	})
}

// describesWork reports whether the sentence says how something is today.
func (s *sentence) describesWork() bool {
	order := isVerb(firstWord(s.text)) && !strings.Contains(s.folded, ": ")
	return s.usable() && s.section == noSection && len(termsOf(s.text)) > 2 && continuesChange(s) &&
		!s.dependent() && !order && !pastStates.In(s.folded) && !hedges.In(s.folded) && !intentions.In(s.folded)
}

// describesCode is describesWork for prose, which has to name the code.
func (s *sentence) describesCode() bool {
	return s.describesWork() && !s.leads() && strings.Contains(s.text, "`") && len(termsOf(s.folded)) > 3
}

// signsOff reports whether the sentence says little more than that the work is over.
func (s *sentence) signsOff() bool {
	return !s.finished && !s.leads() && signOffs.In(s.folded) && len(termsOf(s.text)) < 6
}

// minor reports whether the sentence is about what comes with any change.
func (s *sentence) minor() bool {
	words := strings.Fields(s.folded)
	return s.aboutTests() || lintWork.In(s.folded) || trivia.In(strings.Join(words[:min(len(words), 5)], " "))
}

func continuesChange(s *sentence) bool {
	return !s.reportsCheck() && !s.minor() && !looseEnds.In(s.folded) && !doubts.In(s.folded) && !s.signsOff() && !rejections.In(s.folded) &&
		!s.explains && !hopes.In(s.folded) && !costs.In(s.folded) && !causeClaims.In(s.folded) && (s.section == noSection || s.section == changeSection)
}
