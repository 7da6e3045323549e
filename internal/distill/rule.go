package distill

import (
	"strings"

	"memvault/vault"
)

const maxRules = 3

// rulesOf returns the standing rules that the user laid down in a step's
// prompt. A false one would be injected into every later session, so only
// orders in a short typed prompt count.
func rulesOf(s *step) []*work {
	p := &s.prompt
	if !p.typed() || s.interrupted || p.plan != "" || quotations.in(p.opening) {
		return nil
	}
	var rules []*work
	for line := range strings.Lines(p.text) {
		sentences := splitSentences(cleanInline(line))
		for i, text := range sentences {
			var r reader
			order, sure := ruleIn(r.cutOpeners(text))
			if order == "" || len(rules) == maxRules {
				continue
			}
			why := ""
			if i+1 < len(sentences) && explainsRule(sentences[i+1]) {
				why = capitalize(withStop(sentences[i+1]))
			}
			w := newRule(order, why)
			w.Created, w.Branch = s.time, s.branch
			// Without "from now on", it takes the agent's word that this was meant as a rule.
			w.Unsure = !sure && !acknowledgements.in(fold(s.final().text)) && len(s.edits) > 0
			w.Routine = manners.in(fold(w.Title.Text))
			rules = append(rules, w)
		}
	}
	return rules
}

// ruleIn returns the order in a sentence that lays down a rule, and whether the
// sentence says in so many words that it holds for later work.
func ruleIn(text string) (order string, sure bool) {
	folded := fold(text)
	if strings.ContainsAny(folded, "?？") || questions.prefix(folded) > 0 || occasions.in(folded) || questionEndings.in(folded) {
		return "", false
	}
	text = cues{"please", "also", "and", "oh", "请", "另外"}.strip(text)
	order = standingLeads.strip(text)
	sure = order != text && placeLeads.prefix(fold(text)) == 0
	if start, end := standingEnds.find(fold(order)); start > 0 {
		order, sure = strings.TrimRight(order[:start], " ,")+order[end:], true
	}
	bare := ruleSubjects.strip(order)
	folded = fold(bare)
	switch n := absolutes.prefix(folded); {
	case hasCJK(folded):
		if standingMarks.in(folded) && !defects.in(cutAt(folded, ruleBreaks, 0)) || japaneseMarks.in(folded) && japaneseOrders.in(folded) || sure && !wishes.in(folded) {
			return bare, sure
		}
	case n > 0:
		// "We never close the file" may be a complaint; "never close it" is not.
		described := strings.HasPrefix(fold(order), "we ") && !modals.in(fold(order)) && !sure
		verb := firstWord(strings.TrimLeft(folded[n:], " ,"))
		if isVerb(verb) && (!described || habits.prefix(verb) == len(verb)) {
			return bare, sure
		}
	case sure && (isVerb(firstWord(bare)) || prohibitions.prefix(folded) > 0 || bare != order && !wishes.in(fold(order)) || obligations.in(folded)):
		return bare, true
	case order != text && (habits.prefix(folded) > 0 || prohibitions.prefix(folded) > 0), modals.in(folded) && !deictics.in(folded):
		return bare, false
	}
	return "", false
}

// explainsRule reports whether the sentence after a rule gives its reason.
func explainsRule(text string) bool {
	folded := fold(text)
	if order, _ := ruleIn(text); order != "" || text == "" || strings.ContainsAny(folded, "?？") {
		return false
	}
	return !isVerb(firstWord(courtesies.strip(text))) && courtesies.prefix(folded) == 0 && !requestWords.in(folded) && len(termsOf(text)) >= 2
}

func newRule(order, why string) *work {
	w := &work{Type: vault.Decision, Rule: true, Choice: join(capitalize(withStop(order)), why)}
	head := strings.TrimRight(order, ".!。！")
	if at, _ := ruleBreaks.find(fold(head)); at > 0 && len(termsOf(head[:at])) >= 2 {
		why = join(capitalize(withStop(strings.TrimLeft(head[at:], " ,;:—-，；"))), why)
		head = head[:at]
	}
	if why != "" {
		w.Reasons = []string{why}
	}
	if width(head) > maxTitle {
		head = cutAt(head, phraseEnds, maxTitle)
	}
	w.Title = title{Text: capitalize(plainText(plainForm(head)))}
	if !deictics.in(fold(head)) && len(termsOf(head)) >= 2 && width(head) <= maxTitle+30 {
		w.Title.Score = fromFix
	}
	return w
}
