package distill

import (
	"slices"
	"strings"

	"memvault/vault"
)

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
		return (titled || w.titleSymptom() != "") && described && (w.Cause.Text != "" || w.symptom() != "" && (reasoned || consequences.in(fold(w.symptom()))))
	case vault.Decision:
		return titled && (w.Rule || reasoned || reasons.in(fold(w.Choice)))
	case vault.Discovery:
		return titled
	case vault.Change:
		// Nothing marks it out as more than an edit, unless it was explained on purpose.
		reasoned = len(w.Reasons) > 0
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

// titleSymptom returns what was wrong, from the request or the error line, if
// that is short enough for a title.
func (w *work) titleSymptom() string {
	text := w.symptom()
	if text == "" && w.Type == vault.Bugfix && w.Title.Score < passingTitle && len(termsOf(w.Error)) > 4 {
		text = w.Error
	}
	if text, fits := fit(plainText(firstSentence(text)), maxTitle); fits && !w.Routine && len(w.Files) > 0 && specific(text) {
		return text
	}
	return ""
}

// hasRoomFor reports whether the branch's reviewer can be asked to read one
// more note of this session. A decision always has room.
func (s *Session) hasRoomFor(w *work) bool {
	kept := 0
	for _, other := range s.Works {
		kept += rank(other != w && other.Kept && other.Branch == w.Branch)
	}
	return w.Kept || w.Type == vault.Decision || kept < maxKept
}

// maxKept is how many notes a session tracks on one branch, beside its summary.
const maxKept = 3
