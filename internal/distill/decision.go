package distill

import (
	"cmp"
	"strings"

	"memvault/internal/distill/cue"
	"memvault/vault"
)

// accepts reports whether a prompt agrees to a proposal. "OK" agrees only if
// the agent then acts on it, and "OK, now fix the footer" never does.
func (p *prompt) accepts(offer *proposal, acted bool) bool {
	n := acceptances.Prefix(p.opening)
	if n == 0 || !p.typed() || refusals.In(p.opening) || strings.ContainsAny(p.text, "?？") {
		return false
	}
	rest := acceptances.Strip(p.text)
	if !acted && !commitments.In(p.opening) {
		return false
	}
	about := termsOf(append([]string{offer.Choice}, offer.Reasons...)...)
	asked := termsOf(rest)
	return len(asked) < 3 || goAheads.In(p.opening) || asked.shared(about) > 0 || offer.named(p.text) >= 0
}

// decide turns the work into the decision that the user accepted. It does
// nothing, and reports false, if the proposal weighed no other course: to
// accept "I suggest adding a test" decides nothing that lasts.
func (w *work) decide(t *talk, answer *prompt) bool {
	offer := &t.Proposal
	recommended, chosen := offer.named(offer.Choice), offer.named(answer.text)
	if chosen < 0 {
		chosen = recommended
	}
	weighed := len(offer.Options)+len(offer.Costs)+len(offer.Rejected) > 0 || contrasts.In(cue.Fold(strings.Join(append([]string{offer.Choice}, offer.Reasons...), " ")))
	if !weighed || chosen < 0 && offer.Choice == "" {
		return false
	}
	var grounds report
	if w.Choice = offer.Choice; chosen == recommended {
		grounds.Reasons, grounds.Costs, grounds.Rejected = offer.Reasons, offer.Costs, offer.Rejected
	}
	for i, o := range offer.Options {
		if i != chosen {
			if chosen >= 0 {
				grounds.Rejected = append(grounds.Rejected, withStop(Capitalize(o.Name)+": "+cmp.Or(o.Against, o.Text)))
			}
			continue
		}
		if chosen != recommended || optionWords.In(cue.Fold(offer.Choice)) {
			w.Choice = withStop(useOf(o.Name))
			if _, end := (cue.List{"because", "since", "因为"}).Find(cue.Fold(offer.Choice)); end > 0 && chosen == recommended {
				grounds.Reasons = append([]string{Capitalize(strings.TrimSpace(offer.Choice[end:]))}, grounds.Reasons...)
			}
		}
		grounds.Costs = appendNovel(grounds.Costs, o.Against)
		if len(grounds.Reasons) == 0 || len(strings.Join(grounds.Reasons, "")) < maxPassage/2 {
			grounds.Reasons = appendNovel(grounds.Reasons, Capitalize(o.Text))
		}
	}
	if w.Cause.Weight < clearCause || len(offer.Background) > len(w.Cause.Text) {
		w.Cause = cause{Text: offer.Background}
	}
	if len(grounds.Reasons) > 0 {
		w.Reasons = []string{strings.Join(grounds.Reasons, " ")}
	}
	w.Type, w.Rejected, w.Costs = vault.Decision, grounds.Rejected, grounds.Costs
	w.titleDecision(t.Request)
	return true
}

// titleDecision names a decision after the choice if that says what it is a
// choice for, and otherwise after the change that carried it out.
func (w *work) titleDecision(asked request) {
	if asked.Standalone {
		w.Request = asked
	}
	// A decision holds for good, so its title is not about "now".
	w.Title.Text = strings.Replace(w.Title.Text, " now ", " ", 1)
	w.Title.weighAgainst(termsOf(asked.Text, w.Choice))
	choice, _ := shorten(plainForm(w.Choice))
	_, isOrder := asOrder(choice)
	if _, purpose, ok := strings.Cut(strings.TrimRight(asked.Text, "?."), " for "); ok && isOrder && len(termsOf(choice)) < 4 && novel(purpose, choice) {
		choice += " for " + purpose
	}
	worth := fromChange - 1
	if said := termsOf(choice); (isOrder || hasCJK(choice)) && (len(said) > 4 || said.shared(termsOf(asked.Text)) > 1) {
		worth = fromFix
	}
	if w.Title.consider(choice, worth, termsOf(asked.Text)); w.Title.Text == "" {
		w.Title.Text = plainText(choice)
	}
}

// useOf returns the name of an option as an order.
func useOf(name string) string {
	name = strings.TrimSpace(aside().ReplaceAllString(name, ""))
	if order, ok := asOrder(name); ok || hasCJK(name) {
		return order
	}
	if article := firstWord(name); article == "a" || article == "an" || article == "the" {
		name = article + name[len(article):]
	}
	return "Use " + name
}
