package distill

import (
	"cmp"
	"strings"
	"time"

	"memvault/internal/distill/cue"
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
	// Finding is the whole text of a discovery, and Answer its chief sentence.
	Choice  string `json:"choice,omitempty"`
	Rule    bool   `json:"rule,omitempty"`
	Finding string `json:"finding,omitempty"`
	Answer  string `json:"answer,omitempty"`
	// Opening marks the session's first real work, which later work often serves.
	Opening bool `json:"opening,omitempty"`
	// Upgrade says that a dependency went to another version.
	Upgrade bool `json:"upgrade,omitempty"`
	// Unconfirmed says that the agent only expects a well-founded fix to work.
	Unconfirmed bool `json:"unconfirmed,omitempty"`

	// Tried are the earlier attempts that were dropped, and FollowUps the
	// titles of what later turns added.
	Tried     []string `json:"tried,omitempty"`
	FollowUps []string `json:"follow_ups,omitempty"`

	Error string `json:"error,omitempty"`
	// Commands: one that the work cured, one that passed, one that still fails.
	Cured   string   `json:"cured,omitempty"`
	Passed  string   `json:"passed,omitempty"`
	Failing string   `json:"failing,omitempty"`
	Files   []string `json:"files,omitempty"`
	Edits   []Edit   `json:"edits,omitempty"`

	// Explained is the length of the body of the commit that gave the title.
	Explained int `json:"explained,omitempty"`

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
		// What is found while fixing it is surer than what was thought before.
		if earlier.Cause.Weight > w.Cause.Weight && (w.Cause.Weight < clearCause || w.Cause.Midway || !earlier.Guessed) {
			w.Cause = earlier.Cause
		}
		if !w.Request.Standalone && (earlier.Request.Standalone || earlier.Error != "") {
			w.Request = earlier.Request
		}
		w.Error, complaint = cmp.Or(w.Error, earlier.Error), complaint || earlier.Complaint
	}
	if w.Cause.Weight <= someCause && w.Request.Statement && w.Request.Standalone {
		w.Cause = cmp.Or(diagnosisOf(s.messages, termsOf(w.Request.Text, s.final().text)), w.Cause)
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
	if w.Type != vault.Bugfix && len(w.Reasons) == 0 && w.Request.Need != "" {
		w.Reasons = []string{w.Request.Need}
	}
	w.addRuns(s)
	// "This should fix it" is a guess, unless a plain cause and a test stand behind it.
	said := cue.Fold(s.final().text)
	w.Unconfirmed = w.Type == vault.Bugfix && expectations.In(said)
	w.Unsure = s.interrupted || hedges.In(cue.Fold(firstSentence(w.Cause.Text))) || doubts.In(said) ||
		expectations.In(said) && (w.Cause.Weight < clearCause || w.Passed == "")

	w.Title = findTitle(s.messages, termsOf(w.Cause.Text, w.Request.Text, w.Error, context), minor)
	if len(w.Changes) > 0 && w.Title.Text == "" && !pastStates.In(cue.Fold(w.Changes[0])) {
		w.Title.consider(firstSentence(w.Changes[0]), fromRemark, termsOf(w.Cause.Text, w.Request.Text, context))
		w.Title.Terse = true
	}
	if s.subject != "" && termsOf(s.subject).shared(termsOf(w.Title.Text)) == 0 {
		w.Title.Text = strings.TrimSuffix(s.subject+": "+w.Title.Text, ": ")
	}
	w.Title.consider(heading, fromPlan, nil)
	if order := courtesies.Strip(w.Request.Text); w.Request.Standalone && kindOf(cue.Fold(order)) != "" && !hasCJK(order) && s.subject == "" {
		w.Title.consider(strings.TrimRight(order, "?"), fromRequest, nil)
	}
	if w.Upgrade = isUpgrade(s.prompt.order); w.Upgrade {
		w.Title = cmp.Or(upgradeTitle(w.Changes), w.Title)
	}
	w.Type = cmp.Or(w.Type, kindOf(cue.Fold(w.Title.Text)), vault.Change)
	if w.Routine && w.Type == vault.Bugfix && w.Cause.Text == "" {
		w.Type = vault.Change
	}
	return w
}

// typeOf returns the type of work that was asked for, or "" if that is unclear.
func (w *work) typeOf(s *step, complaint bool, planned string) string {
	if kind := cmp.Or(kindOf(cue.Fold(planTitle(s.prompt.plan))), kindOf(s.prompt.order)); kind != "" {
		return kind
	}
	switch {
	case isUpgrade(s.prompt.order):
		return vault.Change
	case s.prompt.plan != "" && !complaint && !breakages.In(cue.Fold(planned)):
		return vault.Feature
	// An order that follows pasted output may well ask for something new.
	case complaint && (!isVerb(firstWord(s.prompt.order)) || w.Cause.Weight >= clearCause), s.prompt.plan != "":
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
	flaky := flakes.In(s.prompt.opening) && w.Cause.Weight >= clearCause
	at, _ := lintWork.Find(s.prompt.order)
	asked := at >= 0 && at < 40 && !strings.Contains(s.prompt.order[:at], " and ") || rebases.In(s.prompt.order)
	asked = asked || reviewRounds.In(s.prompt.order) && w.Cause.Weight <= clearCause
	return asked || lintWork.In(cause.folded) || slips.In(cause.folded) || !flaky && len(s.edits) > 0 && (!s.editedCode() || cause.aboutTests() && !causeClaims.In(cue.Fold(s.final().text)))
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
