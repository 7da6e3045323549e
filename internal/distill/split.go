package distill

import (
	"path"
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/distill/shell"
	"memvault/internal/event"
	"memvault/internal/textutil"
)

// readSteps splits a turn into its pieces of work: at each commit that more work
// follows, or as its closing message tells them apart.
func readSteps(turn event.Turn) []*step {
	current := &step{interrupted: turn.Interrupted}
	steps := []*step{current}
	for _, e := range turn.Events {
		if e.Kind == event.ToolEnd && e.Tool != nil && e.Tool.Action == event.Edit && current.commit != "" && len(current.edits) > 0 {
			current = &step{prompt: current.prompt, prompted: true, interrupted: turn.Interrupted}
			steps = append(steps, current)
		}
		current.take(e)
	}
	for _, s := range steps {
		if extra := len(s.messages) - firstMessages - lastMessages; extra > 0 {
			s.messages = slices.Delete(s.messages, firstMessages, firstMessages+extra)
		}
		room := maxSaid
		for i := len(s.messages) - 1; i >= 0; i-- {
			// Long messages crowd out earlier long ones, never the short.
			text := textutil.Clip(s.messages[i].text, max(room, maxMessage/8))
			s.messages[i].paragraphs, room = parse(text), room-len(text)
		}
	}
	if len(steps) == 1 {
		return current.cases()
	}
	shareClosing(steps)
	return steps
}

// shareClosing deals a turn's last message out among its steps, each paragraph
// to the commit that it speaks of.
func shareClosing(steps []*step) {
	last := steps[len(steps)-1]
	if len(last.messages) == 0 {
		return
	}
	final := last.messages[len(last.messages)-1]
	last.messages = last.messages[:len(last.messages)-1]
	var parts []paragraph
	for _, p := range final.paragraphs {
		if !p.listed && len(p.items) > 1 {
			parts = append(parts, p.items...)
		} else {
			parts = append(parts, p)
		}
	}
	shares := make([][]paragraph, len(steps))
	for _, p := range parts {
		said := termsOf(p.heading, p.whole())
		best, most := len(steps)-1, 0
		for i, s := range steps {
			if shared := said.shared(termsOf(append(s.files(), s.commit)...)); shared > most {
				best, most = i, shared
			}
		}
		shares[best] = append(shares[best], p)
	}
	for i, s := range steps {
		s.messages = append(s.messages, message{phase: closing, paragraphs: shares[i]})
	}
}

// cases splits a step whose closing message explains several fixes one by one.
func (s *step) cases() []*step {
	final := s.final()
	if len(s.edits) == 0 || s.commit != "" || !severalFaults.In(s.prompt.opening) && !severalFaults.In(cue.Fold(firstSentence(final.text))) {
		return []*step{s}
	}
	// No one symptom describes them all.
	s.prompt.request.Statement = false
	var steps []*step
	explained := false
	unclaimed := s.edits
	for _, part := range partsOf(final.paragraphs) {
		told := []message{part.message}
		found := findCause(told)
		if len(readReport(told, found.Text, false).Changes) == 0 {
			continue
		}
		explained = explained || found.Text != ""
		one := &step{prompt: s.prompt, prompted: true, time: s.time, branch: s.branch, messages: told, subject: part.subject}
		one.runs = shell.Runs{Passed: s.runs.Passed, Failing: s.runs.Failing}
		said := termsOf(part.subject, part.text)
		mentioned := func(e Edit) bool {
			return termsOf(path.Base(strings.TrimSuffix(e.Path, path.Ext(e.Path)))).within(said, 100)
		}
		one.edits = slices.DeleteFunc(slices.Clone(s.edits), func(e Edit) bool { return !mentioned(e) })
		unclaimed = slices.DeleteFunc(slices.Clone(unclaimed), mentioned)
		steps = append(steps, one)
	}
	if len(steps) < 2 || !explained {
		return []*step{s}
	}
	for _, one := range steps {
		if len(one.edits) == 0 {
			one.edits = unclaimed
		}
		if len(one.edits) == 0 {
			one.edits = s.edits
		}
	}
	return steps
}

// A part is what a message says under one heading or in one item.
type part struct {
	message
	subject string
}

func partsOf(paragraphs []paragraph) []part {
	var parts []part
	for _, p := range paragraphs {
		items := p.items
		if p.heading != "" && sectionOf(cue.Fold(p.heading)) == noSection {
			subject := strings.TrimLeft(p.heading, "0123456789. ")
			if len(parts) == 0 || parts[len(parts)-1].subject != subject {
				parts = append(parts, part{message{phase: closing}, subject})
			}
			last := &parts[len(parts)-1]
			last.paragraphs, last.text = append(last.paragraphs, p), join(last.text, p.whole())
			continue
		} else if p.listed {
			items = []paragraph{p}
		}
		for _, item := range items {
			item.sentences = slices.Clone(item.sentences)
			subject, rest := item.cutLabel(item.sentences[0].text)
			item.sentences[0].set(Capitalize(rest))
			parts = append(parts, part{message{item.whole(), closing, []paragraph{item}}, plainText(subject)})
		}
	}
	return parts
}
