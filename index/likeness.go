package index

import (
	"sync"

	"memvault/vault"
)

// NearDuplicate is the Likeness from which two notes say the same thing.
const NearDuplicate = 0.7

// Words is the set of stems in a text, without stop words.
type Words map[string]bool

// spareAnalyzers keep their stems between calls of WordsOf.
var spareAnalyzers sync.Pool

// WordsOf returns the words of a note's title, description and body.
func WordsOf(n *vault.Note) Words {
	words := Words{}
	a, _ := spareAnalyzers.Get().(*analyzer)
	if a == nil {
		a = newAnalyzer()
	}
	defer spareAnalyzers.Put(a)
	a.split(n.Title+"\n"+n.Description+"\n"+n.Body, func(term string, kind termKind) {
		if kind == wordTerm {
			words[term] = true
		}
	})
	return words
}

// Likeness returns the share of all their words that two sets have in common.
func (w Words) Likeness(other Words) float64 {
	shared := 0
	for word := range w {
		if other[word] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(w)+len(other)-shared, 1))
}
