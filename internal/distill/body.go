package distill

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
	"memvault/templates"
	"memvault/vault"
)

func (w *work) body(labels *templates.CaptureLabels) string {
	var parts []string
	add := func(label string, passages ...string) {
		passages = textutil.Unique(passages)
		head := "**" + label + strings.TrimSpace(labels.Colon) + "**"
		switch {
		case len(passages) == 1 && label != labels.Error && !strings.Contains(passages[0], "\n"):
			parts = append(parts, head+" "+withStop(passages[0]))
		case len(passages) == 1:
			parts = append(parts, head+" "+passages[0])
		case len(passages) > 1:
			parts = append(parts, head+"\n"+textutil.Bullets(passages))
		}
	}
	errorLine := ""
	if w.Error != "" {
		errorLine = "`" + w.Error + "`"
	}
	switch {
	case w.Rule:
		parts = append(parts, w.Choice)
		add(labels.Background, w.Cause.Text)
		return strings.Join(append(parts, labels.Rule), "\n\n")
	case w.Type == vault.Discovery:
		parts = append(parts, w.Finding)
		add(labels.Error, errorLine)
		return strings.Join(parts, "\n\n")
	case w.Type == vault.Decision:
		if w.Opening && w.Cause.Text == "" && w.Request.Standalone && !persons.In(cue.Fold(w.Request.Text)) {
			add(labels.Question, w.Request.Text)
		}
		// It was said before the change, in a present tense that no longer holds.
		if len(w.Edits) > 0 {
			add(labels.Before, w.Cause.Text)
		} else {
			add(labels.Background, w.Cause.Text)
		}
		add(labels.Error, errorLine)
		add(labels.Decision, w.Choice)
		add(labels.Why, w.Reasons...)
		add(labels.Change, slices.DeleteFunc(slices.Clone(w.Changes[:min(len(w.Changes), 2)]), func(change string) bool { return renames.In(cue.Fold(change)) || !novel(change, w.Choice) })...)
	case w.Type == vault.Bugfix:
		if symptom := w.symptom(); novel(symptom, w.title(labels)) {
			add(labels.Problem, symptom)
		}
		add(labels.Error, errorLine)
		add(labels.Cause, w.Cause.Text)
		add(labels.Fix, w.Changes...)
		add(labels.Why, w.Reasons...)
	default:
		add(labels.Why, w.Reasons...)
		add(labels.Change, w.Changes...)
	}
	add(labels.Tried, w.Tried...)
	add(labels.Rejected, w.Rejected...)
	add(labels.TradeOff, w.Costs...)
	add(labels.Caveat, w.Caveats...)
	add(labels.Checked, w.checked(labels))
	add(labels.Open, w.open(labels)...)
	if w.Type == vault.Decision {
		parts = append(parts, labels.Accepted)
	}
	return strings.Join(parts, "\n\n")
}

// checked says how the work was checked: by the commands that were seen to
// pass, and by what the agent said beyond "the tests pass". The agent's own
// figures are given as its word, since nothing here has checked them.
func (w *work) checked(labels *templates.CaptureLabels) string {
	var text string
	if w.Cured != "" && w.Failing == "" {
		text = fmt.Sprintf(labels.Cured, "`"+w.Cured+"`")
	} else if w.Passed != "" {
		text = fmt.Sprintf(labels.Passed, "`"+w.Passed+"`")
	}
	for _, check := range w.Checks {
		s := sentence{folded: cue.Fold(check)}
		if s.measures() {
			text = join(text, labels.Reported+labels.Colon+withStop(check))
		} else if text == "" || trials.In(s.folded) && !strings.Contains(check, cmp.Or(w.Passed, "\n")) {
			text = join(text, withStop(check))
		}
	}
	if tests := slices.DeleteFunc(slices.Clone(w.Files), func(file string) bool { return !isTest(file) }); len(tests) > 0 && len(tests) <= maxPoints && isCode(w.Files[0]) {
		for i, file := range tests {
			tests[i] = "`" + path.Base(file) + "`"
		}
		text = join(text, fmt.Sprintf(labels.Tested, strings.Join(tests, labels.Comma)))
	}
	return text
}

func (w *work) open(labels *templates.CaptureLabels) []string {
	switch {
	case w.Failing != "":
		return append([]string{fmt.Sprintf(labels.StillFails, "`"+w.Failing+"`")}, w.Open...)
	case w.Unconfirmed && len(w.Open) == 0:
		return []string{labels.Unconfirmed}
	}
	return w.Open
}
