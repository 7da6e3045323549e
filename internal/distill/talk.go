package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/vault"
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
	// Guessed says that the agent was not sure of itself.
	Guessed bool `json:"guessed,omitempty"`
	// Discovery is the Key of the note that the turn left, if it left one.
	Discovery string `json:"discovery,omitempty"`
}

func talkOf(s *step) talk {
	t := talk{
		Request:   s.prompt.request,
		Complaint: s.prompt.complains(),
		Error:     s.prompt.pastedError(),
		Cause:     findCause(s.messages),
		Proposal:  readProposal(s.final().paragraphs),
	}
	hedged := 0
	for _, text := range splitSentences(s.final().text) {
		hedged += rank(hedges.In(cue.Fold(text)))
	}
	t.Guessed = hedged > 2 || hedges.In(cue.Fold(firstSentence(t.Cause.Text)))
	if line := s.runs.LastError(); line != "" {
		t.Error = line
	}
	return t
}

// leadsTo reports whether a later prompt goes on from the talk.
func (t *talk) leadsTo(p *prompt) bool {
	asked := termsOf(p.request.Text)
	about := termsOf(t.Request.Text, t.Cause.Text, t.Proposal.Choice)
	return len(asked) < 2 || asked.shared(about) >= 2 || !p.request.Standalone && (asked.shared(about) > 0 || acceptances.Prefix(p.opening) > 0)
}

// takeTalk takes a step that changed nothing: an answer, or an agreement.
func (s *Session) takeTalk(st *step, recalled *recollection) {
	if last := s.lastChange(); last != nil && s.Turns-last.Turn <= 1 && !st.prompted {
		s.touch(last).conclude(st)
		return
	}
	s.takeVerdict(st)
	if s.Talk.Turn > 0 && st.prompt.accepts(&s.Talk.Proposal, false) {
		w := &work{Created: st.time, Branch: st.branch, Request: s.Talk.Request}
		if w.decide(&s.Talk, &st.prompt) {
			if found := s.find(s.Talk.Discovery); found != nil {
				s.touch(found).Undone = true
			}
			s.add(w)
			s.Talk = talk{}
			return
		}
	}
	t := talkOf(st)
	t.Turn = s.Turns
	if s.Talk.Turn == s.Turns-1 && s.Talk.Complaint && t.Error == "" && (!t.Request.Standalone || deictics.In(st.prompt.order) || s.Talk.leadsTo(&st.prompt)) {
		// The same investigation goes on.
		t.Complaint, t.Error = true, s.Talk.Error
		if t.Cause.Weight < s.Talk.Cause.Weight {
			t.Cause, t.Guessed = s.Talk.Cause, t.Guessed || s.Talk.Guessed
		}
		t.Discovery = s.Talk.Discovery
		if s.Talk.Request.Standalone || t.Error != "" {
			t.Request = s.Talk.Request
		}
	}
	if s.Talk.Turn == s.Turns-1 && !t.Request.Standalone && s.Talk.Request.Standalone && deictics.In(st.prompt.order) {
		t.Request = s.Talk.Request // which is what "it" stands for
	}
	if w := discoveryOf(st, &t, recalled); w != nil && !s.knows(w) {
		if earlier := s.find(t.Discovery); earlier != nil && !earlier.Kept {
			s.touch(earlier).Undone = true
		}
		t.Discovery = s.add(w).Key
	}
	// A question in between leaves a proposal standing; a refusal does not.
	if t.Discovery != "" || t.Cause.Text != "" || t.Proposal.Choice != "" || len(t.Proposal.Options) > 0 || !strings.ContainsAny(st.prompt.text, "?？") {
		s.Talk = t
	}
}

// takeVerdict takes what a step says of the work just before it.
func (s *Session) takeVerdict(st *step) {
	p := &st.prompt
	if last := s.lastChange(); last != nil {
		switch age := s.Turns - last.Turn; {
		case age <= 1 && disputes.In(p.order) && complaints.In(p.opening) && !strings.ContainsAny(p.order, "?？"):
			s.touch(last).Unsure = true
		case age <= talkTurns && last.justify(st):
			s.touch(last)
		}
	}
	if n := len(s.Works); n > 0 && secondThoughts.In(p.opening) && len(rulesOf(st)) == 0 {
		if last := s.Works[n-1]; last.Type == vault.Decision && s.Turns-last.Turn == 1 {
			s.touch(last).Unsure = true
		}
	}
}

// knows reports whether a discovery only says again what another note says.
func (s *Session) knows(discovery *work) bool {
	said := termsOf(discovery.Title.Text, firstSentence(discovery.Finding))
	return slices.ContainsFunc(s.Works, func(w *work) bool {
		return !w.Undone && said.within(termsOf(append([]string{w.Title.Text, w.Cause.Text, w.Choice, w.Finding}, w.Changes...)...), 70)
	})
}
