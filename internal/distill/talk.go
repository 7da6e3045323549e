package distill

import (
	"strings"

	"memvault/vault"
)

const (
	maxFinding = 1600
	// thoroughLooks is how many calls make an answer research, unasked.
	thoroughLooks = 3
)

// A talk is a turn that changed nothing, but that later work may rest on.
type talk struct {
	Turn    int     `json:"turn"`
	Request request `json:"request,omitzero"`
	// Complaint says that the user reported something wrong.
	Complaint bool     `json:"complaint,omitempty"`
	Error     string   `json:"error,omitempty"`
	Cause     cause    `json:"cause,omitzero"`
	Proposal  proposal `json:"proposal,omitzero"`
	// Discovery is the Key of the note that the turn left, if it left one.
	Discovery string `json:"discovery,omitempty"`
}

func talkOf(s *step) talk {
	t := talk{
		Request:   s.prompt.request,
		Complaint: complaints.in(s.prompt.opening),
		Error:     s.prompt.pastedError(),
		Cause:     findCause(s.messages),
		Proposal:  readProposal(s.final().paragraphs),
	}
	if last := len(s.runs.failures) - 1; last >= 0 && s.runs.failures[last].line != "" && s.runs.failures[last].purpose != running {
		t.Error = s.runs.failures[last].line
	}
	return t
}

// leadsTo reports whether a later prompt goes on from the talk.
func (t *talk) leadsTo(p *prompt) bool {
	asked := termsOf(p.request.Text)
	about := termsOf(t.Request.Text, t.Cause.Text, t.Proposal.Choice)
	return len(asked) < 2 || asked.shared(about) >= 2 || !p.request.Standalone && (asked.shared(about) > 0 || acceptances.prefix(p.opening) > 0)
}

// discoveryOf returns what a turn of research found, or nil for a routine answer.
func discoveryOf(s *step, t *talk, recalled terms) *work {
	asked := research.in(s.prompt.opening)
	answer := s.final().paragraphs
	if s.interrupted || s.looks == 0 || !asked && s.looks < thoroughLooks && t.Cause.Weight < clearCause {
		return nil
	}
	finding := findingOf(answer)
	if width(finding) < 100 || !asked && width(finding) < 160 || termsOf(finding).within(recalled, 70) {
		return nil
	}
	w := &work{Created: s.time, Branch: s.branch, Type: vault.Discovery, Request: t.Request, Finding: finding}
	if t.Complaint {
		w.Error = t.Error
	}
	headline := w.findHeadline(answer, termsOf(t.Request.Text))
	w.Unsure = hedges.in(headline) || doubts.in(fold(finding)) || t.Cause.Text != "" && hedges.in(fold(firstSentence(t.Cause.Text)))
	// A why that one look answers is an explanation of the code, which says it better.
	thorough := s.looks >= thoroughLooks || s.looks > 1 && asked || asked && !strings.HasPrefix(s.prompt.order, "why")
	w.Routine = !thorough || !asked && t.Cause.Weight < clearCause || statusQuestions.in(s.prompt.order)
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
		text := p.whole()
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
			text := causeLeads.strip(s.text)
			if !s.usable() || s.finished || s.leads() && s.closed() == "" || isVerb(firstWord(text)) && !s.statesFact() || s.section == adviceSection {
				continue
			}
			// An answer comes first, or says that it is the answer.
			worth := fromRemark - min(position, 3) - rank(p.listed)
			if position++; s.mood == revealed || s.section == findingSection && i == 0 || s.section == causeSection && i == 0 || causeClaims.in(s.folded) {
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

// statesFact reports whether a sentence that starts like an order, such as
// "Cache entries are shared", has a verb of its own.
func (s *sentence) statesFact() bool {
	return copulas.in(s.folded)
}
