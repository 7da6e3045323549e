package distill

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/vault"
)

const (
	maxWorks = 24
	// talkTurns is how many turns later a talk can still lead to work.
	talkTurns = 3
)

// takeStep adds a step to the work that it belongs to, or starts one.
func (s *Session) takeStep(st *step, recalled *recollection) {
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

func (s *Session) takeChange(st *step) {
	var earlier *talk
	if s.Talk.Turn > 0 && s.Talk.leadsTo(&st.prompt) {
		earlier = &s.Talk
	}
	w := workOf(st, earlier)
	accepted := s.Talk.Turn > 0 && st.prompt.accepts(&s.Talk.Proposal, true)
	decided := accepted && w.decide(&s.Talk, &st.prompt)
	if offer := &s.Talk.Proposal; accepted && w.Type != vault.Bugfix && len(w.Reasons) == 0 && len(offer.Reasons) > 0 {
		w.Reasons = []string{join(withStop(offer.Choice), strings.Join(offer.Reasons, " "))}
	}
	c := readCommit(st.commit)
	if last := s.lastChange(); last != nil && last.Turn == s.Turns && last.continuedBy(&c) {
		last.extend(st, &c)
		s.dropOvertaken(last)
		return
	}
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
		w.Key, w.Created, w.Kept, w.Digest, w.Opening = found.Key, found.Created, found.Kept, found.Digest, found.Opening
		*found = *w
		w = s.touch(found)
	} else {
		s.add(w)
	}
	if st.commit != "" {
		w.addCommit(c)
	}
	s.dropOvertaken(w)
	if s.Talk = (talk{}); !st.editedCode() && len(st.runs.Failures) > 0 && len(st.runs.Passed) == 0 {
		// A test that shows a fault is the diagnosis for the fix to come.
		s.Talk = talkOf(st)
		s.Talk.Turn, s.Talk.Complaint = s.Turns, true
	}
}

// dropOvertaken withdraws the findings about code that w has since changed. They
// are no longer true, but they may be why it was changed.
func (s *Session) dropOvertaken(w *work) {
	for _, found := range s.Works {
		if found.Type != vault.Discovery || found.Undone || w.Routine || !found.sharesFile(w) || termsOf(found.Request.Text, found.Answer).shared(w.topic()) < 2 {
			continue
		}
		w.Opening = w.Opening || found.Opening
		if s.touch(found).Undone = true; found.Kept && w.Cause.Text == "" && w.Type != vault.Decision {
			w.Reasons = appendNovel(w.Reasons, found.Answer)
		}
	}
}

// takeCommit gives the message of a commit to the work that it commits.
func (s *Session) takeCommit(st *step) {
	c := readCommit(st.commit)
	if c.subject == "" && len(c.changes) > 1 {
		// "Address review feedback" lists several pieces of work, a line each.
		for _, change := range c.changes {
			if w := s.uncommitted(change); w != nil && w.topic().shared(termsOf(change)) > 1 {
				order, _ := asOrder(firstSentence(change))
				s.touch(w).Title.consider(order, fromFix, w.topic())
				w.Committed = true
			}
		}
		return
	}
	best := s.uncommitted(st.commit)
	if best == nil {
		// The changes were made by the user, a script or an earlier session.
		if !st.committed || c.subject == "" || c.why == "" || s.knows(&work{Title: title{Text: c.subject}}) {
			return
		}
		best = s.add(&work{Created: st.time, Branch: st.branch, Type: cmp.Or(kindOf(cue.Fold(c.subject)), vault.Change), Request: st.prompt.request, Files: st.staged[:min(len(st.staged), maxFiles)]})
	}
	s.touch(best).addCommit(c)
	best.addRuns(st)
}

// uncommitted returns the uncommitted work that text is most about, or nil.
func (s *Session) uncommitted(text string) *work {
	subject, _, _ := strings.Cut(text, "\n")
	var best *work
	most := -1
	for _, w := range s.Works {
		topic := w.topic()
		shared := 2*topic.shared(termsOf(subject)) + topic.shared(termsOf(text)) + 3*rank(!w.Routine)
		if len(w.Files) > 0 && w.Type != vault.Discovery && !w.Rule && !w.Committed && !w.Undone && shared >= most {
			best, most = w, shared
		}
	}
	return best
}

func (s *Session) add(w *work) *work {
	s.Count++
	w.Opening = !w.Routine && !slices.ContainsFunc(s.Works, func(other *work) bool { return other.Opening && !other.Undone })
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
