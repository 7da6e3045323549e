package index

import (
	"iter"
	"math"

	segment "github.com/blugelabs/bluge_segment_api"
	"golang.org/x/sync/errgroup"
)

// The constants of BM25. docs/search.md says how they were chosen.
const (
	k1 = 1.8
	b  = 0.7
	// floor is what any match earns, however long the note, as in BM25+.
	floor = 0.15
)

// The constants of the scale.
const (
	// unseenNotes are added to a vault's when a word's rarity is judged. Five
	// notes in twenty on one subject do not make its name a common word.
	unseenNotes = 100
	// leastWorth is added to every query's, since few words match by chance.
	leastWorth = 3
	// absentWorth is the share that counts of a word that no note has.
	absentWorth = 0.6
	// The more notes, the better the best match by chance. Scores shrink by
	// this power of the logarithm of their number, and are plain at usualNotes.
	chanceEffect, usualNotes = 0.4, 1000
)

// keywordScores returns the BM25 of each note of each part, with the
// statistics of them all, on a scale that is the same for any query and vault.
//
// A word that only one note has is worth 1 at most. The sum is divided by the
// root of the query's own worth: the whole of it would let a single word match
// perfectly, and none of it would let a long text match anything.
func keywordScores(parts []*part, terms []queryTerm) [][]float32 {
	var notes, words float64
	for _, p := range parts {
		notes, words = notes+float64(p.LiveSize()), words+float64(p.Words)
	}
	lists := make([][]segment.PostingsList, len(parts))
	eachPart(parts, func(i int, p *part) {
		for _, t := range terms {
			lists[i] = append(lists[i], p.postings(fieldText, t.value))
		}
	})

	idf := func(matches float64) float64 { return math.Log((notes + unseenNotes + 1) / (matches + 0.5)) }
	worth, weights := float64(leastWorth), make([]float64, len(terms))
	for j, t := range terms {
		matches := 0.0
		for i := range parts {
			matches += float64(lists[i][j].Count())
		}
		weights[j] = t.weight * idf(max(matches, 1)) / idf(1)
		switch {
		case t.bonus:
		case matches == 0:
			worth += absentWorth * weights[j]
		default:
			worth += weights[j]
		}
	}
	chance := math.Pow(math.Log(notes+unseenNotes)/math.Log(usualNotes+unseenNotes), chanceEffect)
	scale, perWord := 1/(chance*math.Sqrt(worth)), b*max(notes, 1)/max(words, 1)

	scores := make([][]float32, len(parts))
	eachPart(parts, func(i int, p *part) {
		scores[i] = make([]float32, p.count)
		for j, list := range lists[i] {
			for number, frequency := range frequencies(list) {
				count := frequency.inTitle() + frequency.inText()/(1-b+perWord*float64(p.length(number)))
				scores[i][number] += float32(scale * weights[j] * (floor + (1-floor)*count/(count+k1)))
			}
		}
	})
	return scores
}

// eachPart shares the parts among cores, if they are large enough to repay it.
func eachPart(parts []*part, work func(i int, p *part)) {
	const manyNotes = 4000
	var workers errgroup.Group
	for i, p := range parts {
		if p.count > manyNotes {
			goGuarded(&workers, func() error {
				work(i, p)
				return nil
			})
		}
	}
	defer func() { check(workers.Wait()) }()
	for i, p := range parts {
		if p.count <= manyNotes {
			work(i, p)
		}
	}
}

// frequencies returns each note of a list and how often it has the term.
func frequencies(list segment.PostingsList) iter.Seq2[uint32, frequency] {
	return func(yield func(uint32, frequency) bool) {
		if list.Count() == 0 {
			return
		}
		it, err := list.Iterator(true, false, false, nil)
		check(err)
		for {
			posting, err := it.Next()
			check(err)
			if posting == nil || !yield(uint32(posting.Number()), frequency(posting.Frequency())) {
				return
			}
		}
	}
}
