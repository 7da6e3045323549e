package distill

import (
	"strings"

	"memvault/vault"
)

// accepts reports whether a prompt agrees to a proposal. "OK" agrees only if
// the agent then acts on it, and "OK, now fix the footer" never does.
func (p *prompt) accepts(offer *proposal, acted bool) bool {
	n := acceptances.prefix(p.opening)
	if n == 0 || !p.typed() || refusals.in(p.opening) || strings.ContainsAny(p.text, "?？") {
		return false
	}
	rest := acceptances.strip(p.text)
	if !acted && !commitments.in(p.opening) {
		return false
	}
	about := termsOf(append([]string{offer.Choice}, offer.Reasons...)...)
	asked := termsOf(rest)
	return len(asked) < 3 || asked.shared(about) > 0 || offer.named(p.text) >= 0
}

// decide turns the work into the decision that the user accepted. It does
// nothing, and reports false, if the proposal weighed no other course: to
// accept "I suggest adding a test" decides nothing that lasts.
func (w *work) decide(offer *proposal, answer *prompt) bool {
	recommended, chosen := offer.named(offer.Choice), offer.named(answer.text)
	if chosen < 0 {
		chosen = recommended
	}
	weighed := len(offer.Options) > 0 || len(offer.Costs) > 0 || contrasts.in(fold(strings.Join(append([]string{offer.Choice}, offer.Reasons...), " ")))
	if !weighed || chosen < 0 && offer.Choice == "" {
		return false
	}
	var grounds report
	if w.Choice = offer.Choice; chosen == recommended {
		grounds.Reasons, grounds.Costs = offer.Reasons, offer.Costs
	}
	for i, o := range offer.Options {
		if i != chosen {
			if chosen >= 0 {
				grounds.Rejected = append(grounds.Rejected, join(withStop(capitalize(o.Name)), o.Text))
			}
			continue
		}
		if chosen != recommended || optionWords.in(fold(offer.Choice)) {
			w.Choice = withStop(useOf(o.Name))
			if _, why, ok := strings.Cut(offer.Choice, " because "); ok && chosen == recommended {
				grounds.Reasons = append([]string{capitalize(why)}, grounds.Reasons...)
			}
		}
		if len(grounds.Reasons) == 0 || len(strings.Join(grounds.Reasons, "")) < maxPassage/2 {
			grounds.Reasons = appendNovel(grounds.Reasons, o.Text)
		}
	}
	if w.Cause.Weight < clearCause || len(offer.Background) > len(w.Cause.Text) {
		w.Cause = cause{Text: offer.Background}
	}
	if len(grounds.Reasons) > 0 {
		w.Reasons = []string{strings.Join(grounds.Reasons, " ")}
	}
	w.Type, w.Rejected, w.Costs = vault.Decision, grounds.Rejected, grounds.Costs
	// A decision holds for good, so its title is not about "now".
	w.Title.Text = strings.Replace(w.Title.Text, " now ", " ", 1)
	worth := fromChange
	if _, isOrder := asOrder(w.Choice); isOrder || hasCJK(w.Choice) {
		worth = fromFix
	}
	w.Title.consider(plainForm(w.Choice), worth, termsOf(w.Request.Text))
	if w.Title.Text == "" && w.Request.Standalone {
		// "Use Redis" needs its question to say what for.
		w.Title = title{Text: plainText(firstSentence(w.Choice))}
	}
	return true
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
