package distill

import (
	"slices"
	"strings"

	"memvault/vault"
)

// takesBack reports whether the step undoes earlier work and does nothing else.
func (s *step) takesBack(w *work) bool {
	asked := s.prompt.typed() && reversals.In(s.prompt.opening)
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
			case undoings.In(said.folded) && imperativeOf(firstWord(more)) == "":
				undone = true
			case said.finished:
				return false
			}
		}
	}
	return undone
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
	reply := st.prompt.text != "" && !st.prompt.request.Standalone || followUps.In(st.prompt.opening)
	open := slices.DeleteFunc(slices.Clone(s.Works), func(w *work) bool {
		return w.Undone || w.Rule || w.Type == vault.Discovery || s.Turns-w.Turn > talkTurns+2
	})
	// Routine edits go with the work that touched their files, if there is any.
	placed := slices.ContainsFunc(open, own.sharesFile)
	for i, w := range slices.Backward(open) {
		latest := !slices.ContainsFunc(open[i+1:], func(later *work) bool { return len(later.Edits) > 0 && !later.Routine })
		sameFile := own.sharesFile(w)
		related := asked.within(w.topic(), 60)
		switch {
		case w.Type == vault.Decision && len(w.Files) == 0:
			// It was agreed, and is now carried out.
			if latest && (len(asked) < 2 || related) {
				return w
			}
		case own.Routine:
			if sameFile || !placed && latest && !w.Routine && (reply || related || w.Turn == s.Turns || len(asked) < 5 && tests.In(st.prompt.order)) {
				return w
			}
		case w.Routine || !latest || w.Turn == s.Turns:
		case st.prompt.overrules() && (sameFile || reply || related),
			!st.prompted && !w.Committed,
			sameFile && !w.Committed && own.Type == vault.Change && st.prompt.typed(),
			// A fault in what this session has just built was never the repository's.
			sameFile && !w.Committed && own.Type == vault.Bugfix && w.builds() && (reply || asked.shared(w.topic()) > 0),
			w.Unsure && len(w.Changes) == 0 && (sameFile || reply),
			sameFile && !w.Committed && (reply || related) && (own.Cause.Weight < clearCause || !novel(own.Cause.Text, w.Cause.Text)):
			return w
		}
	}
	return nil
}

func (w *work) sharesFile(other *work) bool {
	return slices.ContainsFunc(w.Files, func(file string) bool { return slices.Contains(other.Files, file) })
}
