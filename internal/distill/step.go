package distill

import (
	"path"
	"slices"
	"strings"
	"time"

	"memvault/internal/distill/cue"
	"memvault/internal/distill/shell"
	"memvault/internal/event"
	"memvault/internal/textutil"
)

const (
	// Of a long turn, the first and last messages say what matters.
	firstMessages, lastMessages = 20, 30
	maxMessage                  = 12 << 10
	maxSaid                     = 4 * maxMessage
	maxWritten                  = 2 << 10
)

// A phase is when something was said, in relation to the edits.
type phase int

const (
	diagnosis phase = iota // before the first edit of the product's code
	underway
	closing // after the last edit
)

// A message is something that the agent said.
type message struct {
	text       string
	phase      phase
	paragraphs []paragraph
}

// A step is a turn, or the part of a turn that ended in one commit.
type step struct {
	prompt prompt
	// prompted is false for the rest of a turn that began earlier.
	prompted    bool
	time        time.Time
	branch      string
	interrupted bool
	messages    []message
	// committed says that a commit was seen to succeed in this repository.
	committed bool
	staged    []string
	// subject is what the closing message calls the step, if it is one of several.
	subject string
	commit  string

	edits []Edit
	read  []string
	// looks counts the calls that found something out.
	looks int
	// browsed says that some of them were on the web.
	browsed bool
	// undone are the files whose changes a command threw away; "." is all.
	undone []string
	runs   shell.Runs
}

func (s *step) take(e event.Event) {
	if s.time.IsZero() {
		s.time = e.Time
	}
	if e.Branch != "" {
		s.branch = e.Branch
	}
	switch {
	case e.Kind == event.Prompt && !e.Subagent:
		s.prompt, s.prompted = readPrompt(event.UserText(e.Text)), true
	case (e.Kind == event.Message || e.Kind == event.TurnEnd) && !e.Subagent:
		s.say(e)
	case e.Tool == nil:
	case e.Kind == event.ToolStart && e.Tool.Action == event.Shell:
		// A transcript that is saved by a commit ends before that commit's result.
		s.takeCommit(shell.Split(e.Tool.Input))
	case e.Kind == event.ToolEnd:
		s.takeTool(e.Tool)
	}
}

func (s *step) say(e event.Event) {
	text := textutil.Clip(strings.TrimSpace(e.Text), maxMessage)
	repeated := e.Kind == event.TurnEnd && len(s.messages) > 0 && s.messages[len(s.messages)-1].phase == closing
	if text != "" && (!repeated || !strings.Contains(text, s.messages[len(s.messages)-1].text)) {
		s.messages = append(s.messages, message{text: text, phase: closing})
	}
}

func (s *step) takeTool(tool *event.Tool) {
	if tool.Action == event.Shell {
		s.takeShell(tool)
		return
	}
	if tool.Failed {
		return
	}
	switch tool.Action {
	case event.Edit:
		written := tool.Written
		for _, file := range tool.Paths {
			s.edit(file, written)
			written = ""
		}
	case event.Read:
		if len(tool.Paths) > 0 && inRepository(tool.Paths[0]) {
			s.read = append(s.read, tool.Paths[0])
			s.looks++
		}
	case event.Search:
		s.looks++
	case event.Web, event.Delegate:
		s.looks, s.browsed = s.looks+2, s.browsed || tool.Action == event.Web
	case event.Propose:
		s.prompt.plan = tool.Input
	case event.Shell, event.Memory, event.Other:
	}
}

func (s *step) takeShell(tool *event.Tool) {
	commands, document := shell.Split(tool.Input)
	s.runs.Take(commands, tool, s.editedCode())
	if tool.Failed {
		return
	}
	s.takeCommit(commands, document)
	for _, c := range commands {
		if c[0] == "cd" && len(c) > 1 && !inRepository(c[1]) {
			return
		}
		switch sub, args := c.Git(); sub {
		case "add":
			s.staged = append(s.staged, slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return len(path.Ext(arg)) < 2 || !inRepository(arg) })...)
		case "commit":
			s.committed = true
		}
		if file := c.Written(); file != "" {
			s.edit(file, document)
		}
		if files := c.Discarded(); files != nil {
			s.undone = append(s.undone, files...)
			s.edits = slices.DeleteFunc(s.edits, func(e Edit) bool { return covers(files, e.Path) })
		}
	}
	s.looks++
}

func (s *step) takeCommit(commands []shell.Command, document string) {
	for _, c := range commands {
		if sub, args := c.Git(); sub == "commit" {
			if text := shell.CommitMessage(args, document); text != "" {
				s.commit = textutil.Clip(text, maxMessage)
			}
		}
	}
}

func (s *step) edit(file, written string) {
	if !inRepository(file) || strings.HasPrefix(file, ".memory/") {
		return
	}
	// What was said since the last edit did not close the work after all.
	was := diagnosis
	if s.editedCode() {
		was = underway
	}
	for i := len(s.messages) - 1; i >= 0 && s.messages[i].phase == closing; i-- {
		s.messages[i].phase = was
	}
	if len(written) > maxWritten {
		written = written[:strings.LastIndexByte(written[:maxWritten], '\n')+1]
	}
	s.edits = append(s.edits, Edit{Path: path.Clean(file), Written: written})
	if isCode(file) {
		s.runs.Passed = nil
	}
}

func (s *step) editedCode() bool {
	return slices.ContainsFunc(s.edits, func(e Edit) bool { return isCode(e.Path) })
}

func (s *step) files() []string {
	files := make([]string, len(s.edits))
	for i, e := range s.edits {
		files[i] = e.Path
	}
	return textutil.Unique(files)
}

// announcesFix reports whether the agent called its work a fix before it began.
func (s *step) announcesFix() bool {
	return slices.ContainsFunc(s.messages, func(m message) bool { return m.phase == diagnosis && fixWords.In(cue.Fold(m.text)) })
}

// final returns the agent's last message.
func (s *step) final() message {
	if len(s.messages) == 0 {
		return message{}
	}
	return s.messages[len(s.messages)-1]
}
