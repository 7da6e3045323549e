package index

import (
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// A Term stands for a word in a record that must hold no text. It is a hash,
// short enough that many words share each.
type Term uint32

func termOf(value string) Term {
	const bits = 20
	return Term(crc32.ChecksumIEEE([]byte(value)) & (1<<bits - 1))
}

// A Cue is the distinct words of something that happened in a session.
type Cue struct {
	terms []queryTerm
}

// CueOf returns the words of a text.
func CueOf(text string) Cue {
	terms := newAnalyzer().queryTerms(text, everydayInTalk)
	return Cue{terms[:min(len(terms), maxCueTerms)]}
}

// maxCueTerms is about what thirty pages of prose have.
const maxCueTerms = 3000

// Terms returns a Term for each word.
func (c Cue) Terms() []Term {
	terms := make([]Term, len(c.terms))
	for i, t := range c.terms {
		terms[i] = termOf(t.value)
	}
	return terms
}

// Without returns the cue without some words.
func (c Cue) Without(known func(Term) bool) Cue {
	return Cue{slices.DeleteFunc(slices.Clone(c.terms), func(t queryTerm) bool { return known(termOf(t.value)) })}
}

// HasSubject reports whether the cue has a word that is not an everyday one.
func (c Cue) HasSubject() bool {
	return slices.ContainsFunc(c.terms, func(t queryTerm) bool { return t.weight > everydayInTalk })
}

// WordsWith returns each word of text, once, that has one of some terms and is
// not an everyday word.
func WordsWith(text string, has func(Term) bool) iter.Seq2[string, Term] {
	return func(yield func(string, Term) bool) {
		a := newAnalyzer()
		seen := map[Term]bool{}
		for word := range strings.FieldsSeq(text) {
			var found []Term
			a.split(word, func(value string, kind termKind) {
				term := termOf(value)
				if kind == wordTerm && has(term) && !seen[term] && !isEveryday(value) {
					seen[term] = true
					found = append(found, term)
				}
			})
			if len(found) > 0 && !yield(strings.TrimFunc(word, isOrnament), found[0]) {
				return
			}
		}
	}
}

func isOrnament(r rune) bool {
	return unicode.IsPunct(r) || unicode.IsSymbol(r)
}
