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
	return slices.DeleteFunc(slices.Clone(w), other.Has)
}

// Has reports whether a word is among them.
func (w Words) Has(word uint32) bool {
	_, found := slices.BinarySearch(w, word)
	return found
}

// Distinctive returns the words that do not turn up in talk about any program.
func (w Words) Distinctive() Words {
	return w.Without(everyday())
}

// SameSubject is the Jaccard index of their subjects from which two decisions may
// give different answers to one question.
const SameSubject = 1.0 / 3

// SubjectOf returns the words of a decision's title that say what it is about.
func SubjectOf(n *vault.Note) Words {
	return WordsOf(&vault.Note{Title: n.Title}).Without(choosing())
}

var (
	everyday = sync.OnceValue(func() Words { return WordsOf(&vault.Note{Body: everydayWords}) })
	// These words start a decision on any subject.
	choosing = sync.OnceValue(func() Words {
		return WordsOf(&vault.Note{Title: "use keep prefer adopt choose switch support allow always never"})
	})
)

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
