package distill

import (
	"slices"
	"strconv"
	"strings"

	"memvault/internal/textutil"
	"memvault/vault"
)

const (
	maxWorks = 24
	maxRead  = 6
	// talkTurns is how many turns later a talk can still lead to work.
	talkTurns = 3
)

// takeStep adds a step to the work that it belongs to, or starts one.
func (s *Session) takeStep(st *step, recalled *recollection) {
	for _, file := range st.read {
		if len(s.Read) < maxRead && isCode(file) {
			s.Read = textutil.Unique(append(s.Read, file))
		}
	}
	if s.Turns-s.Talk.Turn > talkTurns {
		s.Talk = talk{}
	}
	switch last := s.lastChange(); {
	case last != nil && st.takesBack(last):
		s.touch(last).Undone = true
	case len(st.edits) > 0 && st.saysUndone():
		// The agent tried something and took it back.
	case len(st.edits) > 0:
		s.takeChange(st)
	case st.commit != "":
		s.takeCommit(st)
	default:
		s.takeTalk(st, recalled)
	}
}

// takesBack reports whether the step undoes earlier work and does nothing else.
func (s *step) takesBack(w *work) bool {
	asked := s.prompt.typed() && reversals.in(s.prompt.opening)
	if len(s.edits) == 0 && covers(s.undone, w.Files[0]) {
		return asked || s.saysUndone() || !w.Committed
	}
	return asked && s.saysUndone() && (slices.Contains(s.files(), w.Files[0]) || len(s.edits) == 0 && len(s.undone) == 0)
}

// saysUndone reports whether the last message tells of changes taken back, and
// of none that stay.
func (s *step) saysUndone() bool {
	undone := false
	for p := range everyParagraph(s.final().paragraphs) {
		for i := range p.sentences {
			said := &p.sentences[i]
			_, more, _ := strings.Cut(said.folded, " and ")
			switch {
			case undoings.in(said.folded) && imperativeOf(firstWord(more)) == "":
				undone = true
			case said.finished:
				return false
			}
		}
	}
	return undone
}

func (s *Session) takeChange(st *step) {
	var earlier *talk
	if s.Talk.Turn > 0 && s.Talk.leadsTo(&st.prompt) {
		earlier = &s.Talk
	}
	w := workOf(st, earlier)
	decided := s.Talk.Turn > 0 && st.prompt.accepts(&s.Talk.Proposal, true) && w.decide(&s.Talk, &st.prompt)
	c := readCommit(st.commit)
	// A closing message often sums up the whole session.
	if own := slices.DeleteFunc(slices.Clone(w.Changes), s.reported); len(own) > 0 {
		w.Changes = own
	}
	w.Routine = w.Routine || c.routine
	if owner := s.ownerOf(st, w); owner != nil && !decided {
		s.touch(owner).absorb(st, w)
		w = owner
	} else if found := s.find(s.Talk.Discovery); found != nil && (decided || earlier != nil && w.Type == vault.Bugfix && !w.Routine) {
		// The finding was the first half of this work.
		w.Key, w.Created, w.Kept, w.Digest = found.Key, found.Created, found.Kept, found.Digest
		*found = *w
		w = s.touch(found)
	} else {
		s.add(w)
	}
	if st.commit != "" {
		w.addCommit(c)
	}
	s.Talk = talk{}
}

// reported says whether a change is the subject of an earlier note.
func (s *Session) reported(change string) bool {
	said := termsOf(firstSentence(change))
	return slices.ContainsFunc(s.Works, func(w *work) bool {
		return len(w.Edits) > 0 && said.shared(termsOf(w.Title.Text)) >= 3 && (termsOf(w.Title.Text).within(said, 70) || !novel(change, w.Changes...) || said.within(termsOf(w.Title.Text, w.written()), 60))
	})
}

// ownerOf returns the earlier work that a step carries on, or nil.
func (s *Session) ownerOf(st *step, own *work) *work {
	asked := termsOf(st.prompt.request.Text)
	reply := st.prompt.text != "" && !st.prompt.request.Standalone || followUps.in(st.prompt.opening)
	for i, w := range slices.Backward(s.Works) {
		if w.Undone || w.Rule || w.Type == vault.Discovery || s.Turns-w.Turn > talkTurns+2 {
			continue
		}
		latest := !slices.ContainsFunc(s.Works[i+1:], func(later *work) bool { return len(later.Edits) > 0 && !later.Routine })
		sameFile := slices.ContainsFunc(own.Files, func(file string) bool { return slices.Contains(w.Files, file) })
		related := asked.within(w.topic(), 60)
		switch {
		case w.Type == vault.Decision && len(w.Files) == 0:
			// It was agreed, and is now carried out.
			if latest && (len(asked) < 2 || related) {
				return w
			}
		case own.Routine:
			if sameFile || latest && !w.Routine && (reply || related || w.Turn == s.Turns || len(asked) < 5 && tests.in(st.prompt.order)) {
				return w
			}
		case w.Routine || !latest || w.Turn == s.Turns && w.Committed:
		case st.prompt.overrules() && (sameFile || reply || related),
			!st.prompted && !w.Committed,
			w.Unsure && len(w.Changes) == 0 && (sameFile || reply),
			sameFile && !w.Committed && (reply || related) && (own.Cause.Weight < clearCause || !novel(own.Cause.Text, w.Cause.Text)):
			return w
		}
	}
	return nil
}

// takeCommit gives the message of a commit to the work that it commits.
func (s *Session) takeCommit(st *step) {
	said := termsOf(st.commit)
	var best *work
	most := -1
	for _, w := range s.Works {
		if shared := 2*w.topic().shared(said) + rank(!w.Routine); len(w.Files) > 0 && w.Type != vault.Discovery && !w.Rule && !w.Committed && !w.Undone && shared >= most {
			best, most = w, shared
		}
	}
	if best != nil {
		s.touch(best).addCommit(readCommit(st.commit))
		best.addRuns(st)
	}
}

// takeTalk takes a step that changed nothing: an answer, or an agreement.
func (s *Session) takeTalk(st *step, recalled *recollection) {
	if last := s.lastChange(); last != nil && s.Turns-last.Turn <= 1 {
		if !st.prompted {
			s.touch(last).conclude(st)
			return
		}
		if disputes.in(st.prompt.order) && complaints.in(st.prompt.opening) && !strings.ContainsAny(st.prompt.order, "?？") {
			s.touch(last).Unsure = true
		}
	}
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
	if w := discoveryOf(st, &t, recalled.terms()); w != nil && !s.knows(w) {
		t.Discovery = s.add(w).Key
	}
	// A question in between leaves a proposal standing; a refusal does not.
	if t.Discovery != "" || t.Cause.Text != "" || t.Proposal.Choice != "" || len(t.Proposal.Options) > 0 || !strings.ContainsAny(st.prompt.text, "?？") {
		s.Talk = t
	}
}

// conclude takes the end of a turn whose edits came in an earlier part.
func (w *work) conclude(st *step) {
	w.addRuns(st)
	if len(w.Changes) == 0 {
		if found := findCause(st.messages); w.Type == vault.Bugfix && found.Weight > w.Cause.Weight {
			w.Cause = found
		}
		w.report = readReport(st.messages, w.Cause.Text, w.Routine)
	}
	if found := findTitle(st.messages, w.topic(), w.Routine); found.Score > w.Title.Score {
		w.Title = found
	}
}

// knows reports whether a discovery only says again what another note says.
func (s *Session) knows(discovery *work) bool {
	said := termsOf(discovery.Title.Text, firstSentence(discovery.Finding))
	return slices.ContainsFunc(s.Works, func(w *work) bool {
		return !w.Undone && said.within(termsOf(append([]string{w.Title.Text, w.Cause.Text, w.Choice, w.Finding}, w.Changes...)...), 70)
	})
}

// takeRules takes the rules that a prompt lays down, changes or takes back.
func (s *Session) takeRules(st *step, recalled *recollection) {
	if retraction.in(st.prompt.opening) && st.prompt.typed() {
		for _, w := range slices.Backward(s.Works) {
			if w.Rule && !w.Undone && s.Turns-w.Turn <= 1 {
				s.touch(w).Undone = true
			}
		}
	}
	for _, rule := range rulesOf(st) {
		if recalled.has(rule.Title.Text) || slices.ContainsFunc(s.Works, func(w *work) bool { return w.Title.Text == rule.Title.Text && !w.Undone }) {
			continue
		}
		said := termsOf(rule.Choice)
		for _, w := range s.Works {
			switch {
			case w.Undone:
			case w.Rule && w.Turn < s.Turns && st.prompt.overrules() && termsOf(rule.Title.Text).within(termsOf(w.Choice), 50):
				rule.Replaces = w.Key
			case w.Type == vault.Bugfix && !w.Routine && !w.Unsure && !w.sensitive() && said.shared(w.topic()) >= 3:
				// The fix that prompted the rule shows where it applies.
				rule.Cause, rule.Files, rule.Edits = w.Cause, w.Files, w.Edits
			}
		}
		s.add(rule)
	}
}

func (s *Session) add(w *work) *work {
	s.Count++
	w.Key = strconv.Itoa(s.Count)
	s.Works = append(s.Works, s.touch(w))
	return w
}

// touch marks a work as one whose note may have changed in this turn.
func (s *Session) touch(w *work) *work {
	w.Turn = s.Turns
	return w
}

func (s *Session) find(key string) *work {
	if i := slices.IndexFunc(s.Works, func(w *work) bool { return w.Key == key }); i >= 0 {
		return s.Works[i]
	}
	return nil
}

// lastChange returns the work that last edited something, or nil.
func (s *Session) lastChange() *work {
	var last *work
	for _, w := range s.Works {
		if len(w.Files) > 0 && !w.Rule && w.Type != vault.Discovery && !w.Undone && (last == nil || w.Turn >= last.Turn) {
			last = w
		}
	}
	return last
}

// forget bounds the session by dropping old works, those in the inbox first.
// Their notes stay as they are.
func (s *Session) forget() {
	for len(s.Works) > maxWorks {
		oldest := max(slices.IndexFunc(s.Works[:maxWorks/2], func(w *work) bool { return !w.Kept }), 0)
		s.Works = slices.Delete(s.Works, oldest, oldest+1)
	}
}
