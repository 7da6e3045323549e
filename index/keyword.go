package index

import (
	"math"

	"memvault/index/internal/segment"
)

// The constants of BM25. bench/README.md says how they were chosen.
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
	// minQueryWeight is added to every query's, since few words match by chance.
	minQueryWeight = 3
	// absentTermShare is the share that counts of a word that no note has.
	absentTermShare = 0.6
	// The more notes, the better the best match by chance. Scores shrink by
	// this power of the logarithm of their number, and are plain at usualNotes.
	chanceEffect, usualNotes = 0.4, 1000
)

// keywordScores returns the BM25 of each note of each segment, with the
// statistics of them all, on a scale that is the same for any query and vault.
//
// A word that only one note has is worth 1 at most. The sum is divided by the
// root of the query's own weight: the whole of it would let a single word match
// perfectly, and none of it would let a long text match anything.
func keywordScores(segments []*liveSegment, terms []queryTerm) [][]float32 {
	notes, perWord := sizeOf(segments)
	lists := make([][]segment.Postings, len(segments))
	eachSegment(segments, func(i int, seg *liveSegment) {
		dictionary := seg.dictionary(fieldText)
		for _, t := range terms {
			lists[i] = append(lists[i], dictionary.Postings([]byte(t.value)))
		}
	})

	queryWeight := float64(minQueryWeight)
	weights := make([]float64, len(terms))
	for j, t := range terms {
		matches := 0.0
		for i := range segments {
			matches += float64(lists[i][j].Count)
		}
		weights[j] = t.weight * idf(notes, max(matches, 1)) / idf(notes, 1)
		queryWeight += t.shareOfQuery(matches) * weights[j]
	}
	chance := math.Pow(math.Log(notes+unseenNotes)/math.Log(usualNotes+unseenNotes), chanceEffect)
	scale := 1 / (chance * math.Sqrt(queryWeight))

	scores := make([][]float32, len(segments))
	eachSegment(segments, func(i int, seg *liveSegment) {
		scores[i] = make([]float32, seg.Count())
		for j, list := range lists[i] {
			addMatches(scores[i], seg, list, scale*weights[j], perWord)
		}
	})
	return scores
}

// sizeOf returns the number of notes, and what a word adds to BM25's measure of length.
func sizeOf(segments []*liveSegment) (notes, perWord float64) {
	words := 0.0
	for _, seg := range segments {
		notes += float64(seg.LiveCount())
		words += float64(seg.Words())
	}
	return notes, b * max(notes, 1) / max(words, 1)
}

func idf(notes, matches float64) float64 {
	return math.Log((notes + unseenNotes + 1) / (matches + 0.5))
}

// shareOfQuery returns how much of the term's weight counts as the query's own.
func (t queryTerm) shareOfQuery(matches float64) float64 {
	switch {
	case t.bonus:
		return 0
	case matches == 0:
		return absentTermShare
	}
	return 1
}

// addMatches adds a term's BM25 to the scores of a segment's notes.
func addMatches(scores []float32, seg *liveSegment, list segment.Postings, weight, perWord float64) {
	list.Each(func(number uint32, packed int32) {
		f := frequency(packed)
		count := f.inTitle() + f.inText()/(1-b+perWord*float64(seg.Length(number)))
		scores[number] += float32(weight * (floor + (1-floor)*count/(count+k1)))
	})
}

// eachSegment shares the segments among cores, if they are large enough to repay it.
func eachSegment(segments []*liveSegment, work func(i int, seg *liveSegment)) {
	const manyNotes = 4000
	var workers workerGroup
	for i, seg := range segments {
		if seg.Count() > manyNotes {
			workers.Go(func() error {
				work(i, seg)
				return nil
			})
		}
	}
	defer func() { segment.Check(workers.Wait()) }()
	for i, seg := range segments {
		if seg.Count() <= manyNotes {
			work(i, seg)
		}
	}
}
