package index

import (
	"math"
	"slices"
	"strings"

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
	mostInText     = 1<<10 - 1
	quarterInTitle = mostInText + 1
)

func (f frequency) inText() float64  { return float64(f & mostInText) }
func (f frequency) inTitle() float64 { return float64(f/quarterInTitle) / 4 }

// textTerms returns the note's terms and its length in words. Stop words would
// be a fifth of the index, so only those of the title are in it.
func (v *vocabulary) textTerms(n *vault.Note) (terms []counted, length uint32) {
	v.nextNote()
	terms = make([]counted, 0, min(32+len(n.Body)/8, 1024))
	count := func(term int32, weight frequency) {
		e := &v.entries[term]
		if e.note != v.notes {
			e.note, e.position = v.notes, int32(len(terms))
			terms = append(terms, counted{term: term})
		}
		if c := &terms[e.position]; c.frequency&mostInText+weight&mostInText <= mostInText && c.frequency < math.MaxInt32-weight {
			c.frequency += weight
		}
	}
	add := func(weight frequency, texts ...string) {
		for _, text := range texts {
			v.tokens(text, func(t token) {
				if t.kind == wordTerm || t.kind == stopTerm {
					length++
				}
				if t.kind != stopTerm || weight >= quarterInTitle {
					count(t.term, weight)
				}
			})
		}
	}
	for _, title := range append([]string{n.Title}, n.Aliases...) {
		words := 0
		v.tokens(title, func(t token) {
			if t.kind == wordTerm || t.kind == stopTerm {
				words++
			}
		})
		weight := quarterInTitle * frequency(0.5+4*titleWeight/(1-titleLengthEffect+titleLengthEffect*float64(min(words, 100))/usualTitleWords))
		add(weight, title)
		for _, pair := range pairsOf(title) {
			count(v.number(pair), weight)
		}
	}
	add(descriptionWeight, n.Description)
	add(descriptionWeight, n.Tags...)
	add(descriptionWeight, n.When...)
	add(1, n.Files...)
	add(1, vault.Strings(n.Properties)...)
	add(1, WithoutLinkTargets(n.Body), n.ID)
	if n.ImplicitID {
		add(1, strings.TrimSuffix(n.Name[strings.LastIndexByte(n.Name, '/')+1:], ".md"))
	}
	return terms, length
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

// WithoutLinkTargets returns a body without the addresses of its links to other notes,
// which would count each word of the other's title a second time.
func WithoutLinkTargets(body string) string {
	if !strings.Contains(body, ".md)") {
		return body
	}
	pieces := strings.Split(body, "](")
	for i := 1; i < len(pieces); i++ {
		if address, rest, _ := strings.Cut(pieces[i], ")"); strings.HasSuffix(address, ".md") && !strings.Contains(address, "://") {
			pieces[i] = rest
		} else {
			pieces[i] = "(" + pieces[i]
		}
	}
	return strings.Join(pieces, "]")
}
