package index

import (
	"math"
	"path"
	"slices"
	"strings"

	"memvault/index/internal/segment"
	"memvault/internal/markdown"
	"memvault/vault"
)

// How many times a word counts, by where it stands.
const (
	titleWeight       = 4 // in a title of the usual length, and more in a shorter one
	usualTitleWords   = 9
	titleLengthEffect = 0.6
	descriptionWeight = 3
)

// A frequency is how much of a term a note has. The title's share is kept
// apart, in the high bits, so that a long body does not dilute it.
type frequency int32

const (
	maxInText      = 1<<10 - 1
	quarterInTitle = maxInText + 1
)

func (f frequency) inText() float64  { return float64(f & maxInText) }
func (f frequency) inTitle() float64 { return float64(f/quarterInTitle) / 4 }

// noteText gathers the terms of one note.
type noteText struct {
	vocabulary *vocabulary
	counts     []segment.TermCount
	// length is in words, and includes stopWords.
	length, stopWords uint32
}

// textTerms returns the terms of all that is searched in a note.
func (v *vocabulary) textTerms(n *vault.Note) noteText {
	v.nextNote()
	t := noteText{vocabulary: v, counts: make([]segment.TermCount, 0, min(32+len(n.Body)/8, 1024))}
	for _, title := range append([]string{n.Title}, n.Aliases...) {
		t.addTitle(title)
	}
	t.add(descriptionWeight, n.Description)
	t.add(descriptionWeight, n.Tags...)
	t.add(descriptionWeight, n.When...)
	t.add(1, n.Files...)
	t.add(1, vault.Strings(n.Properties)...)
	t.add(1, WithoutLinkTargets(n.Body), n.ID)
	if n.ImplicitID {
		t.add(1, strings.TrimSuffix(path.Base(n.Name), ".md"))
	}
	return t
}

func (t *noteText) addTitle(title string) {
	words := 0
	t.vocabulary.tokens(title, func(token token) {
		if token.kind.isWord() {
			words++
		}
	})
	relativeLength := 1 - titleLengthEffect + titleLengthEffect*float64(min(words, 100))/usualTitleWords
	weight := quarterInTitle * frequency(0.5+4*titleWeight/relativeLength)
	t.add(weight, title)
	for _, pair := range pairsOf(title) {
		t.count(t.vocabulary.number(pair), weight)
	}
}

// add leaves out stop words, which would be a fifth of the index, except in a title.
func (t *noteText) add(weight frequency, texts ...string) {
	for _, text := range texts {
		t.vocabulary.tokens(text, func(token token) {
			if token.kind.isWord() {
				t.length++
			}
			if token.kind == stopTerm {
				t.stopWords++
			}
			if token.kind != stopTerm || weight >= quarterInTitle {
				t.count(token.term, weight)
			}
		})
	}
}

func (t *noteText) count(term int32, weight frequency) {
	e := &t.vocabulary.entries[term]
	if e.note != t.vocabulary.notes {
		e.note, e.position = t.vocabulary.notes, int32(len(t.counts))
		t.counts = append(t.counts, segment.TermCount{Term: term})
	}
	old := frequency(t.counts[e.position].Frequency)
	textHasRoom := old&maxInText+weight&maxInText <= maxInText
	if textHasRoom && old < math.MaxInt32-weight {
		t.counts[e.position].Frequency += int32(weight)
	}
}

// mayBeEnglish reports whether English stop words are over an eighth of the text.
// They are a third or more of English prose, and few are words of other languages.
func (t *noteText) mayBeEnglish() bool {
	return 8*t.stopWords > t.length
}

// pairsOf returns a term for each two words that follow one another, joined as an
// identifier's parts are. Only titles are indexed with them, which gives most
// of the good of phrases for little.
func pairsOf(text string) []string {
	words := slices.DeleteFunc(plainWords(text), isStopWord)
	var pairs []string
	for i := 1; i < len(words); i++ {
		emitStem(joinParts(words[i-1:i+1]), compoundTerm, func(pair string, _ termKind) { pairs = append(pairs, pair) })
	}
	return pairs
}

// plainWords returns the runs of letters and digits in text, in lower case.
func plainWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(fold(text)), func(r rune) bool { return !isWordRune(r) })
}

// WithoutLinkTargets returns a body without the addresses of its links to other
// notes, which would count each word of the other's title a second time.
func WithoutLinkTargets(body string) string {
	if !strings.Contains(body, ".md)") {
		return body
	}
	return markdown.Rewrite(body, func(link markdown.Link) (markdown.Span, string) {
		if !link.ToMarkdownFile() {
			return markdown.Span{}, ""
		}
		return link.Whole, "[" + link.Label + "]"
	})
}
