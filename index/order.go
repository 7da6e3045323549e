package index

import (
	"iter"
	"slices"
)

// Newest returns the notes that pass the filter, newest first.
func (s Set) Newest(f Filter) iter.Seq[Doc] {
	return s.byAge(f, -1)
}

// Oldest returns the notes that pass the filter, oldest first.
func (s Set) Oldest(f Filter) iter.Seq[Doc] {
	return s.byAge(f, 1)
}

// byAge merges the segments' own orders, so that a few notes cost the same in a
// vault of any size.
func (s Set) byAge(f Filter, direction int) iter.Seq[Doc] {
	type cursor struct {
		Doc
		next func() (Doc, bool)
	}
	return func(yield func(Doc) bool) {
		var cursors []cursor
		for _, seg := range s.segments() {
			next := seg.walk(f, direction)
			if d, found := next(); found {
				cursors = append(cursors, cursor{d, next})
			}
		}
		for len(cursors) > 0 {
			first := 0
			for i := range cursors {
				if cursors[i].Compare(cursors[first].Doc) == -direction {
					first = i
				}
			}
			c := &cursors[first]
			if !yield(c.Doc) {
				return
			}
			if d, found := c.next(); found {
				c.Doc = d
			} else {
				cursors = slices.Delete(cursors, first, first+1)
			}
		}
	}
}

// walk returns a function that gives the next note by age that passes the filter.
func (seg *liveSegment) walk(f Filter, direction int) func() (Doc, bool) {
	selected := seg.filterByTerms(f)
	left := selected.GetCardinality()
	first, end := seg.period(f)
	rank := first
	if direction < 0 {
		rank = end - 1
	}
	return func() (Doc, bool) {
		for left > 0 && rank >= first && rank < end {
			number := seg.ByAge(rank)
			rank += direction
			if selected.Contains(number) {
				left--
				return Doc{seg, number}, true
			}
		}
		return Doc{}, false
	}
}

// lazySort sorts items, which it may read several times, only as far as they
// are taken: most callers want a few of very many.
func lazySort[T any](items iter.Seq[T], compare func(a, b T) int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for taken, limit := 0, 64; ; taken, limit = limit, limit*16 {
			first := topK(items, limit, compare)
			for _, item := range first[taken:] {
				if !yield(item) {
					return
				}
			}
			if len(first) < limit {
				return
			}
		}
	}
}

func topK[T any](items iter.Seq[T], limit int, compare func(a, b T) int) []T {
	var first []T
	full := false
	for item := range items {
		if full && compare(item, first[limit-1]) > 0 {
			continue
		}
		first = append(first, item)
		if len(first) == 2*limit {
			slices.SortFunc(first, compare)
			first, full = first[:limit], true
		}
	}
	slices.SortFunc(first, compare)
	return first[:min(len(first), limit)]
}
