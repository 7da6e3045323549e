package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	maxFinding = 1600
	// thoroughLooks is how many calls make an answer research, unasked.
	thoroughLooks = 3
)

// discoveryOf returns what a turn of research found, or nil for a routine answer.
func discoveryOf(s *step, t *talk, recalled *recollection) *work {
	// What had to be looked up on the web is not in the repository yet.
	asked := research.In(s.prompt.opening) || s.browsed && s.looks > thoroughLooks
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
	question := termsOf(t.Request.Text)
	w.findHeadline(answer, question)
	headline := cue.Fold(w.Answer)
	// An answer that does not name its subject is better found by its question.
	if text := t.Request.title(); openQuestions.Prefix(cue.Fold(text)) > 0 && w.Title.Score >= fromRemark && termsOf(w.Title.Text).shared(question) < 2 {
		w.Title = title{Text: text, Score: fromRequest, Worth: fromRequest}
	}
	w.Unsure = t.Guessed || hedges.In(headline) || doubts.In(cue.Fold(finding))
	// A why that one look answers is an explanation of the code, which says it better.
	thorough := s.looks >= thoroughLooks || s.looks > 1 && asked || asked && !strings.HasPrefix(s.prompt.order, "why")
	w.Routine = !thorough || !asked && t.Cause.Weight < clearCause || statusQuestions.In(s.prompt.order)
	for p := range everyParagraph(answer) {
		// Edits that we did not see, a subagent's perhaps, may have made the finding untrue.
		w.Routine = w.Routine || slices.ContainsFunc(p.sentences, func(s sentence) bool { return repairs.In(s.folded) })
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
			if text = textutil.Bullets([]string{text}); listed && p.heading == heading {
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
// question, and takes that sentence as the answer.
func (w *work) findHeadline(answer []paragraph, question terms) {
	position := 0
	for p := range everyParagraph(answer) {
		for i := range p.sentences {
			s := &p.sentences[i]
			_, text := p.cutLabel(causeLeads.Strip(s.text))
			if advice := s.advice(); advice != "" {
				// Research into what to use is answered by a recommendation.
				if w.Title.consider(advice, fromRemark-1, question); w.Title.Text != "" && w.Answer == "" {
					w.Answer = withStop(advice)
				}
				continue
			}
			if !s.usable() || s.finished || s.leads() && s.closed() == "" || isVerb(firstWord(text)) && !copulas.In(s.folded) {
				continue
			}
			// An answer comes first, or says that it is the answer.
			worth := fromRemark - min(position, 3) - rank(p.listed)
			if position++; s.mood == revealed || s.section == findingSection && i == 0 || s.section.diagnoses() && i == 0 || causeClaims.In(s.folded) {
				worth = fromRemark + 1
			}
			before := w.Title
			w.Title.consider(text, worth+rank(position == 1), question)
			// The upshot of an explanation is often closer to the question than its start.
			if _, end := purposes.Find(cue.Fold(text)); end > 0 && termsOf(text[end:]).shared(question) > 1 {
				w.Title.consider(strings.TrimSpace(text[end:]), fromRemark+1, question)
			}
			if w.Title != before {
				w.Answer = gist(Capitalize(text))
			}
		}
	}
}
