package index

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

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

// Bearing returns the evidence that each note bears on a text: on the whole of
// it, or on the one of its Passages that it matches best.
func (s Set) Bearing(text string) Evidence {
	reader := newTermReader(s.segments())
	best, passage := newEvidence(reader.segments), newEvidence(reader.segments)
	texts := Passages(text)
	if len(texts) > 1 {
		texts = append(texts, text)
	}
	for _, text := range texts {
		cue := CueOf(text)
		if !cue.HasSubject() {
			continue
		}
		terms := withPairs(cue.terms, text[:min(len(text), maxPairedBytes)], pairWeightInTalk)
		weight := reader.add(passage, terms, reader.rarity)
		scale := float32(1 / math.Sqrt(minQueryWeight+weight))
		for i, scores := range passage.scores {
			for number, score := range scores {
				if score*scale > best.scores[i][number] {
					best.scores[i][number] = score * scale
				}
			}
			clear(scores)
		}
	}
	return best
}

// maxPairedBytes bounds the look-ups for pairs, which are nearly all in vain.
const maxPairedBytes = 2 << 10

// Passages cuts a text at blank lines, and where it has none at the ends of
// lines or sentences, into pieces that are long enough to have a subject.
func Passages(text string) []string {
	const shortest, most, overlong = 100, 64, 4
	least := max(shortest, len(text)/most)
	var passages []string
	start, end := 0, 0
	for line := range strings.Lines(text) {
		for sentence := range strings.SplitAfterSeq(line, ". ") {
			end += len(sentence)
			if end-start > overlong*least || end-start >= least && strings.TrimSpace(line) == "" {
				passages = append(passages, text[start:end])
				start = end
			}
		}
	}
	if strings.TrimSpace(text[start:]) != "" {
		passages = append(passages, text[start:])
	}
	return passages
}

// Weigh returns the evidence of a cue's words, and their own weight. Both add up
// over the cues of a session.
//
// A session's words are many and mostly beside the point, so rarity counts
// twice. It is that in this vault alone: a few notes cannot show a word to be rare.
func (s Set) Weigh(c Cue) (evidence Evidence, weight float64) {
	reader := newTermReader(s.segments())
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

// A termReader scores the notes for several texts, and looks each term up once.
type termReader struct {
	segments       []*liveSegment
	dictionaries   []segment.Dictionary
	notes, perWord float64
	lists          map[string][]segment.Postings
}

func newTermReader(segments []*liveSegment) *termReader {
	r := &termReader{segments: segments, lists: map[string][]segment.Postings{}}
	r.notes, r.perWord = sizeOf(segments)
	for _, seg := range segments {
		r.dictionaries = append(r.dictionaries, seg.dictionary(fieldText))
	}
	return r
}

func (r *termReader) rarity(matches float64) float64 {
	return idf(r.notes, max(matches, 1)) / idf(r.notes, 1)
}

// add adds the BM25 of terms to the evidence, and returns their weight.
func (r *termReader) add(e Evidence, terms []queryTerm, rarity func(matches float64) float64) (total float64) {
	for _, t := range terms {
		lists, matches := r.postings(t.value)
		weight := t.weight * rarity(matches)
		total += t.shareOfQuery(matches) * weight
		for i, list := range lists {
			addMatches(e.scores[i], r.segments[i], list, weight, r.perWord)
		}
	}
	return total
}

func (r *termReader) postings(term string) (lists []segment.Postings, matches float64) {
	lists, known := r.lists[term]
	if !known {
		for _, dictionary := range r.dictionaries {
			lists = append(lists, dictionary.Postings([]byte(term)))
		}
		r.lists[term] = lists
	}
	for _, list := range lists {
		matches += float64(list.Count)
	}
	return lists, matches
}
