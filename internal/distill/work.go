package distill

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"memvault/internal/textutil"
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
	order := s.prompt.order
	complaint := complaints.in(s.prompt.opening)
	if earlier != nil {
		if earlier.Cause.Weight > w.Cause.Weight {
			w.Cause = earlier.Cause
		}
		if !w.Request.Standalone && earlier.Request.Standalone {
			w.Request = earlier.Request
		}
		w.Error, complaint = cmp.Or(w.Error, earlier.Error), complaint || earlier.Complaint
	}
	// A bare description of what happens, met with an explanation, is a bug report.
	complaint = complaint || w.Error != "" || w.Request.Statement && w.Cause.Weight > someCause
	w.addEdits(s)
	w.Routine = w.isRoutine(s)
	heading := planTitle(s.prompt.plan)
	if w.Type = cmp.Or(kindOf(fold(heading)), kindOf(order)); w.Type == "" && (complaint || w.Cause.Weight >= clearCause) {
		w.Type = vault.Bugfix
	}
	if w.Type != vault.Bugfix && !s.prompt.overrules() {
		// Whatever went wrong was a stumble on the way.
		w.Cause = cause{}
	}
	w.report = readReport(s.messages, w.Cause.Text, w.Routine || !s.editedCode())
	if context := planContext(s.prompt.plan); context != "" {
		w.explain(context, statedCause-1)
	}
	w.addRuns(s)
	w.Unsure = s.interrupted || hedges.in(fold(firstSentence(w.Cause.Text))) || doubts.in(fold(s.final().text))

	topic := termsOf(w.Cause.Text, w.Request.Text)
	w.Title = findTitle(s.messages, topic, w.Routine || !s.editedCode())
	w.Title.consider(heading, fromPlan, nil)
	if text := courtesies.strip(w.Request.Text); w.Request.Standalone && kindOf(fold(text)) != "" && !hasCJK(text) {
		w.Title.consider(strings.TrimRight(text, "?"), fromRequest, nil)
	}
	w.Type = cmp.Or(w.Type, kindOf(fold(w.Title.Text)), unnamedType(heading, w.Changes))
	return w
}

// unnamedType returns the type of work that nobody named: a feature if it was
// planned and starts with an addition.
func unnamedType(heading string, changes []string) string {
	if heading != "" && len(changes) > 0 {
		if order, _ := asOrder(changes[0]); kindOf(fold(order)) == vault.Feature {
			return vault.Feature
		}
	}
	return vault.Change
}

// isRoutine tells lint fixes and edits of tests or documents from real work.
func (w *work) isRoutine(s *step) bool {
	cause := sentence{}
	cause.set(firstSentence(w.Cause.Text))
	flaky := flakes.in(s.prompt.opening) && w.Cause.Weight >= clearCause
	at, _ := lintWork.find(s.prompt.order)
	asked := at >= 0 && at < 40 && !strings.Contains(s.prompt.order[:at], " and ")
	return asked || lintWork.in(cause.folded) || !flaky && len(s.edits) > 0 && (!s.editedCode() || cause.aboutTests() && !causeClaims.in(fold(s.final().text)))
}

// explain takes a written account of why the work was needed.
func (w *work) explain(why string, weight int) {
	switch {
	case w.Type != vault.Bugfix:
		w.Reasons = append([]string{why}, slices.DeleteFunc(w.Reasons, func(r string) bool { return !novel(r, why) })...)
		w.Reasons = w.Reasons[:min(len(w.Reasons), maxPoints)]
	case weight > w.Cause.Weight:
		w.Cause = cause{why, weight}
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
	if c.subject != "" && w.Title.Score < fromCommit && (w.Type != vault.Decision || w.Title.Score < fromFix) {
		w.Title = title{Text: c.subject, Score: fromCommit}
	}
	if c.why != "" && !w.Committed {
		w.explain(c.why, statedCause)
		w.Unsure = w.Unsure && hedges.in(fold(c.why))
	}
	if len(strings.Join(c.changes, "")) > len(strings.Join(w.Changes, ""))/2 && !w.Committed {
		w.Changes = nil
		for _, change := range c.changes {
			w.addChange(change)
		}
	}
	w.Routine = w.Routine || c.routine
	w.Committed = true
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
	if cured := s.runs.cured(); cured.cured && w.Cured == "" {
		w.Error = cmp.Or(cured.line, w.Error)
		if quotable(cured.command) {
			w.Cured = cured.command
		}
	}
	if best := s.runs.best(); s.editedCode() || w.Passed == "" {
		w.Passed = cmp.Or(best, w.Passed)
	}
	if s.editedCode() || len(s.runs.passed) > 0 {
		w.Failing = textutil.Clip(s.runs.failing, 100)
	}
}

// absorb adds a later step to the work. Tests, lint fixes and tweaks never
// replace its cause or its title; a second attempt does.
func (w *work) absorb(s *step, later *work) {
	dropped := len(w.Files) > 0 && covers(s.undone, w.Files[0]) || corrections.in(s.prompt.opening)
	w.Files = slices.DeleteFunc(w.Files, func(file string) bool { return covers(s.undone, file) })
	w.Edits = slices.DeleteFunc(w.Edits, func(e Edit) bool { return covers(s.undone, e.Path) })
	w.addEdits(s)
	w.addRuns(s)
	if later.Routine || !s.editedCode() {
		return
	}
	if s.prompt.overrules() && len(later.Changes) > 0 {
		if len(w.Changes) > 0 && dropped {
			w.Rejected = appendNovel(w.Rejected, gist(w.Changes[0]))
		}
		w.Changes, w.Reasons, w.Checks, w.Open, w.Committed = nil, nil, nil, nil, false
		w.Title = cmp.Or(later.Title, w.Title)
		if disputes.in(s.prompt.opening) {
			w.Cause = cmp.Or(later.Cause, w.Cause)
		}
	}
	if w.Title.Score < passingTitle && later.Title.Score > w.Title.Score {
		w.Title = later.Title
	}
	if w.Type == vault.Bugfix && w.Cause.Weight < clearCause && later.Cause.Weight > w.Cause.Weight {
		w.Cause = later.Cause
	}
	for _, change := range later.Changes {
		w.addChange(change)
	}
	for _, points := range [...][2]*[]string{{&w.Reasons, &later.Reasons}, {&w.Rejected, &later.Rejected}, {&w.Costs, &later.Costs}, {&w.Checks, &later.Checks}} {
		for _, point := range *points[1] {
			*points[0] = appendNovel(*points[0], point)
		}
	}
	w.Open = later.Open
	w.Unsure = later.Unsure || hedges.in(fold(firstSentence(w.Cause.Text)))
}

// overrules reports whether the prompt says that the last attempt was wrong.
func (p *prompt) overrules() bool {
	line, _, _ := strings.Cut(p.opening, "\n")
	return width(line) < maxRequest && (disputes.in(line) || corrections.in(line))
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

// sensitive reports whether the note would tell a reader of the repository
// about a hole in its security.
func (w *work) sensitive() bool {
	if w.Rule {
		return false
	}
	for _, text := range slices.Concat([]string{w.Title.Text, w.Request.Text, w.Cause.Text, w.Finding}, w.Changes, w.Reasons, w.Open) {
		for _, sentence := range splitSentences(strings.ToLower(plainText(text))) {
			if vulnerabilities.in(sentence) || secrets.in(sentence) && exposures.in(sentence) {
				return true
			}
		}
	}
	return false
}

// deserves reports whether the note is good enough to put before the team.
func (w *work) deserves() bool {
	if w.Routine || w.Unsure || w.Failing != "" || w.sensitive() {
		return false
	}
	titled := w.Title.Score >= passingTitle
	described := len(w.Changes) > 0 || w.Title.Score >= fromCommit
	reasoned := len(w.Reasons) > 0 || reasons.in(fold(strings.Join(w.Changes, " ")))
	switch w.Type {
	case vault.Bugfix:
		return (titled || w.symptom() != "") && described && (w.Cause.Text != "" || w.symptom() != "" && reasoned)
	case vault.Decision:
		return titled && (w.Rule || reasoned || reasons.in(fold(w.Choice)))
	case vault.Discovery:
		return titled
	}
	return titled && described && reasoned && len(w.Files) > 0
}

// symptom returns the request, if it describes what was wrong.
func (w *work) symptom() string {
	if w.Type == vault.Bugfix && w.Request.Standalone && w.Request.Statement {
		return w.Request.Text
	}
	return ""
}
