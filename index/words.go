package index

import (
	"slices"
	"sync"

	"memvault/vault"
)

// NearDuplicate is the Jaccard index from which two notes say the same thing.
const NearDuplicate = 0.7

// Words is the set of stems in a text, without stop words, as sorted hashes.
type Words []uint32

// vocabularyPool keep what they have learnt between calls of WordsOf.
var vocabularyPool sync.Pool

// WordsOf returns the words of a note's title, description and body.
func WordsOf(n *vault.Note) Words {
	v, _ := vocabularyPool.Get().(*vocabulary)
	if v == nil {
		v = newVocabulary()
	}
	defer vocabularyPool.Put(v)
	v.nextNote()
	words := make(Words, 0, 256)
	for _, text := range []string{n.Title, n.Description, n.Body} {
		v.tokens(text, func(t token) {
			if e := &v.entries[t.term]; t.kind == wordTerm && e.note != v.notes {
				e.note = v.notes
				words = append(words, e.hash)
			}
		})
	}
	slices.Sort(words)
	return slices.Clone(slices.Compact(words))
}

// Without returns the words that other lacks.
func (w Words) Without(other Words) Words {
	return slices.DeleteFunc(slices.Clone(w), func(word uint32) bool { return slices.Contains(other, word) })
}

// Jaccard returns the share of all their words that two sets have in common.
func (w Words) Jaccard(other Words) float64 {
	shared := 0
	for i, j := 0, 0; i < len(w) && j < len(other); {
		switch {
		case w[i] < other[j]:
			i++
		case w[i] > other[j]:
			j++
		default:
			shared++
			i++
			j++
		}
	}
	return float64(shared) / float64(max(len(w)+len(other)-shared, 1))
}
