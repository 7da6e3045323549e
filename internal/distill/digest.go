// Package distill reduces a session to its digest: what was said, settled and
// changed, without the tools' output. It judges no prose, and does no I/O.
package distill

import (
	"slices"
	"time"

	"memvault/internal/textutil"
)

// A Kind is what a step of a digest tells.
type Kind string

// The kinds of step.
const (
	Request  Kind = "request"  // the developer's words: a prompt, an answer or a reason for refusing
	Question Kind = "question" // what the agent asked the developer
	Remark   Kind = "remark"   // what the agent said between two tool calls
	Reply    Kind = "reply"    // what it said at the end of a turn
	Plan     Kind = "plan"
	Refusal  Kind = "refusal" // names a tool call that the developer did not allow
	Edit     Kind = "edit"
	Failure  Kind = "failure" // a command and its error line
	Commit   Kind = "commit"
	Saved    Kind = "saved"   // a note that the agent wrote itself
	Removed  Kind = "removed" // stands for a saved note that has since been removed
	Memo     Kind = "memo"    // what the agent put in its client's own memory
	Rewound  Kind = "rewound" // a request that was asked about, and then undone
)

// A Step is one entry of a digest.
type Step struct {
	Kind  Kind      `json:"kind"`
	Text  string    `json:"text,omitempty"`
	Files []string  `json:"files,omitempty"`
	Time  time.Time `json:"time,omitzero"`
	// Turn counts the session's turns, and Offset is where the transcript has
	// the turn's prompt, if that is known.
	Turn   int    `json:"turn"`
	Offset *int64 `json:"offset,omitempty"`
	Branch string `json:"branch,omitempty"`
}

// Tokens estimates what the step costs in a question.
func (s Step) Tokens() int {
	tokens := 3 + textutil.Tokens(s.Text)
	for _, file := range s.Files {
		tokens += 1 + textutil.Tokens(file)
	}
	return tokens
}

// A Digest is a session so far. The zero value is that of a new session.
type Digest struct {
	// Asked has a little of what a model has been asked about, to place the
	// rest. Unasked is whole, and waits for a model.
	Asked   []Step `json:"asked,omitempty"`
	Unasked []Step `json:"unasked,omitempty"`
	Turns   int    `json:"turns,omitempty"`
	// Read has the files that were read, and Changes the edits, newest last.
	Read    []string `json:"read,omitempty"`
	Changes []Change `json:"changes,omitempty"`
}

// A Change is text that the agent wrote into a file.
type Change struct {
	Path    string `json:"path"`
	Written string `json:"written,omitempty"`
	// Branch is where the change was committed, or until then where it was made.
	Branch    string `json:"branch,omitempty"`
	Committed bool   `json:"committed,omitempty"`
}

// Bounds, in tokens.
const (
	// Window is the most that one question shows of the unasked steps.
	Window = 10_000
	// maxUnasked is reached only where no model answers for the length of
	// fifty questions.
	maxUnasked = 50 * Window
	maxEarlier = 80 // for each request that has been asked about
	maxAsked   = 40 // such requests
)

// Next returns the unasked steps that the next question is about: all, or as
// many whole turns as fit the window. The rest are left for another question.
func (d *Digest) Next() []Step {
	tokens, turnStart := 0, 0
	for i, step := range d.Unasked {
		if i > 0 && step.Turn != d.Unasked[i-1].Turn {
			turnStart = i
		}
		tokens += step.Tokens()
		switch {
		case tokens <= Window:
		case tokensOf(d.Unasked[:turnStart]) > Window/2:
			return d.Unasked[:turnStart]
		default:
			return d.Unasked[:max(i, 1)]
		}
	}
	return d.Unasked
}

// MarkAsked records that a model has answered about the first count unasked steps.
func (d *Digest) MarkAsked(count int) {
	count = min(count, len(d.Unasked))
	for _, step := range d.Unasked[:count] {
		if step.Kind == Request {
			step.Text = textutil.ClipTokens(step.Text, maxEarlier)
			d.Asked = append(d.Asked, step)
		}
	}
	d.Asked = newest(d.Asked, maxAsked)
	d.Unasked = slices.Clone(d.Unasked[count:])
}

func tokensOf(steps []Step) int {
	tokens := 0
	for _, step := range steps {
		tokens += step.Tokens()
	}
	return tokens
}

func newest[T any](items []T, count int) []T {
	return items[max(0, len(items)-count):]
}
