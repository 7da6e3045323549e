package index

import (
	"hash/crc32"
	"iter"
	"slices"
	"strings"
	"unicode"

	"memvault/index/internal/segment"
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
	// passages has the terms of each piece of the text that has a subject.
	passages [][]queryTerm
	// phrases has the pairs of words that have a subject.
	phrases []string
	// lookups spares Bearing and Weigh the same work.
	lookups map[lookup]segment.Postings
}

type lookup struct {
	segment *liveSegment
	term    string
}

const (
	// maxCueTerms is about what ten pages of prose have.
	maxCueTerms = 1500
	// Pairs of words are nearly all looked up in vain, so only a short text has them.
	maxPairedBytes = 1 << 10
)

// CueOf returns the words of a text.
func CueOf(text string) Cue {
	c := Cue{lookups: map[lookup]segment.Postings{}}
	a := newAnalyzer()
	seen := map[string]bool{}
	for _, passage := range passagesOf(text) {
		terms := a.queryTerms(passage, everydayInTalk)
		for _, t := range terms {
			if !seen[t.value] && len(c.terms) < maxCueTerms {
				seen[t.value] = true
				c.terms = append(c.terms, t)
			}
		}
		if !(Cue{terms: terms}).HasSubject() {
			continue
		}
		if len(text) <= maxPairedBytes {
			terms = withPairs(terms, passage, pairWeightInTalk)
			c.phrases = append(c.phrases, phrasesOf(passage)...)
		}
		c.passages = append(c.passages, terms)
	}
	return c
}

func phrasesOf(text string) []string {
	var phrases []string
	words := plainWords(text)
	for i := 1; i < len(words); i++ {
		if phrase := words[i-1] + " " + words[i]; HasSubject(phrase) {
			phrases = append(phrases, pairsOf(phrase)...)
		}
	}
	return phrases
}

// passagesOf cuts a text at blank lines, and where it has none at the ends of
// lines or sentences, into pieces that are long enough to have a subject.
func passagesOf(text string) []string {
	const shortest, most, overlong = 100, 64, 4
	least := max(shortest, len(text)/most)
	var passages []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			end += len(sentence)
			if end-start > overlong*least || end-start >= least && strings.TrimSpace(line) == "" {
				passages = append(passages, text[start:end])
				start = end
			}
		}
	}
	return append(passages, text[start:])
}

// IsLong reports whether the cue has several passages.
func (c Cue) IsLong() bool {
	return len(c.passages) > 1
}

// Terms returns a Term for each word.
func (c Cue) Terms() []Term {
	terms := make([]Term, len(c.terms))
	for i, t := range c.terms {
		terms[i] = termOf(t.value)
	}
	return terms
}

// Without returns the cue without some words, for Weigh.
func (c Cue) Without(known func(Term) bool) Cue {
	rest := slices.DeleteFunc(slices.Clone(c.terms), func(t queryTerm) bool { return known(termOf(t.value)) })
	return Cue{terms: rest, lookups: c.lookups}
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
