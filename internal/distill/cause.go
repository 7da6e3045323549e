package distill

import (
	"slices"
	"strings"

	"memvault/internal/distill/cue"
)

// How sure the rules are that a passage gives the cause.
const (
	someCause  = 3
	clearCause = 5
	// statedCause is that of a commit message or a plan, written to be kept.
	statedCause = 10
)

// A cause is a passage that explains why something went wrong.
type cause struct {
	Text   string `json:"text,omitempty"`
	Weight int    `json:"weight,omitempty"`
	// Midway says that it came up between edits, as stumbles do.
	Midway bool `json:"midway,omitempty"`
}

// gist returns the sentence of the cause that says what went wrong. Those
// before it often only set the scene.
func (c cause) gist() string {
	line, _, _ := strings.Cut(c.Text, "\n")
	for i, text := range splitSentences(line) {
		var s sentence
		if s.set(text); defects.In(s.folded) || consequences.In(s.folded) {
			if i > 0 && !s.dependent() && !s.leads() && !pronouns.In(s.folded) {
				return gist(text)
			}
			break
		}
	}
	return gist(c.Text)
}

// findCause returns the passage most likely to give the cause. That is often
// said midway, but so are the guesses and the stumbles on the way to the fix,
// so what the closing message bears out weighs more.
func findCause(messages []message) cause {
	var best cause
	if len(messages) == 0 {
		return best
	}
	outcome := termsOf(messages[len(messages)-1].text)
	opening := openingFact(messages[len(messages)-1])
	for n, m := range messages {
		// What is said just before the first edit is why that edit is made.
		prompts := m.phase == diagnosis && n+1 < len(messages) && messages[n+1].phase != diagnosis
		for p := range everyParagraph(m.paragraphs) {
			for i := range p.sentences {
				weight := max(claimWeight(p, i), rank(&p.sentences[i] == opening || prompts && p.sentences[i].faults(outcome)))
				if weight == 0 || m.phase == underway && (tests.In(p.sentences[i].folded) || lintWork.In(p.sentences[i].folded)) {
					continue
				}
				text := p.cause(i)
				weight += min(causeWeight(text, outcome), weight+1) + [...]int{diagnosis: 1, underway: -1, closing: 2}[m.phase]
				if text != "" && weight >= someCause && (weight > best.Weight || weight == best.Weight && m.phase != closing) {
					best = cause{Text: strings.Replace(text, " currently ", " ", 1), Weight: weight, Midway: m.phase == underway}
				}
			}
		}
	}
	return best
}

// diagnosisOf returns what the agent explained at length just before its first
// edit. After a symptom that is the cause, in whatever words.
func diagnosisOf(messages []message, topic terms) cause {
	for _, m := range slices.Backward(messages) {
		if m.phase != diagnosis {
			continue
		}
		if len(m.paragraphs) > 0 && m.paragraphs[0].sentences[0].usable() && !m.paragraphs[0].sentences[0].finished {
			text := m.paragraphs[0].cause(0)
			if said := termsOf(text); len(said) >= 10 && said.shared(topic) >= 2 && !intentions.In(cue.Fold(text)) {
				return cause{Text: text, Weight: someCause + 1}
			}
		}
		break
	}
	return cause{}
}

// faults reports whether the sentence finds fault with something that the
// closing message goes on to speak of.
func (s *sentence) faults(outcome terms) bool {
	return s.usable() && !s.finished && s.section == noSection && !intentions.In(s.folded) && !denials.In(s.folded) &&
		(defects.In(s.folded) || consequences.In(s.folded) || strings.Contains(s.folded, "` only ")) && termsOf(s.text).shared(outcome) >= 3
}

// openingFact returns the sentence with which a message starts, if it states a
// fact and a change follows: a terse report gives the cause that way, unnamed.
func openingFact(m message) *sentence {
	var first *sentence
	for p := range everyParagraph(m.paragraphs) {
		for i := range p.sentences {
			switch s := &p.sentences[i]; {
			case first != nil && s.reportsChange():
				return first
			case first != nil, s.usable() && signOffs.In(s.folded):
			case !s.usable() || s.section != noSection || s.reportsChange() || s.reportsCheck() || s.leads() ||
				len(termsOf(s.text)) < 5 || width(s.text) < 70 && completions.In(s.folded):
				return nil
			default:
				first = s
			}
		}
	}
	return nil
}

// claimWeight says how plainly a sentence claims to give a cause.
func claimWeight(p *paragraph, i int) int {
	s := &p.sentences[i]
	switch {
	case !s.usable() || rejections.In(s.folded) || denials.In(s.folded):
		return 0
	case s.section.diagnoses() && (i == 0 || p.sentences[i-1].section != s.section):
		return 4 + rank(s.section == causeSection)
	case causeClaims.In(s.folded) && !s.finished:
		return 4
	case s.reportsChange() || s.reportsCheck() || intentions.In(s.folded) || s.section != noSection && s.section != findingSection:
		return 0
	case s.mood == revealed:
		return 3
	case s.mood == conceded:
		return 2
	case s.explains, defects.In(s.folded) && (consequences.In(s.folded) || pastStates.In(s.folded)),
		consequences.In(s.folded) && pastStates.In(s.folded):
		return 1
	}
	return 0
}

// causeWeight says how much a passage reads like an explanation.
func causeWeight(text string, outcome terms) int {
	folded, said := cue.Fold(text), termsOf(text)
	weight := 0
	for _, sign := range [...]struct {
		holds  bool
		weight int
	}{
		{defects.In(folded), 1},
		{consequences.In(folded), 1},
		{said.shared(outcome) >= 3, 1},
		{hedges.In(cue.Fold(firstSentence(text))), -2},
		{len(said) < 4, -4},
		{signOffs.In(folded), -3},
	} {
		if sign.holds {
			weight += sign.weight
		}
	}
	return weight
}

// cause returns the explanation that starts at sentence i.
func (p *paragraph) cause(i int) string {
	// Lists after a whole statement of the cause only go through examples.
	if s := p.sentences[i]; s.leads() && s.closed() != "" && !s.dependent() && len(termsOf(s.text)) >= 6 {
		return Capitalize(causeLeads.Strip(s.closed()))
	}
	first := p.sentences[i]
	if rest := causeLeads.Strip(first.text); rest != first.text && rest != "" {
		// "This happens because…" needs nothing before it once its lead is gone.
		first.set(Capitalize(rest))
	}
	own := paragraph{sentences: append(append(p.sentences[:i:i], first), p.sentences[i+1:]...), items: p.items}
	return own.passage(i, func(s *sentence) bool {
		return s.section == first.section && !s.reportsChange() && !s.reportsCheck() && !hopes.In(s.folded) && !remedyLeads.In(s.folded) && adviceLeads.Prefix(s.folded) == 0
	})
}

// planContext returns what a plan says of why it is needed.
func planContext(plan string) string {
	paragraphs := parse(plan)
	var context string
	for i := range paragraphs {
		p := &paragraphs[i]
		if section := p.sentences[0].section; !section.diagnoses() && section != reasonSection || !p.sentences[0].usable() {
			continue
		}
		text := p.cause(0)
		if len(context)+len(text) > maxPassage {
			break
		}
		context = strings.TrimSpace(context + "\n\n" + text)
	}
	return context
}
