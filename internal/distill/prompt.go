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
	// Need is the sentence of the same line that says why it is wanted.
	Need string `json:"need,omitempty"`
}

// title returns the request as a title, or "" if it does not make one.
func (r *request) title() string {
	text, fits := fit(courtesies.strip(r.Text), maxTitle)
	if courtesies.prefix(fold(r.Text)) > 0 && openQuestions.prefix(fold(text)) == 0 {
		text = strings.TrimRight(text, "?")
	}
	if !r.Standalone || !fits || firstPronoun(fold(text)) >= 0 || !specific(text) {
		return ""
	}
	return capitalize(plainText(strings.TrimRight(text, ".。")))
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
	if isOutput(line) {
		// What is wanted comes after what was pasted, if it is said at all.
		line, rest = strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:]), ""
		if folded := fold(line); isOutput(line) || courtesies.prefix(folded)+questions.prefix(folded) == 0 && !isVerb(firstWord(line)) {
			line = ""
		}
	}
	p.request = readRequest(line)
	p.order = fold(courtesies.strip(p.request.Text))
	if report := pastedReport(line, rest); report != "" && (!p.request.Standalone || !specific(p.request.Text) || quotations.in(fold(strings.TrimSuffix(line, report)))) {
		if pasted := readRequest(report); pasted.Standalone && !deictics.in(fold(pasted.Text)) {
			p.request = pasted
		}
	}
	return p
}

// isOutput reports whether a line is a quotation, a command or what one printed.
func isOutput(line string) bool {
	name, args, _ := strings.Cut(line, " ")
	flagged := strings.Contains(args, " -") && strings.Count(args[:strings.Index(args, " -")], " ") < 2 && !isVerb(strings.ToLower(name)) && !strings.Contains(line, " - ")
	return outputMarks.in(line) || flagged && len(termsOf(name)) > 0 && !copulas.in(line) || errorLine(line, false) != "" && strings.HasSuffix(name, ":")
}

// pastedReport returns the start of the prose that a line such as "Fix this:" leads to.
func pastedReport(line, rest string) string {
	if _, report, ok := strings.Cut(line, ": "); ok && strings.TrimSpace(report) != "" {
		return report
	}
	report, _, _ := strings.Cut(strings.TrimSpace(rest), "\n")
	prose := strings.HasPrefix(report, "#") || strings.Count(report, " ") > 7 && strings.HasSuffix(report, ".") && errorLine(report, false) == ""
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

// readRequest picks the first sentence of a line that has something to say.
func readRequest(line string) request {
	var r reader
	var first, need string
	reply := false
	for _, raw := range splitSentences(cleanInline(textutil.Clip(strings.TrimLeft(line, "# "), 2*maxTyped))) {
		text := sightings.strip(r.cutOpeners(raw))
		reply = reply || text != raw && followsOn.prefix(fold(raw)) > 0
		if first == "" || len(termsOf(first)) < 2 && len(termsOf(text)) >= 2 {
			first = text
		} else if folded := fold(text); need == "" && describes(text) && needs.in(folded) && !deictics.in(cutAt(folded, phraseEnds, 0)) && len(termsOf(text)) > 3 && width(text) <= maxRequest {
			need = capitalize(withStop(connectives.strip(text)))
		}
	}
	if first == "" {
		return request{}
	}
	// In "Yes that makes sense, so…" the request comes after the assent.
	if assent, rest, ok := strings.Cut(first, ", "); ok && acceptances.prefix(fold(assent)) > 0 && len(termsOf(assent)) < 3 && len(termsOf(rest)) > 3 {
		first = cues{"like", "so", "and", "i mean"}.strip(rest)
	}
	text, _ := fit(withoutPlea(dangling().ReplaceAllString(first, "$1")), maxRequest)
	text = capitalize(withStop(textutil.Clip(text, 2*maxRequest)))
	// "The export is empty?" asks nothing.
	if told := strings.TrimRight(text, "?"); strings.HasPrefix(text, "The ") && describes(told) && !strings.Contains(told, " or ") {
		text = withStop(told)
	}
	folded, statement := fold(text), describes(text)
	// A reviewer's heading names a fault, whatever word it starts with.
	statement = statement || strings.HasPrefix(line, "#") && kindOf(folded) == "" && defects.in(folded)
	if questions.prefix(folded) > 0 && strings.HasSuffix(text, ".") {
		text = strings.TrimSuffix(text, ".") + "?"
	}
	if order := courtesies.strip(text); askedNicely.prefix(folded) > 0 && order != "" {
		text = capitalize(withStop(strings.TrimRight(order, "?")))
	}
	return request{
		Text: text, Statement: statement, Need: need,
		Standalone: !reply && len(termsOf(text)) >= 3 && !leans(folded) && acceptances.prefix(folded) == 0,
	}
}

// describes reports whether a sentence of the user's states a fact, rather than
// asks, orders or speaks of the user.
func describes(text string) bool {
	folded := fold(text)
	verb, rest, _ := strings.Cut(folded, " ")
	asks := strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || questions.prefix(folded) > 0
	// In "Export fails on Sundays" the verb is a noun.
	orders := isVerb(verb) && predicates.prefix(rest) == 0 || courtesies.prefix(folded)+absolutes.prefix(folded) > 0 || research.prefix(folded) > 0 || requestWords.in(folded)
	return !asks && !orders && !persons.in(folded)
}

// dangling matches what means nothing to a teammate: a path outside the
// repository, or a pointer to output that was pasted below.
var dangling = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(` (?:(?:in|at|under) ~/\S*?|with (?:this|the following)(?: error)?[.:]?$)([,.:]?(?: |$))`)
})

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
	pasted := textutil.Clip(p.text, 8<<10)
	if first, rest, _ := strings.Cut(pasted, "\n"); !isOutput(first) {
		pasted = rest
	}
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
