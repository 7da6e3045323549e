package distill

import (
	"cmp"
	"strings"
	"time"

	"memvault/vault"
)

const (
	maxFiles = 12
	maxEdits = 6
)

// A work is one note in the making: a piece of work, a finding or a rule.
type work struct {
	Key     string    `json:"key"`
	Turn    int       `json:"turn"` // the last that added to it
	Created time.Time `json:"created"`
	Branch  string    `json:"branch,omitempty"`
	Type    string    `json:"type"`
	Title   title     `json:"title"`
	Request request   `json:"request,omitzero"`

	Cause cause `json:"cause,omitzero"`
	report
	// Choice is what was decided, Rule says that the user laid it down, and
	// Finding is the whole text of a discovery.
	Choice  string `json:"choice,omitempty"`
	Rule    bool   `json:"rule,omitempty"`
	Finding string `json:"finding,omitempty"`

	// Tried are the earlier attempts that were dropped.
	Tried []string `json:"tried,omitempty"`

	Error string `json:"error,omitempty"`
	// Commands: one that the work cured, one that passed, one that still fails.
	Cured   string   `json:"cured,omitempty"`
	Passed  string   `json:"passed,omitempty"`
	Failing string   `json:"failing,omitempty"`
	Files   []string `json:"files,omitempty"`
	Edits   []Edit   `json:"edits,omitempty"`

	// Routine and Unsure keep the note in the inbox.
	Routine   bool   `json:"routine,omitempty"`
	Unsure    bool   `json:"unsure,omitempty"`
	Committed bool   `json:"committed,omitempty"`
	Replaces  string `json:"replaces,omitempty"`
	// Undone and Saved (by the agent itself) leave no note to write.
	Undone bool `json:"undone,omitempty"`
	Saved  bool `json:"saved,omitempty"`

	// Kept and Digest describe the draft that was last returned.
	Kept   bool   `json:"kept,omitempty"`
	Digest string `json:"digest,omitempty"`
}

// workOf returns what a step that changed something amounts to on its own.
// earlier is the talk that led to it, if any.
func workOf(s *step, earlier *talk) *work {
	w := &work{Created: s.time, Branch: s.branch, Request: s.prompt.request, Cause: findCause(s.messages), Error: s.prompt.pastedError()}
	complaint := s.prompt.complains()
	if earlier != nil {
		if earlier.Cause.Weight > w.Cause.Weight {
			w.Cause = earlier.Cause
		}
		if !w.Request.Standalone && earlier.Request.Standalone {
			w.Request = earlier.Request
		}
		w.Error, complaint = cmp.Or(w.Error, earlier.Error), complaint || earlier.Complaint
	}
	w.addEdits(s)
	w.Routine = w.isRoutine(s)
	heading, context := planTitle(s.prompt.plan), planContext(s.prompt.plan)
	if w.Type = w.typeOf(s, complaint, context); w.Type != vault.Bugfix && !s.prompt.overrules() {
		// Whatever went wrong was a stumble on the way.
		w.Cause = cause{}
	}
	minor := w.Routine || !s.editedCode()
	w.report = readReport(s.messages, w.Cause.Text, minor)
	if context != "" {
		w.explain(context, statedCause-1)
	}
	w.addRuns(s)
	w.Unsure = s.interrupted || hedges.in(fold(firstSentence(w.Cause.Text))) || doubts.in(fold(s.final().text))

	w.Title = findTitle(s.messages, termsOf(w.Cause.Text, w.Request.Text, context), minor)
	if s.subject != "" && termsOf(s.subject).shared(termsOf(w.Title.Text)) == 0 {
		w.Title.Text = strings.TrimSuffix(s.subject+": "+w.Title.Text, ": ")
	}
	w.Title.consider(heading, fromPlan, nil)
	if order := courtesies.strip(w.Request.Text); w.Request.Standalone && kindOf(fold(order)) != "" && !hasCJK(order) && s.subject == "" {
		w.Title.consider(strings.TrimRight(order, "?"), fromRequest, nil)
	}
	w.Type = cmp.Or(w.Type, kindOf(fold(w.Title.Text)), vault.Change)
	return w
}

// typeOf returns the type of work that was asked for, or "" if that is unclear.
func (w *work) typeOf(s *step, complaint bool, planned string) string {
	if kind := cmp.Or(kindOf(fold(planTitle(s.prompt.plan))), kindOf(s.prompt.order)); kind != "" {
		return kind
	}
	switch {
	case s.prompt.plan != "" && !complaint && !breakages.in(fold(planned)):
		return vault.Feature
	case complaint, s.prompt.plan != "":
		return vault.Bugfix
	case w.Cause.Midway:
		return ""
	// A bare description of what happens, met with an explanation, is a bug report.
	case (w.Request.Statement || s.announcesFix()) && w.Cause.Weight > someCause, w.Cause.Weight > clearCause:
		return vault.Bugfix
	}
	return ""
}

// isRoutine tells lint fixes and edits of tests or documents from real work.
func (w *work) isRoutine(s *step) bool {
	cause := sentence{}
	cause.set(firstSentence(w.Cause.Text))
	if w.Cause.Text == "" && w.Request.Statement {
		cause.set(w.Request.Text)
	}
	flaky := flakes.in(s.prompt.opening) && w.Cause.Weight >= clearCause
	at, _ := lintWork.find(s.prompt.order)
	asked := at >= 0 && at < 40 && !strings.Contains(s.prompt.order[:at], " and ")
	asked = asked || reviewRounds.in(s.prompt.order) && w.Cause.Weight <= clearCause
	return asked || lintWork.in(cause.folded) || slips.in(cause.folded) || !flaky && len(s.edits) > 0 && (!s.editedCode() || cause.aboutTests() && !causeClaims.in(fold(s.final().text)))
}

// builds reports whether the work makes something new.
func (w *work) builds() bool {
	return w.Type == vault.Feature || w.Type == vault.Refactor || w.Type == vault.Decision
}

// written returns the text of the work's edits.
func (w *work) written() string {
	var all strings.Builder
	for _, e := range w.Edits {
		all.WriteString(e.Path + "\n" + e.Written + "\n")
	}
	return all.String()
}

// topic returns the terms of what the work is about.
func (w *work) topic() terms {
	return termsOf(append([]string{w.Title.Text, w.Request.Text, w.Cause.Text, w.Choice}, w.Changes...)...)
}
