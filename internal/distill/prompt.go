package distill

import (
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/distill/shell"
	"memvault/internal/textutil"
)

const (
	// maxTyped is the length beyond which a prompt is taken to be pasted.
	maxTyped   = 600
	maxRequest = 220
)

// A prompt is what the user asked for in one turn.
type prompt struct {
	text string
	// opening is the start of the text, folded: cues further on may be pasted.
	opening string
	// order is the request without its courtesies, folded.
	order   string
	request request
	// relayed says that the request is someone's report of a fault.
	relayed bool
	// plan is the Markdown of a plan that the agent wrote and the user approved.
	plan string
}

func readPrompt(text string) prompt {
	text = strings.TrimSpace(strings.ReplaceAll(textutil.UnixLines(text), "’", "'"))
	p := prompt{text: text, opening: cue.Fold(textutil.Clip(text, maxTyped))}
	line, rest, _ := strings.Cut(text, "\n")
	if planPreambles.Prefix(p.opening) > 0 {
		if title := planTitle(rest); title != "" {
			p.plan, p.opening = rest, ""
			p.request = request{Text: withStop(title), Standalone: true}
			p.order = cue.Fold(title)
			return p
		}
	}
	if isOutput(line) {
		// What is wanted comes after what was pasted, if it is said at all.
		line, rest = strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), ""
		if folded := cue.Fold(line); isOutput(line) || courtesies.Prefix(folded)+questions.Prefix(folded) == 0 && !isVerb(firstWord(line)) {
			line = ""
		}
	}
	p.request = readRequest(line)
	p.order = cue.Fold(courtesies.Strip(p.request.Text))
	if report := pastedReport(line, rest); report != "" && (!p.request.Standalone || !specific(p.request.Text) || quotations.In(cue.Fold(strings.TrimSuffix(line, report)))) {
		if pasted := readRequest(report); pasted.Standalone && !deictics.In(cue.Fold(pasted.Text)) {
			p.request, p.relayed = pasted, pasted.Statement
		}
	}
	return p
}

// isOutput reports whether a line is a quotation, a command or what one printed.
func isOutput(line string) bool {
	name, args, _ := strings.Cut(line, " ")
	beforeFlag, _, hasFlag := strings.Cut(args, " -")
	flagged := hasFlag && strings.Count(beforeFlag, " ") < 2 && !isVerb(strings.ToLower(name)) && !strings.Contains(line, " - ")
	return outputMarks.In(line) || flagged && len(termsOf(name)) > 0 && !copulas.In(line) || shell.ErrorLine(line, false) != "" && strings.HasSuffix(name, ":")
}

// pastedReport returns the start of the prose that a line such as "Fix this:" leads to.
func pastedReport(line, rest string) string {
	if _, report, ok := strings.Cut(line, ": "); ok && strings.TrimSpace(report) != "" {
		return report
	}
	report, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	prose := strings.HasPrefix(report, "#") || strings.Count(report, " ") > 7 && strings.HasSuffix(report, ".") && shell.ErrorLine(report, false) == ""
	if !prose || !strings.HasSuffix(strings.TrimSpace(line), ":") {
		return ""
	}
	return report
}

// planTitle returns the heading with which a plan starts.
func planTitle(plan string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(plan), "\n")
	title, ok := strings.CutPrefix(line, "# ")
	if !ok {
		return ""
	}
	return strings.TrimSpace(strings.TrimPrefix(title, "Plan:"))
}

// typed reports whether the prompt is short enough to be the user's own words.
func (p *prompt) typed() bool {
	return p.text != "" && len(p.text) <= maxTyped && strings.Count(p.text, "\n") <= 4 && !strings.Contains(p.text, "```")
}

// complains reports whether the prompt says that something is wrong.
func (p *prompt) complains() bool {
	first, _, _ := strings.Cut(p.opening, "\n\n")
	return p.relayed || complaints.In(first) || p.request.Statement && defects.In(p.order) || p.pastedError() != ""
}

// pastedError returns the error line of the output that the user pasted.
func (p *prompt) pastedError() string {
	pasted := textutil.Clip(p.text, 8<<10)
	if first, rest, _ := strings.Cut(pasted, "\n"); !isOutput(first) {
		pasted = rest
	}
	if p.opening == "" {
		return "" // a plan
	}
	if line := shell.ErrorLine(pasted, false); line != "" {
		return line
	}
	// The line after a shell prompt is output, whatever it looks like.
	afterCommand := false
	for line := range strings.Lines(pasted) {
		line = textutil.OneLine(line)
		if afterCommand && line != "" && len(line) < 240 && !strings.Contains(line, "`") && errorReports.In(p.order) {
			return line
		}
		afterCommand = strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "❯ ") || strings.HasPrefix(line, "% ")
	}
	return ""
}
