package distill

import (
	"strings"

	"memvault/internal/distill/cue"
	"memvault/internal/textutil"
)

const maxTitle = 90

// What a title's source is worth, before what it says is counted.
const (
	fromRemark   = 3  // a sentence that does not say what changed
	fromChange   = 4  // "Replaced X with Y", "X now does Y"
	fromRequest  = 6  // "Add X to Y", as the user put it
	fromFix      = 8  // "Fixed X", "I recommend X"
	fromPlan     = 15 // a plan's heading
	fromCommit   = 20
	passingTitle = 5 // the least that a tracked note's title scores
)

// A title is a candidate for a note's title.
type title struct {
	Text  string `json:"text,omitempty"`
	Score int    `json:"score,omitempty"`
	// Worth is the part of Score that its source gave it.
	Worth int `json:"worth,omitempty"`
	// Terse says that it does not tell what the work was for.
	Terse bool `json:"terse,omitempty"`
}

// consider takes the sentence as the title if it makes a better one. topic is
// what the work is about.
func (t *title) consider(sentence string, worth int, topic terms) {
	text, penalty := shorten(sentence)
	folded := cue.Fold(text)
	prose := termsOf(strings.ReplaceAll(folded, "_", " "))
	if text == "" || firstPronoun(folded) >= 0 || forwardEndings.In(folded) || len(termsOf(text)) < 3 || !specific(text) {
		return
	}
	if len(prose) < 2 {
		penalty++
	}
	// Names in code match too easily to count for more than one.
	bearing := max(prose.shared(topic), min(termsOf(text).shared(topic), 1))
	if score := worth + min(bearing, 4) - penalty; score > t.Score {
		*t = title{Text: Capitalize(plainText(text)), Score: score, Worth: worth, Terse: len(prose) < 3 && worth <= fromChange}
		if strings.HasPrefix(text, "`") {
			t.Text = plainText(text)
		}
	}
}

// weighAgainst lets a title pass that bears on a topic unknown when it was chosen.
func (t *title) weighAgainst(topic terms) {
	if t.Score == passingTitle-1 && termsOf(t.Text).shared(topic) > 0 {
		t.Score = passingTitle
	}
}

var (
	aside         = textutil.LazyRegexp(` \([^()]*(?:\(\)[^()]*)*\)|（[^（）]*）`)
	changedSoThat = textutil.LazyRegexp(`^(?:Changed|Updated|Modified|Reworked|Adjusted|Patched) (.+?)(?: in \S+)? so (?:that )?it (?:now )?(.+)`)
	isFinished    = textutil.LazyRegexp(`^(?:The )?(.+?)(?: feature| implementation)? (?:is|are) (?:now |fully )*(?:complete|implemented|in place)\.$`)
	// place is a path, which the note lists among its files anyway.
	place = textutil.LazyRegexp(" in `[^` ]+\\.[a-z]{1,5}`")
	// participle is the start of a clause such as ", leaving the rest".
	participle = textutil.LazyRegexp(`, (?:\w+ly )?\w{2,}ing `)
)

// shorten cuts a sentence down to its main clause, and further if it is too
// long for a title, at a penalty. It returns "" if that is not enough.
func shorten(text string) (string, int) {
	text = cutAt(strings.TrimRight(aside().ReplaceAllString(text, ""), ".:。： "), clauseEnds, 0)
	text = strings.TrimSuffix(text, " as well")
	if width(text) > maxTitle-20 {
		text = place().ReplaceAllString(text, "")
	}
	if at := participle().FindStringIndex(cue.Fold(text)); at != nil && at[0] > 24 {
		text = text[:at[0]]
	}
	for penalty := range 3 {
		// A long title is better than one that is cut off.
		limit := maxTitle + strings.Count(text, "`") + 20*rank(penalty == 2)
		at := firstPronoun(cue.Fold(text))
		if at < 0 && width(text) <= limit {
			return strings.TrimRight(text, ","), penalty
		}
		if at >= 0 {
			limit = min(limit, at)
		}
		text = cutAt(text, phraseEnds, limit)
	}
	return "", 0
}

// specific tells "Fix the login redirect" from "Fix the failing test".
func specific(text string) bool {
	said := termsOf(text)
	return len(said)-said.shared(termsOf(genericWords)) >= 2
}

// firstPronoun returns the offset of the first word that leans on something
// outside the title, or -1. The "it" of "Retry the job when it fails" does not.
func firstPronoun(folded string) int {
	for from := 0; ; {
		start, end := pronouns.Find(folded[from:])
		if start < 0 {
			return -1
		}
		if before := folded[:from+start]; !subordinators.In(before) || len(strings.Fields(before)) < 5 || persons.In(folded[from+start:from+end]) {
			return from + start
		}
		from += end
	}
}

// findTitle returns the best title in what the agent said of its work. It takes
// only what describes the code as it is after the change.
func findTitle(messages []message, topic terms, routine bool) title {
	var best title
	start := reportStart(messages)
	for n, m := range messages {
		labels := itemLabels(m.paragraphs)
		for p := range everyParagraph(m.paragraphs) {
			if order := headingOrder(p.heading); n >= start && order != "" {
				best.consider(order, fromFix-1, topic)
			}
			before := best
			for i := range p.sentences {
				s := &p.sentences[i]
				if !s.usable() || !routine && (s.minor() || isTest(plainText(p.heading))) || hedges.In(s.folded) || s.section == caveatSection || s.section == openSection {
					continue
				}
				if remedy := s.remedy(); remedy != "" {
					best.consider(remedy, fromChange-1, topic)
				} else if n >= start && !s.reportsCheck() {
					text, worth := s.headline(p)
					best.consider(text, worth, topic)
					// What a change achieves may say more than the change.
					if _, end := purposes.Find(cue.Fold(text)); end > 0 && !hopes.In(s.folded) {
						best.consider(strings.TrimSpace(text[end:]), min(worth, fromChange)-1, topic)
					}
				}
			}
			if label := labels[p]; best != before && novel(label, best.Text) && width(label+best.Text) < maxTitle {
				best.Text = label + ": " + best.Text
			}
		}
	}
	return best
}

// itemLabels returns, for the items listed under the name of a part, such as
// "Upload form:", that name. It says what an item leaves unsaid.
func itemLabels(paragraphs []paragraph) map[*paragraph]string {
	labels := map[*paragraph]string{}
	for i := range paragraphs {
		lead := paragraphs[i].last()
		name := strings.TrimRight(aside().ReplaceAllString(lead.text, ""), ":：")
		if !lead.usable() || lead.finished || strings.Count(name, " ") > 2 || strings.ContainsAny(name, "`./") || !specific(name) || completions.In(lead.folded) {
			continue
		}
		for j := range paragraphs[i].items {
			labels[&paragraphs[i].items[j]] = name
		}
	}
	return labels
}
