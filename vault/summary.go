package vault

import (
	"strings"

	"memvault/templates"
)

// Progress is the six fields of a session's summary, each in Markdown.
type Progress struct {
	Request      string `json:"request,omitempty"`
	Investigated string `json:"investigated,omitempty"`
	Learned      string `json:"learned,omitempty"`
	Completed    string `json:"completed,omitempty"`
	NextSteps    string `json:"next_steps,omitempty"`
	Notes        string `json:"notes,omitempty"`
}

// SummaryBody returns the body of a summary, leaving out empty sections.
func SummaryBody(p Progress, labels templates.Labels) string {
	var sections []string
	for _, section := range [][2]string{
		{labels.Request, p.Request},
		{labels.Investigated, p.Investigated},
		{labels.Learned, p.Learned},
		{labels.Completed, p.Completed},
		{labels.NextSteps, p.NextSteps},
		{labels.Notes, p.Notes},
	} {
		if text := strings.TrimSpace(section[1]); text != "" {
			sections = append(sections, "## "+section[0]+"\n\n"+text)
		}
	}
	return strings.Join(sections, "\n\n")
}

// NextPhase returns the first unticked item of a plan. Open is false once a
// plan has items and all are ticked.
func (n *Note) NextPhase() (phase string, open bool) {
	ticked := false
	for line := range strings.Lines(n.Body) {
		if len(line) < 6 || !strings.ContainsRune("-*+", rune(line[0])) {
			continue
		}
		switch strings.ToLower(line[1:5]) {
		case " [ ]":
			return strings.TrimSpace(line[5:]), true
		case " [x]":
			ticked = true
		}
	}
	return "", !ticked
}
