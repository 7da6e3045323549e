package distill

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"memvault/internal/textutil"
)

// Patience is how long what was said waits for a commit, or for the session's end.
const Patience = time.Hour

// HasNews reports whether the unasked steps could hold a note: more than a word
// of greeting or thanks. Two words can be a rule, and only a model can tell.
func (d *Digest) HasNews() bool {
	const smallTalk = 40 // bytes
	length := 0
	for _, step := range d.Unasked {
		if step.Kind == Request && hasSeveralWords(step.Text) {
			return true
		}
		length += len(step.Text)
	}
	return length > smallTalk || d.has(Edit) || d.has(Rewound)
}

func hasSeveralWords(text string) bool {
	const unspacedWord = 2 // tokens
	return strings.ContainsFunc(text, unicode.IsSpace) ||
		strings.ContainsFunc(text, textutil.IsCJK) && textutil.Tokens(text) > unspacedWord
}

// Ripe reports whether a model should be asked before the session ends: work was
// committed, a question's worth has gathered, or the oldest step has waited long.
func (d *Digest) Ripe() bool {
	if len(d.Unasked) == 0 {
		return false
	}
	waited := d.Unasked[len(d.Unasked)-1].Time.Sub(d.Unasked[0].Time)
	// A commit alone is the rest of a turn that was asked about as it was made.
	committed := d.has(Commit) && (d.has(Edit) || d.has(Request))
	return committed || tokensOf(d.Unasked) > Window || waited > Patience
}

// LastEdit returns when the last unasked edits began, or the zero time.
func (d *Digest) LastEdit() time.Time {
	for _, step := range slices.Backward(d.Unasked) {
		if step.Kind == Edit {
			return step.Time
		}
	}
	return time.Time{}
}

func (d *Digest) has(kind Kind) bool {
	return slices.ContainsFunc(d.Unasked, func(step Step) bool { return step.Kind == kind })
}
