package distill

import (
	"regexp"
	"strings"
	"sync"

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
	// plan is the Markdown of a plan that the agent wrote and the user approved.
	plan string
}

// A request is the one line of a prompt that may reach the vault.
type request struct {
	Text string `json:"text,omitempty"`
	// Standalone says that it makes sense without the conversation.
	Standalone bool `json:"standalone,omitempty"`
	// Statement says that it describes something, rather than asks or orders.
	Statement bool `json:"statement,omitempty"`
}

func readPrompt(text string) prompt {
	text = strings.TrimSpace(strings.ReplaceAll(textutil.UnixLines(text), "’", "'"))
	p := prompt{text: text, opening: fold(textutil.Clip(text, maxTyped))}
	line, rest, _ := strings.Cut(text, "\n")
	if planPreambles.prefix(p.opening) > 0 {
		if title := planTitle(rest); title != "" {
			p.plan, p.opening = rest, ""
			p.request = request{Text: withStop(title), Standalone: true}
			p.order = fold(title)
			return p
		}
	}
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, ">") {
		p.request = readRequest(textutil.Clip(strings.TrimLeft(line, "# "), 2*maxTyped))
		p.request.Statement = p.request.Statement && !strings.HasPrefix(line, "#")
	}
	p.order = fold(courtesies.strip(p.request.Text))
	return p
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

// readRequest picks the first sentence of a line that has something to say.
func readRequest(line string) request {
	var r reader
	var first string
	reply := false
	for _, raw := range splitSentences(cleanInline(line)) {
		text := r.cutOpeners(raw)
		reply = reply || text != raw && followsOn.prefix(fold(raw)) > 0
		if first == "" || len(termsOf(first)) < 2 && len(termsOf(text)) >= 2 {
			first = text
		}
	}
	if first == "" {
		return request{}
	}
	// In "Yes that makes sense, so…" the request comes after the assent.
	if assent, rest, ok := strings.Cut(first, ", "); ok && acceptances.prefix(fold(assent)) > 0 && len(termsOf(assent)) < 3 && len(termsOf(rest)) > 3 {
		first = cues{"like", "so", "and", "i mean"}.strip(rest)
	}
	text, _ := fit(withoutPlea(localPlace().ReplaceAllString(first, "$1")), maxRequest)
	text = capitalize(withStop(textutil.Clip(text, 2*maxRequest)))
	folded := fold(text)
	order := courtesies.strip(text)
	asks := strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || questions.prefix(folded) > 0
	orders := order != text || isVerb(firstWord(order)) || research.prefix(folded) > 0 || requestWords.in(folded)
	if askedNicely.prefix(folded) > 0 && order != "" {
		text = capitalize(withStop(strings.TrimRight(order, "?")))
	}
	return request{
		Text:       text,
		Standalone: !reply && len(termsOf(text)) >= 3 && !leans(folded) && acceptances.prefix(folded) == 0,
		Statement:  !asks && !orders && !persons.in(folded),
	}
}

// localPlace is a path outside the repository, which means nothing to a teammate.
var localPlace = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(` (?:in|at|under) ~/\S*?([,.:]?(?: |$))`) })

// leans reports whether a request points at something that it has not named.
func leans(folded string) bool {
	at, _ := deictics.find(folded)
	return at >= 0 && len(termsOf(folded[:at])) < 4
}

// withoutPlea takes ", can you fix it" off the description of a problem.
func withoutPlea(text string) string {
	if at, _ := pleas.find(fold(text)); at > 0 && len(termsOf(text[:at])) >= 3 && len(termsOf(text[at:])) < 5 {
		return text[:at]
	}
	return text
}

// typed reports whether the prompt is short enough to be the user's own words.
func (p *prompt) typed() bool {
	return p.text != "" && len(p.text) <= maxTyped && strings.Count(p.text, "\n") <= 4 && !strings.Contains(p.text, "```")
}

// complains reports whether the prompt says that something is wrong.
func (p *prompt) complains() bool {
	first, _, _ := strings.Cut(p.opening, "\n\n")
	return complaints.in(first) || p.request.Statement && defects.in(p.order) || p.pastedError() != ""
}

// pastedError returns the error line of the output that the user pasted.
func (p *prompt) pastedError() string {
	_, pasted, _ := strings.Cut(textutil.Clip(p.text, 8<<10), "\n")
	if p.opening == "" {
		return "" // a plan
	}
	if line := errorLine(pasted, false); line != "" {
		return line
	}
	// The line after a shell prompt is output, whatever it looks like.
	afterCommand := false
	for line := range strings.Lines(pasted) {
		line = textutil.OneLine(line)
		if afterCommand && line != "" && len(line) < 240 && !strings.Contains(line, "`") && errorReports.in(p.order) {
			return line
		}
		afterCommand = strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, "❯ ") || strings.HasPrefix(line, "% ")
	}
	return ""
}
