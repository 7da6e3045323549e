package distill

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
		Complaint: s.prompt.complains(),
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
