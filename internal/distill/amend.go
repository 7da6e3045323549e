package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/distill/shell"
	"memvault/internal/textutil"
	"memvault/vault"
)

// explain takes a written account of why the work was needed.
func (w *work) explain(why string, weight int) {
	switch {
	case w.Type != vault.Bugfix:
		w.Reasons = append([]string{why}, slices.DeleteFunc(w.Reasons, func(r string) bool { return !novel(r, why) })...)
		w.Reasons = w.Reasons[:min(len(w.Reasons), maxPoints)]
	case weight > w.Cause.Weight:
		w.Cause = cause{Text: why, Weight: weight}
	}
}

// addCommit takes the commit's word over the agent's chat: it was written last,
// and to be kept.
func (w *work) addCommit(c commit) {
	if w.Committed && c.routine {
		return
	}
	if w.Type != vault.Decision {
		w.Type = cmp.Or(c.kind, w.Type)
	}
	if c.subject != "" && w.Title.Score < fromCommit && (w.Type != vault.Decision || w.Title.Score < fromFix+2) {
		w.Title = title{Text: c.subject, Score: fromCommit, Worth: fromCommit}
	}
	if c.why != "" && !w.Committed && (w.Type != vault.Decision || len(w.Reasons) == 0) {
		w.explain(c.why, statedCause)
		w.Unsure = w.Unsure && hedges.In(cue.Fold(c.why))
	}
	if len(strings.Join(c.changes, "")) > len(strings.Join(w.Changes, ""))/2 && !w.Committed {
		w.Changes = nil
		for _, change := range c.changes {
			w.addChange(change)
		}
	}
	w.Routine, w.Explained = w.Routine || c.routine, c.length()
	w.Committed = true
}

// continuedBy reports whether a commit is the next of a series that builds one
// thing. Fixes stay apart, since each has a cause of its own.
func (w *work) continuedBy(c *commit) bool {
	related := termsOf(c.subject).shared(termsOf(slices.Concat([]string{w.Title.Text, w.Choice}, w.Reasons)...)) > 0
	return w.Committed && !w.Routine && w.Type != vault.Bugfix && c.kind != vault.Bugfix && related
}

// extend adds such a commit. The one with the most to explain names the series.
func (w *work) extend(s *step, c *commit) {
	w.addEdits(s)
	w.addRuns(s)
	if c.routine || !s.editedCode() {
		return
	}
	other := c.subject
	if c.length() > w.Explained && w.Title.Worth == fromCommit {
		w.Title.Text, other, w.Explained = c.subject, w.Title.Text, c.length()
		if c.why != "" && w.Type != vault.Decision {
			w.explain(c.why, statedCause)
		}
	}
	w.FollowUps = appendNovel(w.FollowUps, withStop(other))
	for _, change := range append([]string{withStop(other)}, c.changes...) {
		w.addChange(change)
	}
}

func (w *work) addEdits(s *step) {
	files := textutil.Unique(append(w.Files, s.files()...))
	slices.SortStableFunc(files, func(a, b string) int { return rank(!isCode(a)) - rank(!isCode(b)) })
	w.Files = files[:min(len(files), maxFiles)]
	// Later edits may have written over earlier ones, so they come first.
	var edits []Edit
	for _, e := range slices.Backward(s.edits) {
		if len(strings.TrimSpace(e.Written)) > 10 && (isCode(e.Path) || !isCode(w.Files[0])) {
			edits = append(edits, e)
		}
	}
	edits = append(edits, w.Edits...)
	w.Edits = edits[:min(len(edits), maxEdits)]
}

func rank(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (w *work) addRuns(s *step) {
	if cured, ok := s.runs.Cured(); ok && w.Cured == "" {
		w.Error = cmp.Or(cured.Line, w.Error)
		if cured.CuredBy == cured.Command && shell.Quotable(cured.Command) {
			w.Cured = cured.Command
		}
	}
	if best := s.runs.Best(); s.editedCode() || w.Passed == "" {
		w.Passed = cmp.Or(best, w.Passed)
	}
	if s.editedCode() || len(s.runs.Passed) > 0 {
		w.Failing = textutil.Clip(s.runs.Failing.Command, 100)
	}
	// The agent's own sentence on such failures is among the loose ends.
	if oldFailures.In(cue.Fold(s.final().text)) {
		w.Failing = ""
	}
}

// absorb adds a later step to the work. Tests, lint fixes and tweaks never
// replace its cause or its title; a second attempt does.
func (w *work) absorb(s *step, later *work) {
	dropped := len(w.Files) > 0 && covers(s.undone, w.Files[0]) || corrections.In(s.prompt.opening)
	w.Files = slices.DeleteFunc(w.Files, func(file string) bool { return covers(s.undone, file) })
	w.Edits = slices.DeleteFunc(w.Edits, func(e Edit) bool { return covers(s.undone, e.Path) })
	w.addEdits(s)
	w.addRuns(s)
	later.Title.weighAgainst(w.topic())
	if text := later.Title.Text; s.prompt.overrules() {
		w.FollowUps = nil
	} else if later.Title.Score >= passingTitle && len(w.Changes) > 0 && !lintWork.In(s.prompt.order) && novel(text, w.Title.Text) {
		w.FollowUps = appendNovel(w.FollowUps, withStop(text))
	}
	if later.Routine || !s.editedCode() {
		return
	}
	if s.prompt.overrules() && len(later.Changes) > 0 && (dropped || !w.builds()) {
		if len(w.Changes) > 0 && dropped {
			w.Tried = appendNovel(w.Tried, withStop(strings.Replace(cutAt(firstSentence(w.Changes[0]), clauseEnds, 0), " now ", " ", 1)))
		}
		w.Changes, w.Checks, w.Caveats, w.Open, w.Committed = nil, nil, nil, nil, false
		if w.Type != vault.Feature {
			w.Reasons = nil
		}
		// Only a title that says what was wanted outlives the attempt.
		if w.Type != vault.Feature || w.Title.Worth <= fromChange {
			w.Title = later.Title
		}
		if w.Type == vault.Decision {
			// What was agreed no longer holds, and nothing says why.
			w.Type, w.Choice, w.Cause, w.Rejected, w.Costs = vault.Change, "", cause{}, nil, nil
		}
		if disputes.In(s.prompt.opening) {
			w.Cause = cmp.Or(later.Cause, w.Cause)
			if w.Type == vault.Change && w.Cause.Text != "" {
				w.Type = vault.Bugfix
			}
		}
	}
	if w.Title.Score < fromChange && later.Title.Score > w.Title.Score {
		w.Title = later.Title
	}
	if w.Type == vault.Bugfix && w.Cause.Weight < clearCause && later.Cause.Weight > w.Cause.Weight {
		w.Cause = later.Cause
	}
	for _, change := range later.Changes {
		w.addChange(change)
	}
	for _, points := range [...][2]*[]string{{&w.Reasons, &later.Reasons}, {&w.Rejected, &later.Rejected}, {&w.Costs, &later.Costs}, {&w.Caveats, &later.Caveats}, {&w.Checks, &later.Checks}} {
		for _, point := range *points[1] {
			*points[0] = appendNovel(*points[0], point)
		}
	}
	w.Open, w.Unconfirmed = later.Open, later.Unconfirmed
	w.Unsure = later.Unsure || hedges.In(cue.Fold(firstSentence(w.Cause.Text)))
}

// overrules reports whether the prompt says that the last attempt was wrong.
func (p *prompt) overrules() bool {
	line, _, _ := strings.Cut(p.opening, "\n")
	return width(line) < maxRequest && (disputes.In(line) || corrections.In(line))
}

// conclude takes the end of a turn whose edits came in an earlier part.
func (w *work) conclude(s *step) {
	w.addRuns(s)
	if len(w.Changes) > 0 {
		return
	}
	whole := *s
	whole.prompt, whole.edits = readPrompt(w.Request.Text), []Edit{{Path: w.Files[0]}}
	told := workOf(&whole, &talk{Cause: w.Cause, Complaint: w.Type == vault.Bugfix})
	if w.Type != vault.Decision {
		w.Type, w.Cause, w.report, w.Unsure = told.Type, told.Cause, told.report, told.Unsure
	}
	if told.Title.Score > w.Title.Score {
		w.Title = told.Title
	}
}

// justify takes the answer to a question about the approach as the reason for
// it, and reports whether the step was such an answer.
func (w *work) justify(s *step) bool {
	answer := s.final().paragraphs
	asked := termsOf(s.prompt.text)
	asks := strings.ContainsAny(s.prompt.text, "?？") && len(w.Reasons) == 0 && termsOf(w.Title.Text).shared(asked) >= 2 ||
		strings.HasPrefix(s.prompt.order, "why ") && !s.prompt.complains() && termsOf(w.Changes...).shared(asked) >= 2
	if !asks || !s.prompt.typed() || len(answer) == 0 || answer[0].sentences[0].dependent() || answer[0].sentences[0].mood != plain {
		return false
	}
	why := answer[0].whole()
	if folded := cue.Fold(why); !reasons.In(folded) || hedges.In(folded) || len(why) > maxPassage || !novel(why, w.Cause.Text) {
		return false
	}
	w.Reasons = appendNovel(w.Reasons, why)
	return true
}
