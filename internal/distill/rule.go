package distill

import (
	"slices"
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
			w.Unsure = !sure && len(s.edits) > 0 && (p.complains() || !acknowledgements.in(fold(s.final().text)))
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
		if sure || isVerb(verb) && (!described || habits.prefix(verb) == len(verb)) {
			return bare, sure
		}
	case sure && (isVerb(firstWord(bare)) || prohibitions.prefix(folded) > 0 || bare != order && !wishes.in(fold(order)) || obligations.in(folded)):
		return bare, true
	case order != text && (habits.prefix(folded) > 0 || prohibitions.prefix(folded) > 0),
		modals.in(folded) && strings.Contains(folded, " must ") && !deictics.in(folded):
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
		w.Title.Score, w.Title.Worth = fromFix, fromFix
	}
	return w
}

// takeRules takes the rules that a prompt lays down, changes or takes back.
func (s *Session) takeRules(st *step, recalled *recollection) {
	if retraction.in(st.prompt.opening) && st.prompt.typed() {
		for _, w := range slices.Backward(s.Works) {
			if w.Rule && !w.Undone && s.Turns-w.Turn <= 1 {
				s.touch(w).Undone = true
			}
		}
	}
	for _, rule := range rulesOf(st) {
		if recalled.has(rule.Title.Text) || slices.ContainsFunc(s.Works, func(w *work) bool { return w.Title.Text == rule.Title.Text && !w.Undone }) {
			continue
		}
		said := termsOf(rule.Choice)
		for _, w := range s.Works {
			switch {
			case w.Undone:
			case w.Rule && w.Turn < s.Turns && st.prompt.overrules() && termsOf(rule.Title.Text).within(termsOf(w.Choice), 50):
				rule.Replaces = w.Key
			case w.Type == vault.Bugfix && !w.Routine && !w.Unsure && !w.sensitive() && said.shared(w.topic()) >= 3:
				// The fix that prompted the rule shows where it applies.
				rule.Cause, rule.Files, rule.Edits = w.Cause, w.Files, w.Edits
			}
		}
		s.add(rule)
	}
}
