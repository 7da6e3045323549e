package index

import (
	"cmp"
	"hash/crc32"
	"iter"
	"math"
	"slices"
	"time"

	"memvault/vault"
)

// The constants of ranking. bench/README.md says how they were chosen.
const (
	// With a vector, a note's evidence is these shares of its keyword score and
	// of its similarity to the query.
	keywordShare, similarityShare = 0.58, 0.47
	// minSimilarity makes a hit of a note that shares no word with the query.
	minSimilarity = 0.2
	// halfEvidence is the evidence that scores 0.5.
	halfEvidence = 0.4
	// sessionPull is how far a hit is drawn toward the best of its session group.
	sessionPull = 0.4
	// periodEvidence is what a note gains by its date alone.
	periodEvidence = 0.08
)

// A Hit is a note that matches a query.
type Hit struct {
	Doc
	// Score runs from 0 to 1 and compares between queries. From about 0.5, the
	// note clearly bears on the query.
	Score float64
	// Keywords and Similarity are what the score was made of.
	Keywords, Similarity float32
}

// A Similarity says how close a note is to a query, from -1 to 1, if it knows.
type Similarity func(Doc) (similarity float64, known bool)

// A Query is a search that uses all that a vault knows.
type Query struct {
	Text   string
	Filter Filter
	// Now is what "yesterday" is counted from.
	Now time.Time
	// Similarity is nil for a search by keywords alone.
	Similarity Similarity
}

// Search returns the notes that pass the filter and share a word with text,
// such as a prompt or another note, best first, ties by id.
func (s Set) Search(text string, f Filter) iter.Seq[Hit] {
	segments := s.segments()
	return Evidence{segments, keywordScores(segments, newAnalyzer().queryTerms(text, everydayInTalk))}.Best(f)
}

// Rank is Search that also forgives typos and inflections, and weighs similarity,
// the time that the query names, and how well a note's neighbours match.
func (s Set) Rank(q Query) iter.Seq[Hit] {
	when, rest := findPeriod(q.Text, q.Now)
	onlyTime := when != nil && !HasSubject(rest)
	terms := newAnalyzer().searchTerms(q.Text)
	hits := s.match(s.expand(terms, rest), q.Filter, func(h *Hit) bool {
		h.Score = h.Evidence(q.Similarity)
		found := h.Keywords > 0 || float64(h.Similarity) >= minSimilarity
		if when == nil {
			return found
		}
		nearness := when.nearness(h.Created())
		h.Score += nearness * (h.Score + periodEvidence)
		if onlyTime && nearness == 1 {
			h.Score, found = max(h.Score, halfEvidence), true
		}
		return found
	})

	best := map[uint32]float64{}
	for _, h := range hits {
		group := h.segment.SessionGroup(h.number)
		best[group] = max(best[group], h.Score)
	}
	for i, h := range hits {
		hits[i].Score = Score(h.Score * math.Pow(best[h.segment.SessionGroup(h.number)]/h.Score, sessionPull))
	}
	return bestFirst(hits)
}

// match returns the notes that pass the filter and that keep accepts.
func (s Set) match(terms []queryTerm, f Filter, keep func(*Hit) bool) []Hit {
	segments := s.segments()
	var (
		hits []Hit
		hit  Hit
	)
	for i, scores := range keywordScores(segments, terms) {
		for d := range segments[i].docs(segments[i].filter(f)) {
			hit = Hit{Doc: d, Keywords: scores[d.number]}
			if keep(&hit) {
				hits = append(hits, hit)
			}
		}
	}
	return hits
}

// Evidence fills in the hit's similarity and joins it with its keywords. A note
// without a vector is judged by its keywords, on the same scale.
func (h *Hit) Evidence(similar Similarity) float64 {
	keywords := float64(h.Keywords)
	if similar == nil {
		return keywords
	}
	similarity, known := similar(h.Doc)
	if !known {
		return keywords
	}
	h.Similarity = float32(similarity)
	return keywordShare*keywords + similarityShare*max(similarity, 0)
}

// Score maps evidence, which has no upper bound, onto 0 to 1.
func Score(evidence float64) float64 {
	return evidence * evidence / (evidence*evidence + halfEvidence*halfEvidence)
}

// sessionGroupOf returns a number that a note shares with the others of its
// session, or if it has none, with the others of its day.
func sessionGroupOf(n *vault.Note) uint32 {
	return crc32.ChecksumIEEE([]byte(cmp.Or(n.Session, n.Created.Format(time.DateOnly))))
}

func bestFirst(hits []Hit) iter.Seq[Hit] {
	return lazySort(slices.Values(hits), compareHits)
}

func compareHits(a, b Hit) int {
	if order := cmp.Compare(b.Score, a.Score); order != 0 {
		return order
	}
	return a.compareIDs(b.Doc)
}
