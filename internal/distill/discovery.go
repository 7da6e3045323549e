package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/vault"
)

const (
	maxFinding = 1600
	// thoroughLooks is how many calls make an answer research, unasked.
	thoroughLooks = 3
)

// discoveryOf returns what a turn of research found, or nil for a routine answer.
func discoveryOf(s *step, t *talk, recalled *recollection) *work {
	asked := research.in(s.prompt.opening)
	answer := s.final().paragraphs
	if s.interrupted || s.looks == 0 || !asked && s.looks < thoroughLooks && t.Cause.Weight < clearCause {
		return nil
	}
	finding := findingOf(answer)
	if width(finding) < 100 || !asked && width(finding) < 160 || termsOf(finding).within(termsOf(recalled.texts...), 70) {
		return nil
	}
	w := &work{Created: s.time, Branch: s.branch, Type: vault.Discovery, Request: t.Request, Finding: finding}
	if t.Complaint {
		w.Error = t.Error
	}
	headline := w.findHeadline(answer, termsOf(t.Request.Text))
	hedged := 0
	for _, text := range splitSentences(s.final().text) {
		hedged += rank(hedges.in(fold(text)))
	}
	w.Unsure = hedged > 2 || hedges.in(headline) || doubts.in(fold(finding)) || t.Cause.Text != "" && hedges.in(fold(firstSentence(t.Cause.Text)))
	// A why that one look answers is an explanation of the code, which says it better.
	thorough := s.looks >= thoroughLooks || s.looks > 1 && asked || asked && !strings.HasPrefix(s.prompt.order, "why")
	w.Routine = !thorough || !asked && t.Cause.Weight < clearCause || statusQuestions.in(s.prompt.order)
	for p := range everyParagraph(answer) {
		// Edits that we did not see, a subagent's perhaps, may have made the finding untrue.
		w.Routine = w.Routine || slices.ContainsFunc(p.sentences, func(s sentence) bool { return repairs.in(s.folded) })
	}
	for _, file := range s.read {
		if len(w.Files) < maxFiles/2 && strings.Contains(s.final().text, file[strings.LastIndexByte(file, '/')+1:]) {
			w.Files = append(w.Files, file)
		}
	}
	if len(w.Files) == 0 && len(s.read) <= thoroughLooks {
		w.Files = s.read
	}
	return w
}

// findingOf returns an answer without its chatter, in whole paragraphs.
func findingOf(answer []paragraph) string {
	var finding, heading string
	listed := false
	for i := range answer {
		p := &answer[i]
		text := cmp.Or(p.table, p.whole())
		if text == "" || finding == "" && p.sentences[0].dependent() && !p.listed {
			continue
		}
		gap := "\n\n"
		if p.listed {
			if text = bullets([]string{text}); listed && p.heading == heading {
				gap = "\n"
			}
		}
		if p.heading != heading && finding != "" {
			text = "**" + p.heading + "**\n\n" + text
		}
		if len(finding)+len(text) > maxFinding {
			break
		}
		finding, heading, listed = finding+gap+text, p.heading, p.listed
	}
	return strings.TrimSpace(finding)
}

// findHeadline titles a discovery with the sentence that best answers the
// question, and returns that sentence, folded.
func (w *work) findHeadline(answer []paragraph, question terms) string {
	var headline string
	position := 0
	for p := range everyParagraph(answer) {
		for i := range p.sentences {
			s := &p.sentences[i]
			_, text := p.cutLabel(causeLeads.strip(s.text))
			if advice := s.advice(); advice != "" {
				// Research into what to use is answered by a recommendation.
				if w.Title.consider(advice, fromRemark-1, question); w.Title.Text != "" && headline == "" {
					headline = s.folded
				}
				continue
			}
			if !s.usable() || s.finished || s.leads() && s.closed() == "" || isVerb(firstWord(text)) && !copulas.in(s.folded) {
				continue
			}
			// An answer comes first, or says that it is the answer.
			worth := fromRemark - min(position, 3) - rank(p.listed)
			if position++; s.mood == revealed || s.section == findingSection && i == 0 || s.section.diagnoses() && i == 0 || causeClaims.in(s.folded) {
				worth = fromRemark + 1
			}
			before := w.Title
			if w.Title.consider(text, worth+rank(position == 1), question); w.Title != before {
				headline = s.folded
			}
		}
	}
	return headline
}
