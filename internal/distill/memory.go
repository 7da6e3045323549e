package distill

import (
	"strings"

	"memvault/internal/event"
	"memvault/internal/textutil"
	"memvault/vault"
)

const maxSaves = 8

// RemovedSave is the name of a call that saved a note which has since been
// removed. Only the note's type is left, as the call's Input.
const RemovedSave = "removed"

// A recollection is the memory that the agent has been shown.
type recollection struct {
	texts []string
}

// has reports whether the very words were recalled. A rule and its opposite
// have the same terms, so those will not do.
func (r *recollection) has(words string) bool {
	return strings.Contains(strings.ToLower(strings.Join(r.texts, "\n")), strings.ToLower(words))
}

// A save is a note that the agent wrote itself.
type save struct {
	Turn     int   `json:"turn"`
	Decision bool  `json:"decision,omitempty"`
	Terms    terms `json:"terms"`
}

// takeMemory notes what the agent saved in a turn, and returns what it recalled.
func (s *Session) takeMemory(turn event.Turn) (recalled []string) {
	for _, e := range turn.Events {
		if e.Kind != event.ToolEnd || e.Tool == nil || e.Tool.Failed {
			continue
		}
		tool := e.Tool
		switch {
		case tool.Action == event.Shell && strings.Contains(tool.Input, "memvault note add"):
			s.takeSave(tool.Input, strings.Contains(tool.Input, "type "+vault.Decision) || strings.Contains(tool.Input, "type="+vault.Decision))
		case tool.Action == event.Shell && strings.HasPrefix(tool.Input, "memvault "),
			tool.Action == event.Read && len(tool.Paths) > 0 && strings.HasPrefix(tool.Paths[0], ".memory/"):
			recalled = append(recalled, tool.Output)
		case tool.Action != event.Memory || strings.HasPrefix(tool.Name, "smart_"):
		case tool.Name == "mem_store":
			s.takeSave(tool.Input, strings.HasPrefix(strings.ToLower(tool.Input), vault.Decision))
		case tool.Name == RemovedSave:
			s.takeSave("", tool.Input == vault.Decision)
		case tool.Name == "mem_summarize":
			s.Summarized = true
		default:
			recalled = append(recalled, tool.Output)
		}
	}
	return recalled
}

func (s *Session) takeSave(text string, decision bool) {
	s.Saves = append(s.Saves, save{Turn: s.Turns, Decision: decision, Terms: termsOf(textutil.Clip(text, maxFinding))})
	s.Saves = s.Saves[max(len(s.Saves)-maxSaves, 0):]
}

// skipSaved marks the works that the agent's own notes cover.
func (s *Session) skipSaved() {
	for _, saved := range s.Saves {
		for _, w := range s.Works {
			if !w.Saved && (w.Turn == s.Turns || saved.Turn == s.Turns) && saved.covers(w) {
				s.touch(w).Saved = true
			}
		}
	}
}

// covers reports whether the saved note is about the work. In the same turn a
// little likeness is enough. A decision and the fix that led to it are two notes.
func (saved *save) covers(w *work) bool {
	said := termsOf(w.Title.Text, firstSentence(w.Cause.Text), firstSentence(w.Finding))
	if w.Type == vault.Decision {
		said = termsOf(w.Title.Text)
	}
	switch alike := saved.Decision == (w.Type == vault.Decision); {
	case alike && saved.Turn == w.Turn:
		// If the note was removed, there is no telling, and it must not come back.
		return said.within(saved.Terms, 25) || len(saved.Terms) == 0
	case alike:
		return said.within(saved.Terms, 55)
	}
	return saved.Turn == w.Turn && said.within(saved.Terms, 60)
}
