package distill

import (
	"cmp"
	"slices"
	"strconv"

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
	c := readCommit(st.commit)
	if best == nil {
		// The changes were made by the user, a script or an earlier session.
		if !st.committed || c.subject == "" || c.why == "" || s.knows(&work{Title: title{Text: c.subject}}) {
			return
		}
		best = s.add(&work{Created: st.time, Branch: st.branch, Type: cmp.Or(kindOf(fold(c.subject)), vault.Change), Request: st.prompt.request, Files: st.staged[:min(len(st.staged), maxFiles)]})
	}
	s.touch(best).addCommit(c)
	best.addRuns(st)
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
