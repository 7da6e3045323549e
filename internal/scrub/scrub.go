// Package scrub makes what an agent reports fit to store, and completes a
// journal's turn from the agent's own transcript.
package scrub

import (
	"path"
	"slices"
	"strings"

	"memvault/internal/config"
	"memvault/internal/event"
	"memvault/internal/redact"
)

// How much of each text is kept, in bytes.
const (
	maxMessage = 24 << 10
	maxInput   = 8 << 10
	maxOutput  = 4 << 10
	// maxGlimpse is for the output of a tool that only looks at things.
	maxGlimpse = 512
	maxPaths   = 50
)

// A Scrubber takes out of events all that must not reach the disk.
type Scrubber struct {
	Tree     Tree
	Settings config.Capture
	Redactor *redact.Session
}

// Scrub returns e redacted and clipped, with paths from the top of the tree. It
// reports false for an event that must not be stored at all.
func (s *Scrubber) Scrub(e event.Event) (event.Event, bool) {
	// What a client wraps around a prompt can be memory that we injected. It is
	// dropped, as a slash command is, but may hold a secret to remember.
	if e.Kind == event.Prompt {
		whole := e.Text
		if e.Text = event.Typed(whole); len(e.Text) < len(strings.TrimSpace(whole)) {
			s.Redactor.Excerpt(whole, maxInput)
		}
	}
	if e.Kind == event.TurnEnd && event.IsClientError(e.Text) {
		e.Text = ""
	}
	e.Text = s.text(e.Text, maxMessage)
	keep := true
	if e.Tool != nil {
		e.Tool, keep = s.tool(*e.Tool, e.Dir)
	}
	e.Dir, e.Transcript = s.Tree.Shorten(e.Dir), Tilde(e.Transcript)
	return e, keep
}

func (s *Scrubber) text(text string, limit int) string {
	if text == "" {
		return ""
	}
	return s.Tree.Shorten(s.Redactor.Excerpt(text, limit))
}

func (s *Scrubber) tool(t event.Tool, dir string) (*event.Tool, bool) {
	// Even what is then dropped is redacted, so that the secrets in a file that
	// the agent has read are known when it repeats them.
	if slices.ContainsFunc(t.Paths, isKeyFile) || isKeyFile(t.Searched) || t.Action == event.Shell && anyWord(t.Input, isKeyFile) {
		s.Redactor.LearnKeyFile(t.Written)
		s.Redactor.LearnKeyFile(t.Output)
	}
	if len(t.Paths) == 0 && t.Action != event.Memory {
		t.Output = s.withoutIgnoredText(t.Output, dir)
	}
	t.Input, t.Written = s.text(t.Input, maxInput), s.text(t.Written, maxInput)
	switch t.Action {
	case event.Shell:
		t.Output = s.text(t.Output, maxOutput)
	case event.Memory, event.Delegate, event.Propose, event.Ask:
		t.Output = s.text(t.Output, maxInput)
	default:
		t.Output = s.text(s.Redactor.Excerpt(t.Output, maxInput), maxGlimpse)
	}
	t.Name = s.text(t.Name, maxGlimpse)

	if t.Action == event.Edit && len(t.Paths) == 1 && s.isAgentMemory(absolute(dir, t.Paths[0])) {
		t.Action, t.Paths, t.Output = event.Remember, nil, ""
	}
	given := t.Paths
	t.Paths = nil
	for i, file := range given[:min(len(given), maxPaths)] {
		if rel, ok := s.Tree.Rel(dir, file); ok && !s.ignores(t.Action, rel) {
			t.Paths = append(t.Paths, s.Redactor.Text(rel))
			continue
		}
		if i == 0 {
			t.Written = ""
		}
		if t.Action != event.Memory {
			t.Output = ""
		}
	}
	if t.Searched != "" && s.ignoredIn(dir)(t.Searched) {
		t.Output = ""
	}
	if t.Action == event.Shell && anyWord(t.Input, s.ignoredIn(dir)) {
		if t.Output = ""; strings.Contains(strings.ReplaceAll(t.Input, "2>", ""), ">") && !strings.Contains(t.Input, "git commit") {
			t.Input = "" // it may hold what is written to the file
		}
	}
	skipped := slices.ContainsFunc(s.Settings.SkipTools, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(t.Name))
		return matched
	})
	return &t, !skipped && (len(t.Paths) > 0 || len(given) == 0 || t.Action == event.Memory)
}

func anyWord(command string, is func(string) bool) bool {
	for word := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune(" \t\n\"'`;|&<>()=", r) }) {
		if is(word) {
			return true
		}
	}
	return false
}
