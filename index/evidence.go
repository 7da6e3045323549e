package index

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"memvault/index/internal/segment"
)

// Evidence is how much speaks for each note of a Set.
type Evidence struct {
	segments []*liveSegment
	scores   [][]float32
}

func newEvidence(segments []*liveSegment) Evidence {
	e := Evidence{segments, make([][]float32, len(segments))}
	for i, seg := range segments {
		e.scores[i] = make([]float32, seg.Count())
	}
	return e
}

// Of returns the evidence for a note of the Set.
func (e Evidence) Of(d Doc) float64 {
	return float64(e.scores[slices.Index(e.segments, d.segment)][d.number])
}

// Add adds to the evidence for a note of the Set.
func (e Evidence) Add(d Doc, amount float64) {
	e.scores[slices.Index(e.segments, d.segment)][d.number] += float32(amount)
}

// Best returns the notes that pass the filter and have any evidence, best
// first, ties by id. A hit's Keywords is its evidence.
func (e Evidence) Best(f Filter) iter.Seq[Hit] {
	type match struct {
		Doc
		keywords float32
	}
	// Hooks want a few of thousands, so the rest are never gathered.
	matches := func(yield func(match) bool) {
		for i, seg := range e.segments {
			selected := seg.filter(f)
			everyNote := selected.GetCardinality() == uint64(seg.Count())
			for number, keywords := range e.scores[i] {
				if keywords == 0 || !everyNote && !selected.Contains(uint32(number)) {
					continue
				}
				if !yield(match{Doc{seg, uint32(number)}, keywords}) {
					return
				}
			}
		}
	}
	return func(yield func(Hit) bool) {
		lazySort(matches, func(a, b match) int {
			if a.keywords != b.keywords {
				return cmp.Compare(b.keywords, a.keywords)
			}
			return a.compareIDs(b.Doc)
		})(func(m match) bool {
			return yield(Hit{Doc: m.Doc, Score: Score(float64(m.keywords)), Keywords: m.keywords})
		})
	}
}

// Bearing returns the evidence that each note bears on a cue: on the whole of it,
// or on the one of its passages that it matches best.
func (s Set) Bearing(c Cue) Evidence {
	queries := slices.Clone(c.passages)
	if len(queries) > 1 {
		queries = append(queries, c.terms)
	}
	reader := newTermReader(s.segments(), c, queries...)
	best, passage := newEvidence(reader.segments), newEvidence(reader.segments)
	for _, terms := range queries {
		weight := reader.add(passage, terms, reader.rarity)
		scale := float32(1 / math.Sqrt(minQueryWeight+weight))
		for i, scores := range passage.scores {
			highest := best.scores[i]
			for number, score := range scores {
				if score*scale > highest[number] {
					highest[number] = score * scale
				}
			}
			clear(scores)
		}
	}
	return best
}

// Named reports whether a short cue names the note's subject: it has two words in
// a row that the note's title has too, and no other note. Bearing must come first.
func (s Set) Named(c Cue, d Doc) bool {
	if c.IsLong() {
		return false
	}
	for _, pair := range c.phrases {
		count, found := 0, false
		for _, seg := range s.segments() {
			list := c.lookups[lookup{seg, pair}]
			count += list.Count
			if seg == d.segment && list.Count == 1 {
				list.Each(func(number uint32, _ int32) { found = number == d.number })
			}
		}
		if found && count == 1 {
			return true
		}
	}
	return false
}

// Weigh returns the evidence of a cue's words, and their own weight. Both add up
// over the cues of a session.
//
// A session's words are many and mostly beside the point, so rarity counts
// twice. It is that in this vault alone: a few notes cannot show a word to be rare.
func (s Set) Weigh(c Cue) (evidence Evidence, weight float64) {
	reader := newTermReader(s.segments(), c, c.terms)
	evidence = newEvidence(reader.segments)
	weight = reader.add(evidence, c.terms, func(matches float64) float64 {
		if matches == 0 {
			return 1
		}
		rarity := math.Log((reader.notes+1)/(matches+0.5)) / idf(reader.notes, 1)
		return max(rarity, 0) * rarity
	})
	return evidence, weight
}

// A term that more than alwaysRead notes have is read only within maxMatchesRead,
// which takes about a millisecond. The commonest words go unread, and they say least.
const alwaysRead, maxMatchesRead = 200, 10_000

// A termReader scores the notes for several queries, and looks each term up once.
type termReader struct {
	segments       []*liveSegment
	notes, perWord float64
	terms          map[string]termMatches
	// commonest is the most notes that a term may have and be read.
	commonest int
}

type termMatches struct {
	lists []segment.Postings
	count int
}

func newTermReader(segments []*liveSegment, c Cue, queries ...[]queryTerm) *termReader {
	r := &termReader{segments: segments, terms: map[string]termMatches{}}
	r.notes, r.perWord = sizeOf(segments)
	var dictionaries []segment.Dictionary
	for _, seg := range segments {
		dictionaries = append(dictionaries, seg.dictionary(fieldText))
	}
	var counts []int
	for _, t := range slices.Concat(queries...) {
		matches, known := r.terms[t.value]
		if !known {
			for i, dictionary := range dictionaries {
				key := lookup{segments[i], t.value}
				list, found := c.lookups[key]
				if !found {
					list = dictionary.Postings([]byte(t.value))
					c.lookups[key] = list
				}
				matches = termMatches{append(matches.lists, list), matches.count + list.Count}
			}
			r.terms[t.value] = matches
		}
		counts = append(counts, matches.count)
	}
	slices.Sort(counts)
	read := 0
	for _, count := range counts {
		if count > alwaysRead {
			if read > 0 && read+count > maxMatchesRead {
				break
			}
			read += count
		}
		r.commonest = count
	}
	return r
}

func (r *termReader) rarity(matches float64) float64 {
	return idf(r.notes, max(matches, 1)) / idf(r.notes, 1)
}

// add adds the BM25 of terms to the evidence, and returns their weight.
func (r *termReader) add(e Evidence, terms []queryTerm, rarity func(matches float64) float64) (total float64) {
	for _, t := range terms {
		matches := r.terms[t.value]
		weight := t.weight * rarity(float64(matches.count))
		total += t.shareOfQuery(float64(matches.count)) * weight
		if matches.count > r.commonest {
			continue
		}
		for i, list := range matches.lists {
			addMatches(e.scores[i], r.segments[i], list, weight, r.perWord)
		}
	}
	return total
}
