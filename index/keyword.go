package index

import (
	"cmp"
	"iter"
	"math"
	"slices"

	segment "github.com/blugelabs/bluge_segment_api"
)

// The constants of BM25, at their textbook values.
const (
	k1 = 1.2
	b  = 0.75
)

// A Hit is a note that matches a query.
type Hit struct {
	Doc
	// Score runs from 0 to 1: the share of the query's weight that the note meets.
	Score float64
}

// A queryTerm is a term of a query and how much it counts.
type queryTerm struct {
	value  string
	weight float64
}

// queryTerms returns the distinct terms of any text. Stop words count only
// where there is nothing else.
func queryTerms(text string) []queryTerm {
	var terms, stopWords []queryTerm
	seen := map[string]bool{}
	newAnalyzer().split(text, func(value string, kind termKind) {
		if seen[value] || kind == letterTerm {
			return
		}
		seen[value] = true
		switch kind {
		case stopTerm:
			stopWords = append(stopWords, queryTerm{value, 1})
		case compoundTerm:
			terms = append(terms, queryTerm{value, 0.5}) // its parts count too
		default:
			terms = append(terms, queryTerm{value, 1})
		}
	})
	if len(terms) == 0 {
		return stopWords
	}
	return terms
}

// Search returns the notes that pass the filter and share a word with text,
// best first, ties by id. It is BM25 with the statistics of the whole set.
func (s Set) Search(text string, f Filter) iter.Seq[Hit] {
	parts := s.parts()
	scores, ceiling := bm25(parts, queryTerms(text))
	var hits []Hit
	for i, p := range parts {
		if scores[i] == nil {
			continue
		}
		for d := range p.docs(p.selected(f)) {
			if score := scores[i][d.number]; score > 0 {
				hits = append(hits, Hit{d, float64(score) / ceiling})
			}
		}
	}
	return inOrder(slices.Values(hits), func(a, b Hit) int {
		if order := cmp.Compare(b.Score, a.Score); order != 0 {
			return order
		}
		return a.compareIDs(b.Doc)
	})
}

// bm25 returns the score of each note of each part, nil for a part without a
// match, and the score that no note can reach.
func bm25(parts []*part, terms []queryTerm) (scores [][]float32, ceiling float64) {
	var notes, words float64
	for _, p := range parts {
		notes, words = notes+float64(p.LiveSize()), words+float64(p.Words)
	}
	averageLength := max(words, 1) / max(notes, 1)
	scores = make([][]float32, len(parts))
	lists := make([]segment.PostingsList, len(parts))
	for _, t := range terms {
		matches := 0.0
		for i, p := range parts {
			lists[i] = p.postings(fieldText, t.value)
			matches += float64(lists[i].Count())
		}
		weight := t.weight * (k1 + 1) * math.Log(1+(notes-matches+0.5)/(matches+0.5))
		ceiling += weight
		for i, p := range parts {
			for number, frequency := range frequencies(lists[i]) {
				if scores[i] == nil {
					scores[i] = make([]float32, p.count)
				}
				saturation := k1 * (1 - b + b*float64(p.length(number))/averageLength)
				scores[i][number] += float32(weight * frequency / (frequency + saturation))
			}
		}
	}
	return scores, ceiling
}

// frequencies returns each note of a list and how often it has the term.
func frequencies(list segment.PostingsList) iter.Seq2[uint32, float64] {
	return func(yield func(uint32, float64) bool) {
		if list.Count() == 0 {
			return
		}
		it, err := list.Iterator(true, false, false, nil)
		check(err)
		for {
			posting, err := it.Next()
			check(err)
			if posting == nil || !yield(uint32(posting.Number()), float64(posting.Frequency())) {
				return
			}
		}
	}
}
