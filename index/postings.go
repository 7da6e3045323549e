package index

import (
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring"

	"memvault/index/internal/segment"
)

// A liveSegment is a segment of an open index.
type liveSegment struct {
	*segment.Segment
	index *Index
}

func (seg *liveSegment) dictionary(f Field) segment.Dictionary {
	if f == fieldText {
		return seg.Dictionary(segment.Text)
	}
	return seg.Dictionary(segment.Labels)
}

// having returns the live notes that have any of the labels.
func (seg *liveSegment) having(labels [][]byte) *roaring.Bitmap {
	found := roaring.New()
	dictionary := seg.Dictionary(segment.Labels)
	for _, label := range labels {
		dictionary.Postings(label).AddTo(found)
	}
	return found
}

func (seg *liveSegment) docs(numbers *roaring.Bitmap) iter.Seq[Doc] {
	return func(yield func(Doc) bool) {
		it := numbers.ManyIterator()
		batch := make([]uint32, min(numbers.GetCardinality(), 512))
		for n := it.NextMany(batch); n > 0; n = it.NextMany(batch) {
			for _, number := range batch[:n] {
				if !yield(Doc{seg, number}) {
					return
				}
			}
		}
	}
}

// A lexicon is the terms of the text of a whole Set.
type lexicon []segment.Dictionary

func (s Set) lexicon() lexicon {
	var l lexicon
	for _, seg := range s.segments() {
		l = append(l, seg.dictionary(fieldText))
	}
	return l
}

// notesWith returns how many notes have the term.
func (l lexicon) notesWith(term string) int {
	count := 0
	for _, dictionary := range l {
		count += dictionary.Postings([]byte(term)).Count
	}
	return count
}

// withPrefix returns the terms that start with prefix, in order.
func (l lexicon) withPrefix(prefix string) []string {
	var terms []string
	for _, dictionary := range l {
		terms = append(terms, dictionary.WithPrefix([]byte(prefix))...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
