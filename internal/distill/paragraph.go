package distill

import "iter"

// A section is what a heading or a label says of the text under it.
type section int

const (
	noSection section = iota
	causeSection
	problemSection // the cause, or only the symptom
	reasonSection
	changeSection
	checkSection
	costSection
	caveatSection
	openSection
	findingSection
	adviceSection
)

// diagnoses reports whether the section tells what was wrong.
func (s section) diagnoses() bool {
	return s == causeSection || s == problemSection
}

// A paragraph is a paragraph or a list item, with the list that it leads to.
type paragraph struct {
	sentences []sentence
	items     []paragraph
	listed    bool
	// aside marks an item of a list that was announced as something other than changes.
	aside bool
	// against marks an item that was listed as a drawback.
	against bool
	// heading is the nearest heading above the paragraph.
	heading string
	// table is the Markdown of a table, which has no sentences to use.
	table string
}

func (p *paragraph) last() *sentence {
	return &p.sentences[len(p.sentences)-1]
}

// leads reports whether the paragraph ends in a colon.
func (p *paragraph) leads() bool {
	return p.last().leads()
}

// everyParagraph yields paragraphs and all their items, in reading order.
func everyParagraph(paragraphs []paragraph) iter.Seq[*paragraph] {
	return func(yield func(*paragraph) bool) {
		for i := range paragraphs {
			if !yield(&paragraphs[i]) {
				return
			}
			for item := range everyParagraph(paragraphs[i].items) {
				if !yield(item) {
					return
				}
			}
		}
	}
}
