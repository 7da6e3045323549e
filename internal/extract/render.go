package extract

import (
	"fmt"
	"slices"
	"strings"

	"memvault/internal/distill"
	"memvault/internal/event"
	"memvault/internal/textutil"
)

// What the model is shown is bounded, in tokens.
const (
	turnBudget    = 3500
	earlierBudget = 900
	maxFiles      = 40
)

// Opening begins every question. A prompt that holds it is our own call, heard
// through hooks that should have been off.
const Opening = "[memvault: a turn to take notes on]"

func (q Question) render() string {
	var out strings.Builder
	out.WriteString(Opening + "\n")
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			out.WriteString("\n# " + heading + "\n" + strings.Join(lines, "\n") + "\n")
		}
	}
	var decisions []string
	for _, decision := range q.Decisions {
		decisions = append(decisions, decision.ID+": "+textutil.Clip(decision.Title, maxTitle))
	}
	section("Standing decisions", decisions)
	section("Earlier notes of this session", q.earlier())
	section("Files", q.files())
	section("The turn", q.steps())
	return out.String()
}

// earlier lists the summary and the newest notes, as many as fit.
func (q Question) earlier() []string {
	var lines []string
	room := earlierBudget
	for _, draft := range slices.Backward(q.Earlier) {
		line := fmt.Sprintf("key %q, %s: %s\n%s", draft.Key, draft.Note.Type, draft.Note.Title, quote(draft.Note.Body, 1200))
		if room -= textutil.Tokens(line); room > 0 || draft.Key == distill.SummaryKey {
			lines = append(lines, line)
		}
	}
	return lines
}

// files returns those that the turn edited, then those that it read.
func (q Question) files() []string {
	var edited, read []string
	for _, e := range q.Turn.Events {
		switch {
		case e.Tool == nil || e.Tool.Failed:
		case e.Tool.Action == event.Edit:
			edited = append(edited, e.Tool.Paths...)
		case e.Tool.Action == event.Read:
			read = append(read, e.Tool.Paths...)
		}
	}
	files := textutil.Unique(append(edited, read...))
	return files[:min(len(files), maxFiles)]
}

// How much a step tells, from what is always shown to what is dropped first.
const (
	essential = iota
	explaining
	acting
	looking
)

type step struct {
	text string
	rank int
}

// steps returns the turn in order, without the least telling steps if it is long.
func (q Question) steps() []string {
	var steps []step
	for i, e := range q.Turn.Events {
		steps = append(steps, describe(e, i == len(q.Turn.Events)-1))
	}
	shown := make([]string, len(steps))
	room := turnBudget
	for rank := essential; rank <= looking; rank++ {
		for i, s := range slices.Backward(steps) {
			if cost := textutil.Tokens(s.text); s.rank == rank && cost <= room {
				shown[i], room = s.text, room-cost
			}
		}
	}
	return slices.DeleteFunc(shown, func(text string) bool { return text == "" })
}

func describe(e event.Event, last bool) step {
	t := e.Tool
	switch {
	case e.Kind == event.Prompt && !e.Subagent:
		return step{"Developer:\n" + quote(e.Text, 3000), essential}
	case t == nil && last:
		return step{"Agent:\n" + quote(e.Text, 4000), essential}
	case t == nil && !e.Subagent && len(e.Text) > 120:
		return step{"Agent:\n" + quote(e.Text, 1500), explaining}
	case t == nil && !e.Subagent:
		return step{"Agent:\n" + quote(e.Text, 120), acting}
	case t == nil:
		return step{}
	}
	head := strings.Join(append([]string{"Tool", t.Name}, t.Paths...), " ")
	if t.Failed {
		head += " (failed)"
	}
	switch {
	case t.Action == event.Propose, t.Action == event.Memory, strings.Contains(t.Input, "git commit"):
		return step{head + ":\n" + quote(t.Input, 1500), explaining}
	case t.Action == event.Edit:
		return step{head + ":\n" + quote(t.Written, 300), acting}
	case t.Action == event.Delegate:
		return step{head + ":\n" + quote(t.Output, 1000), acting}
	case t.Action == event.Shell && t.Failed:
		return step{head + ":\n" + quote(t.Input, 200) + "\n" + quote(t.Output, 400), acting}
	}
	return step{head + " " + textutil.Clip(textutil.OneLine(t.Input), 120), looking}
}

// quote marks each line, so that no text can pass for one of our headings.
func quote(text string, limit int) string {
	return "> " + strings.ReplaceAll(textutil.Clip(strings.TrimSpace(text), limit), "\n", "\n> ")
}
