package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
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
			if vulnerabilities.In(sentence) || secrets.In(sentence) && exposures.In(sentence) {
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
	described := len(w.Changes) > 0 || w.Title.Score >= fromPlan
	reasoned := len(w.Reasons) > 0 || reasons.In(cue.Fold(strings.Join(w.Changes, " ")))
	switch w.Type {
	case vault.Bugfix:
		return (titled || w.titleSymptom() != "") && described && (w.Cause.Text != "" || w.symptom() != "" && (reasoned || consequences.In(cue.Fold(w.symptom()))))
	case vault.Decision:
		return titled && (w.Rule || reasoned || reasons.In(cue.Fold(w.Choice)))
	case vault.Discovery:
		return titled
	case vault.Change:
		// Nothing marks it out as more than an edit, unless it was explained on purpose.
		reasoned = len(w.Reasons) > 0 || w.Upgrade && len(w.Edits) > 1 && len(w.Changes)+len(w.Caveats) > 1
	}
	// What the diff cannot show makes up for a missing reason, and so does a
	// full account of something large.
	asides := slices.Concat(w.Rejected, w.Costs, w.Caveats)
	size := width(strings.Join(slices.Concat(w.Reasons, w.Changes, asides), ""))
	reasoned = reasoned || len(asides) > 0 && len(w.Files) > 1 || w.builds() && w.codeFiles() > 2 && size > 250 && w.Passed != ""
	return titled && described && reasoned && size > 80 && len(w.Files) > 0
}

// stands reports whether the work has a note for the rules to write.
func (w *work) stands() bool {
	return !w.Undone && !w.Saved && !w.empty()
}

// empty reports whether routine work left nothing to say of it.
func (w *work) empty() bool {
	return w.Routine && !w.Rule && w.Finding == "" && len(w.Changes) == 0 && (w.Title.Text == "" || w.Cause.Text == "" && len(w.Reasons) == 0)
}

// symptom returns the request, if it describes what was wrong.
func (w *work) symptom() string {
	if w.Type == vault.Bugfix && w.Request.Standalone && w.Request.Statement {
		return w.Request.Text
	}
	return ""
}

// titledBySymptom reports whether the fault names a fix better than the words
// on its remedy do.
func (w *work) titledBySymptom() bool {
	return w.titleSymptom() != "" && (w.Title.Score < passingTitle || w.Title.Terse)
}

// titleSymptom returns what was wrong, from the request or the error line, if
// that is short enough for a title.
func (w *work) titleSymptom() string {
	text := w.symptom()
	if text == "" && w.Type == vault.Bugfix && w.Title.Score < passingTitle && len(termsOf(w.Error)) > 4 && width(w.Error) <= maxTitle {
		text = w.Error
	}
	// What a cause leads to is a symptom too.
	if cause := firstSentence(w.Cause.gist()); text == "" && w.Type == vault.Bugfix && w.Title.Worth <= fromRemark && w.Cause.Weight >= clearCause {
		if _, end := purposes.Find(cue.Fold(cause)); end > 0 && firstPronoun(cue.Fold(cause[end:])) < 0 {
			text = strings.TrimSpace(cause[end:])
		}
	}
	if text = Capitalize(strings.TrimPrefix(plainText(firstSentence(text)), "Our ")); width(text) > maxTitle-20 && text != w.Error && !strings.Contains(text, ", but ") {
		text = cutAt(text, cue.List{", "}, maxTitle-20)
	}
	if text, fits := fit(text, maxTitle); fits && !w.Routine && len(w.Files) > 0 && specific(text) {
		return text
	}
	return ""
}

// maxKept is how many notes a session tracks beside its summary, unless the
// user lays down more rules than that.
const maxKept = 3

// allot tracks the best of the notes that deserve it. A better one that comes
// later sends the least of them to the inbox.
func (s *Session) allot() {
	var worthy []*work
	for _, w := range s.Works {
		if w.Turn == s.Turns {
			w.Kept = w.stands() && w.deserves()
		}
		if w.Kept {
			worthy = append(worthy, w)
		}
	}
	slices.SortStableFunc(worthy, func(a, b *work) int { return cmp.Or(rank(b.Rule)-rank(a.Rule), b.merit()-a.merit()) })
	for _, w := range worthy[min(len(worthy), maxKept):] {
		w.Kept = w.Rule
	}
}

// merit says roughly how much a reader stands to learn from the note.
func (w *work) merit() int {
	told := len(w.Cause.Text) + len(w.Finding)/2 + len(strings.Join(slices.Concat(w.Reasons, w.Rejected, w.Costs, w.Caveats), ""))
	return min(told/100, 4) + min(w.codeFiles(), 4) + 4*rank(w.Type == vault.Decision) + 2*rank(w.Type == vault.Bugfix) + 3*rank(w.Opening)
}

func (w *work) codeFiles() int {
	return len(slices.DeleteFunc(slices.Clone(w.Files), func(file string) bool { return !isCode(file) }))
}
