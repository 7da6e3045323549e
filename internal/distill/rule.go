package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/vault"
)

const maxRules = 3

// rulesOf returns the standing rules that the user laid down in a step's
// prompt. A false one would be injected into every later session, so only
// orders in a short typed prompt count.
func rulesOf(s *step) []*work {
	p := &s.prompt
	if !p.typed() || s.interrupted || p.plan != "" || quotations.In(p.opening) {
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
				why = Capitalize(withStop(sentences[i+1]))
			}
			w := newRule(order, why)
			w.Created, w.Branch = s.time, s.branch
			// Without "from now on", it takes the agent's word that this was meant as a rule.
			w.Unsure = !sure && len(s.edits) > 0 && (p.complains() || !acknowledgements.In(cue.Fold(s.final().text)))
			w.Routine = manners.In(cue.Fold(w.Title.Text))
			rules = append(rules, w)
		}
	}
	return rules
}

// ruleIn returns the order in a sentence that lays down a rule, and whether the
// sentence says in so many words that it holds for later work.
func ruleIn(text string) (order string, sure bool) {
	folded := cue.Fold(text)
	if strings.ContainsAny(folded, "?？") || questions.Prefix(folded) > 0 || occasions.In(folded) || questionEndings.In(folded) {
		return "", false
	}
	text = cue.List{"please", "also", "and", "oh", "请", "另外"}.Strip(text)
	order = standingLeads.Strip(text)
	sure = order != text && placeLeads.Prefix(cue.Fold(text)) == 0
	if start, end := standingEnds.Find(cue.Fold(order)); start > 0 {
		order, sure = strings.TrimRight(order[:start], " ,")+order[end:], true
	}
	bare := ruleSubjects.Strip(order)
	folded = cue.Fold(bare)
	switch n := absolutes.Prefix(folded); {
	case hasCJK(folded):
		if standingMarks.In(folded) && !defects.In(cutAt(folded, ruleBreaks, 0)) || japaneseMarks.In(folded) && japaneseOrders.In(folded) || sure && !wishes.In(folded) {
			return bare, sure
		}
	case n > 0:
		// "We never close the file" may be a complaint; "never close it" is not.
		described := strings.HasPrefix(cue.Fold(order), "we ") && !modals.In(cue.Fold(order)) && !sure
		verb := firstWord(strings.TrimLeft(folded[n:], " ,"))
		if sure || isVerb(verb) && (!described || habits.Prefix(verb) == len(verb)) {
			return bare, sure
		}
	case sure && (isVerb(firstWord(bare)) || prohibitions.Prefix(folded) > 0 || bare != order && !wishes.In(cue.Fold(order)) || obligations.In(folded)):
		return bare, true
	case order != text && (habits.Prefix(folded) > 0 || prohibitions.Prefix(folded) > 0),
		modals.In(folded) && strings.Contains(folded, " must ") && !deictics.In(folded):
		return bare, false
	}
	return "", false
}

// explainsRule reports whether the sentence after a rule gives its reason.
func explainsRule(text string) bool {
	folded := cue.Fold(text)
	if order, _ := ruleIn(text); order != "" || text == "" || strings.ContainsAny(folded, "?？") {
		return false
	}
	return !isVerb(firstWord(courtesies.Strip(text))) && courtesies.Prefix(folded) == 0 && !requestWords.In(folded) && len(termsOf(text)) >= 2
}

func newRule(order, why string) *work {
	w := &work{Type: vault.Decision, Rule: true, Choice: join(Capitalize(withStop(order)), why)}
	head := strings.TrimRight(order, ".!。！")
	if at, _ := ruleBreaks.Find(cue.Fold(head)); at > 0 && len(termsOf(head[:at])) >= 2 {
		why = join(Capitalize(withStop(strings.TrimLeft(head[at:], " ,;:—-，；"))), why)
		head = head[:at]
	}
	if why != "" {
		w.Reasons = []string{why}
	}
	if width(head) > maxTitle {
		head = cutAt(head, phraseEnds, maxTitle)
	}
	w.Title = title{Text: Capitalize(plainText(plainForm(head)))}
	folded := cue.Fold(head)
	if start, end := thisProject.Find(folded); start >= 0 {
		folded = folded[:start] + folded[end:] // every reader knows which one
	}
	if !deictics.In(folded) && len(termsOf(head)) >= 2 && width(head) <= maxTitle+30 {
		w.Title.Score, w.Title.Worth = fromFix, fromFix
	}
	return w
}

// takeRules takes the rules that a prompt lays down, changes or takes back.
func (s *Session) takeRules(st *step, recalled *recollection) {
	if retraction.In(st.prompt.opening) && st.prompt.typed() {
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
