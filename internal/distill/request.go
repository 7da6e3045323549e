package distill

import (
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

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
	text, fits := fit(courtesies.Strip(r.Text), maxTitle)
	if courtesies.Prefix(cue.Fold(r.Text)) > 0 && openQuestions.Prefix(cue.Fold(text)) == 0 {
		text = strings.TrimRight(text, "?")
	}
	if isVerb(firstWord(text)) {
		text = cutAt(text, cue.List{", "}, 0) // an order's afterthoughts
	}
	if !r.Standalone || !fits || firstPronoun(cue.Fold(text)) >= 0 || !specific(text) {
		return ""
	}
	return Capitalize(plainText(strings.TrimRight(text, ".。")))
}

// readRequest picks the first sentence of a line that has something to say.
func readRequest(line string) request {
	var r reader
	var first, need string
	reply := false
	for _, raw := range splitSentences(cleanInline(textutil.Clip(strings.TrimLeft(line, "# "), 2*maxTyped))) {
		text := sightings.Strip(r.cutOpeners(raw))
		reply = reply || strings.HasPrefix(cue.Fold(raw), "and ") && first == "" || text != raw && followsOn.Prefix(cue.Fold(raw)) > 0
		if first == "" || len(termsOf(first)) < 2 && len(termsOf(text)) >= 2 {
			first = text
		} else if folded := cue.Fold(text); need == "" && describes(text) && needs.In(folded) && !deictics.In(cutAt(folded, phraseEnds, 0)) && len(termsOf(text)) > 3 && width(text) <= maxRequest {
			need = Capitalize(withStop(connectives.Strip(text)))
		}
	}
	if first == "" {
		return request{}
	}
	// In "Yes that makes sense, so…" the request comes after the assent.
	if assent, rest, ok := strings.Cut(first, ", "); ok && acceptances.Prefix(cue.Fold(assent)) > 0 && len(termsOf(assent)) < 3 && len(termsOf(rest)) > 3 {
		first = cue.List{"like", "so", "and", "i mean"}.Strip(rest)
	}
	text, _ := fit(withoutPlea(dangling().ReplaceAllString(first, "$1")), maxRequest)
	text = Capitalize(withStop(textutil.Clip(text, 2*maxRequest)))
	// "The export is empty?" asks nothing.
	if told := strings.TrimRight(text, "?"); strings.HasPrefix(text, "The ") && describes(told) && !strings.Contains(told, " or ") {
		text = withStop(told)
	}
	folded, statement := cue.Fold(text), describes(text)
	// A reviewer's heading names a fault, whatever word it starts with.
	statement = statement || strings.HasPrefix(line, "#") && kindOf(folded) == "" && defects.In(folded)
	if questions.Prefix(folded) > 0 && strings.HasSuffix(text, ".") {
		text = strings.TrimSuffix(text, ".") + "?"
	}
	if order := courtesies.Strip(text); askedNicely.Prefix(folded) > 0 && order != "" {
		text = Capitalize(withStop(strings.TrimRight(order, "?")))
	}
	return request{
		Text: text, Statement: statement, Need: need,
		Standalone: !reply && len(termsOf(text)) >= 3 && !leans(folded) && acceptances.Prefix(folded) == 0,
	}
}

// describes reports whether a sentence of the user's states a fact, rather than
// asks, orders or speaks of the user.
func describes(text string) bool {
	folded := cue.Fold(text)
	verb, rest, _ := strings.Cut(folded, " ")
	asks := strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || questions.Prefix(folded) > 0
	// In "Export fails on Sundays" the verb is a noun.
	orders := isVerb(verb) && predicates.Prefix(rest) == 0 || courtesies.Prefix(folded)+absolutes.Prefix(folded) > 0 || research.Prefix(folded) > 0 || requestWords.In(folded)
	return !asks && !orders && !persons.In(folded)
}

// dangling matches what means nothing to a teammate: a reviewer's tag, a path
// outside the repository, or a pointer to output that was pasted below.
var dangling = textutil.LazyRegexp(`^\[\w+\] | (?:(?:in|at|under) ~/\S*?|with (?:this|the following)(?: error)?[.:]?$)([,.:]?(?: |$))`)

// leans reports whether a request points at something that it has not named.
func leans(folded string) bool {
	at, _ := deictics.Find(folded)
	return at >= 0 && len(termsOf(folded[:at])) < 4
}

// withoutPlea takes ", can you fix it" off the description of a problem.
func withoutPlea(text string) string {
	if at, _ := pleas.Find(cue.Fold(text)); at > 0 && len(termsOf(text[:at])) >= 3 && len(termsOf(text[at:])) < 5 {
		return text[:at]
	}
	return text
}
