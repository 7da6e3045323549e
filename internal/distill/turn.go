package distill

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/event"
	"memvault/internal/shell"
	"memvault/internal/textutil"
)

// How much of each text a digest keeps, in tokens.
const (
	maxRequest = 2500
	maxReply   = 1200
	maxRemark  = 500
	maxLine    = 40
	// minRemark leaves out "Let me look at the file".
	minRemark = 16
)

// How many of each thing a digest keeps.
const (
	maxFailures = 3 // in a turn
	maxEdited   = 20
	maxRead     = 100
	maxChanges  = 100
)

// RemovedSave is the name of a call that saved a note which has since been removed.
const RemovedSave = "removed"

// Add takes in the session's next turn, which must be scrubbed.
func (d *Digest) Add(turn event.Turn) {
	if len(turn.Events) == 0 {
		return
	}
	r := turnReader{digest: d}
	if first := turn.Events[0]; first.Kind == event.Prompt || len(d.Unasked) == 0 {
		d.Turns++
		r.offset = first.Offset
	} else {
		r.offset = d.Unasked[len(d.Unasked)-1].Offset
	}
	for i, e := range turn.Events {
		r.event = e
		if e.Tool != nil {
			r.readTool(e.Tool)
		} else if !e.Subagent {
			r.readText(i == len(turn.Events)-1)
		}
	}
	d.Read = newest(d.Read, maxRead)
	d.Changes = newest(d.Changes, maxChanges)
}

// A turnReader adds the steps of one turn to a digest.
type turnReader struct {
	digest   *Digest
	offset   *int64
	event    event.Event
	failures []string
}

func (r *turnReader) add(kind Kind, text string, limit int) *Step {
	step := Step{Kind: kind, Time: r.event.Time, Turn: r.digest.Turns, Offset: r.offset, Branch: r.event.Branch}
	step.Text = excerpt(strings.TrimSpace(text), limit)
	r.digest.Unasked = append(r.digest.Unasked, step)
	return &r.digest.Unasked[len(r.digest.Unasked)-1]
}

func (r *turnReader) readText(last bool) {
	e := r.event
	said := e.Kind == event.Message || e.Kind == event.TurnEnd
	switch {
	case e.Text == "" || e.Synthetic:
	case e.Kind == event.Prompt || e.Kind == event.Interjection:
		r.add(Request, e.Text, maxRequest)
	case said && last:
		r.add(Reply, e.Text, maxReply)
	case said && textutil.Tokens(e.Text) >= minRemark:
		r.add(Remark, e.Text, maxRemark)
	}
}

func (r *turnReader) readTool(t *event.Tool) {
	if t.Action == event.Propose && !r.event.Subagent {
		r.add(Plan, t.Input, maxRequest) // even one that was refused, or has no answer yet
	}
	if t.Refused {
		r.readRefusal(t)
	}
	if r.event.Kind != event.ToolEnd || t.Refused {
		return
	}
	if t.Action == event.Shell {
		r.readCommand(t)
	}
	if t.Failed {
		return
	}
	switch {
	case t.Action == event.Read:
		r.digest.Read = textutil.Unique(append(r.digest.Read, t.Paths...))
	case t.Action == event.Edit:
		r.readEdit(t)
	case t.Action == event.Ask:
		r.add(Question, t.Input, maxRemark)
		r.add(Request, t.Output, maxRequest)
	case t.Action == event.Remember:
		r.add(Memo, t.Written, maxRemark)
	case t.Action == event.Memory && t.Name == "mem_store":
		r.add(Saved, t.Output+"\n"+t.Input, maxRemark)
	case t.Action == event.Memory && t.Name == RemovedSave:
		r.add(Removed, "", 0)
	}
}

func (r *turnReader) readRefusal(t *event.Tool) {
	call := t.Name
	if t.Action == event.Shell {
		call = t.Input
	}
	r.add(Refusal, call+" "+strings.Join(t.Paths, " "), maxLine)
}

// readEdit joins an edit to the step before, if that is one too.
func (r *turnReader) readEdit(t *event.Tool) {
	for i, path := range t.Paths {
		change := Change{Path: path, Branch: r.event.Branch}
		if i == 0 {
			change.Written = t.Written
		}
		r.digest.Changes = append(r.digest.Changes, change)
	}
	steps := r.digest.Unasked
	if len(steps) == 0 || steps[len(steps)-1].Kind != Edit || steps[len(steps)-1].Turn != r.digest.Turns {
		r.add(Edit, "", 0)
	}
	step := &r.digest.Unasked[len(r.digest.Unasked)-1]
	step.Files = newest(textutil.Unique(append(step.Files, t.Paths...)), maxEdited)
}

func (r *turnReader) readCommand(t *event.Tool) {
	reported := shell.CommitBranch(t.Output)
	succeeded := !t.Failed && !t.OutcomeUnknown
	if succeeded || reported != "" { // a push may fail after its commit
		for _, commit := range shell.Commits(t.Input) {
			r.readCommit(commit, cmp.Or(reported, r.event.Branch))
		}
	}
	if succeeded && strings.Contains(t.Input, "memvault note add") {
		r.add(Saved, t.Output+"\n"+t.Input, maxRemark)
	}
	if !t.Failed || r.event.Subagent || len(r.failures) == maxFailures {
		return
	}
	// The next person will search for the very words of the error.
	lines := shell.ErrorLines(t.Output, true)
	if len(lines) > 0 && !slices.Contains(r.failures, lines[0]) {
		r.failures = append(r.failures, lines[0])
		command := textutil.ClipTokens(textutil.OneLine(t.Input), maxLine/2)
		r.add(Failure, command+"\n"+textutil.ClipTokens(lines[0], maxLine), 2*maxLine)
	}
}

func (r *turnReader) readCommit(commit shell.Commit, branch string) {
	if commit.Unverified {
		commit.Message += "\n(made with --no-verify)"
	}
	r.add(Commit, commit.Message, maxRemark).Branch = branch
	for i := range r.digest.Changes {
		if change := &r.digest.Changes[i]; !change.Committed {
			change.Branch, change.Committed = branch, true
		}
	}
}

// excerpt keeps the start and the end of a long text, where requests and
// conclusions are.
func excerpt(text string, limit int) string {
	tokens := textutil.Tokens(text)
	if tokens <= limit {
		return text
	}
	tail := textutil.Tail(text, len(text)*(limit/3)/tokens)
	return strings.TrimSpace(textutil.ClipTokens(text, limit-textutil.Tokens(tail)) + "\n" + tail)
}
