package index

import (
	"hash/crc32"
	"strings"
)

const (
	// Longer words, such as paths and CJK sentences, seldom come twice.
	maxCachedWord = 40
	maxCached     = 150_000
)

// A vocabulary is an analyzer for many notes. It numbers their terms, and since
// most words recur, remembers what each one splits into.
type vocabulary struct {
	*analyzer
	numbers map[string]int32
	terms   [][]byte // by number, as are entries
	entries []entry
	words   map[string][]token
	notes   int32
}

// An entry has a term's hash, and where the last note to have the term has it.
type entry struct {
	hash           uint32
	note, position int32
}

type token struct {
	term int32
	kind termKind
}

func newVocabulary() *vocabulary {
	return &vocabulary{analyzer: newAnalyzer(), numbers: map[string]int32{}, words: map[string][]token{}}
}

// nextNote must be called before each note.
func (v *vocabulary) nextNote() {
	if len(v.terms)+len(v.words) > maxCached {
		*v = *newVocabulary()
	}
	v.notes++
}

// tokens calls emit for each term of text, as split does.
func (v *vocabulary) tokens(text string, emit func(token)) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > maxCachedWord {
			v.split(word, func(term string, kind termKind) { emit(token{v.number(term), kind}) })
			continue
		}
		tokens, known := v.words[word]
		if !known {
			v.split(word, func(term string, kind termKind) { tokens = append(tokens, token{v.number(term), kind}) })
			v.words[strings.Clone(word)] = tokens
		}
		for _, t := range tokens {
			emit(t)
		}
	}
}

func (v *vocabulary) number(term string) int32 {
	number, known := v.numbers[term]
	if !known {
		number = int32(len(v.terms))
		v.numbers[strings.Clone(term)] = number
		v.terms = append(v.terms, []byte(term))
		v.entries = append(v.entries, entry{hash: crc32.ChecksumIEEE(v.terms[number])})
	}
	return number
}
