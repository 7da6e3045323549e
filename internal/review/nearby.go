package review

import (
	"cmp"
	"math"
	"slices"

	"memvault/index"
	"memvault/internal/anchor"
	"memvault/internal/guard"
	"memvault/internal/textutil"
	"memvault/vault"
)

// A subject is what a decision is about.
type subject struct {
	note         *vault.Note
	title, words index.Words
	// weight is the sum of its words' weights.
	weight float64
}

// subjects finds the decisions that share rare words with a text. Words cannot
// tell agreement from contradiction, so what it finds never sets the exit code.
type subjects struct {
	all    []*subject
	having map[uint32][]*subject
}

func wordsOf(text string) index.Words {
	return index.WordsOf(&vault.Note{Body: text}).Distinctive()
}

func subjectOf(n *vault.Note) *subject {
	const opening = 600 // the rest of a long note says less about its subject
	prose := index.WithoutLinkTargets(textutil.Clip(n.Description+"\n"+n.Body, opening))
	return &subject{note: n, title: index.SubjectOf(n), words: wordsOf(n.Title + "\n" + prose + "\n" + guard.Spelling(n))}
}

func subjectsOf(notes []*vault.Note) *subjects {
	s := &subjects{having: map[uint32][]*subject{}}
	for _, n := range notes {
		if n.Type == vault.Decision {
			one := subjectOf(n)
			s.all = append(s.all, one)
			for _, word := range one.words {
				s.having[word] = append(s.having[word], one)
			}
		}
	}
	for _, one := range s.all {
		for _, word := range one.words {
			one.weight += s.weigh(one, word)
		}
	}
	return s
}

// weigh gives more to a word that few decisions have, and twice that in a title.
func (s *subjects) weigh(one *subject, word uint32) float64 {
	weight := math.Log(1 + float64(len(s.all))/float64(len(s.having[word])))
	if one.title.Has(word) {
		return 2 * weight
	}
	return weight
}

// An overlap is how many of a subject's words a text has, and what share of its weight.
type overlap struct {
	count int
	share float64
}

func (s *subjects) overlaps(words index.Words) map[*subject]overlap {
	found := map[*subject]overlap{}
	for _, word := range words {
		for _, one := range s.having[word] {
			found[one] = overlap{found[one].count + 1, found[one].share + s.weigh(one, word)/one.weight}
		}
	}
	return found
}

// best returns the subjects with the highest scores.
func best(scores map[*subject]float64, limit int) []*subject {
	var ranked []*subject
	for one := range scores {
		ranked = append(ranked, one)
	}
	slices.SortFunc(ranked, func(a, b *subject) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.note.Path, b.note.Path))
	})
	return ranked[:min(len(ranked), limit)]
}

// mayApply returns the few decisions whose words come up together in the changed
// lines, apart from those that are named already.
func (c *code) mayApply(s *subjects, named map[string]bool, limit int) []Finding {
	const (
		// A decision needs two words in one passage, or one in a file that it names.
		leastClues, leastShare, namedShare = 2, 0.15, 0.1
		mostPassages                       = 2000
	)
	if len(s.all) == 0 {
		return nil
	}
	scores, places := map[*subject]float64{}, map[*subject]anchor.Location{}
	passages := c.passages(mostPassages)
	for _, p := range passages {
		for one, o := range s.overlaps(wordsOf(p.text)) {
			if named[one.note.ID] || o.share+namedShare < max(leastShare, scores[one]) {
				continue
			}
			if guard.Names(one.note, p.place.Path) {
				o = overlap{o.count + 1, o.share + namedShare}
			}
			if o.count >= leastClues && o.share >= leastShare && o.share > scores[one] {
				scores[one], places[one] = o.share, p.place
			}
		}
	}
	var findings []Finding
	for _, one := range best(scores, limit) {
		findings = append(findings, Finding{Kind: MayApply, Note: one.note, Near: new(places[one])})
	}
	return findings
}

// A passage is a few changed lines that stand close together.
type passage struct {
	place anchor.Location
	text  string
}

func (c *code) passages(limit int) []passage {
	const span, longest = 20, 4 << 10
	var passages []passage
	for _, d := range c.read {
		if len(passages) >= limit {
			break
		}
		added := c.added(d)
		lines := slices.Concat(added, c.removed(d))
		for start := 0; start < len(lines) && len(passages) < limit; {
			end := start + 1
			for end < len(lines) && end != len(added) && lines[end].Number < lines[start].Number+span {
				end++
			}
			place := anchor.Location{Path: cmp.Or(d.To.Path, d.From.Path)}
			if start < len(added) {
				place.First, place.Last = lines[start].Number, lines[end-1].Number
			}
			passages = append(passages, passage{place, textutil.Clip(guard.Join(lines[start:end]), longest)})
			start = end
		}
	}
	return passages
}

// mayContradict returns the new decisions that are on the subject of a standing
// one, and neither supersede it nor say that both hold.
func (c *change) mayContradict(s *subjects) []Finding {
	const leastWords, leastShare, mostRivals, mostDecisions = 2, 0.25, 3, 200
	var findings []Finding
	was, now, looked := byID(c.before), byID(c.after), 0
	for _, n := range c.after {
		if n.Type != vault.Decision || was[n.ID] != nil || !c.proposed.graph.InForce(n) {
			continue
		}
		if looked++; looked > mostDecisions { // an import, which `reflect` goes through
			break
		}
		added := subjectOf(n)
		overlaps := s.overlaps(added.words)
		scores := map[*subject]float64{}
		for _, one := range s.all {
			o, titles := overlaps[one], added.title.Jaccard(one.title)
			if titles < index.SameSubject && (o.count < leastWords || o.share < leastShare) {
				continue
			}
			old := cmp.Or(now[one.note.ID], one.note)
			isDeleted := was[old.ID] != nil && now[old.ID] == nil
			isReplaced := slices.ContainsFunc(n.Supersedes, old.IsCalled) || !c.proposed.graph.InForce(old)
			if old.ID != n.ID && !isDeleted && !isReplaced && !n.Compatible(old) {
				scores[one] = o.share + titles
			}
		}
		f := Finding{Kind: MayContradict, Note: n}
		for _, one := range best(scores, mostRivals) {
			f.Old = append(f.Old, one.note)
		}
		if len(f.Old) > 0 {
			findings = append(findings, f)
		}
	}
	return findings
}
