package index

import (
	"hash/crc32"
	"strings"
)

const (
	// Longer words, such as paths and CJK sentences, seldom come twice.
	longestRemembered = 40
	mostRemembered    = 150_000
)

// A vocabulary is an analyzer for many notes. Most words recur, so it
// remembers what each one splits into.
type vocabulary struct {
	*analyzer
	entries map[string]*entry
	words   map[string][]token
	notes   int
}

// An entry is a term, and where the last note to have it has it.
type entry struct {
	value          []byte
	hash           uint32
	note, position int
}

type token struct {
	*entry
	kind termKind
}

func newVocabulary() *vocabulary {
	return &vocabulary{analyzer: newAnalyzer(), entries: map[string]*entry{}, words: map[string][]token{}}
}

// nextNote must be called before each note.
func (v *vocabulary) nextNote() {
	if len(v.entries)+len(v.words) > mostRemembered {
		*v = *newVocabulary()
	}
	v.notes++
}

// tokens calls emit for each term of text, as split does.
func (v *vocabulary) tokens(text string, emit func(token)) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > longestRemembered {
			v.split(word, func(term string, kind termKind) { emit(token{v.entry(term), kind}) })
			continue
		}
		tokens, known := v.words[word]
		if !known {
			v.split(word, func(term string, kind termKind) { tokens = append(tokens, token{v.entry(term), kind}) })
			v.words[strings.Clone(word)] = tokens
		}
		for _, t := range tokens {
			emit(t)
		}
	}
}

func (v *vocabulary) entry(term string) *entry {
	e := v.entries[term]
	if e == nil {
		e = &entry{value: []byte(term)}
		e.hash = crc32.ChecksumIEEE(e.value)
		v.entries[strings.Clone(term)] = e
	}
	return e
}
