package memory

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/index"
	"memvault/vault"
)

// How the notes of an Overlap bear on each other.
const (
	// Duplicates say the same thing.
	Duplicates = "duplicate"
	// Conflicting notes may not all be true.
	Conflicting = "conflict"
)

// sameQuestion is the Likeness of titles from which two decisions may give
// different answers to one question.
const sameQuestion = 1.0 / 3

// An Overlap is notes in force that one note could replace.
type Overlap struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Notes are oldest first, without their bodies.
	Notes []*vault.Note `json:"notes"`
	// Merged is the note that a model has proposed in their place.
	Merged *vault.Note `json:"merged,omitempty"`
}

// Reflect finds the notes that contradict or repeat each other, in that order.
func (m *Memory) Reflect() (overlaps []Overlap, err error) {
	err = m.read(index.Stat, func(r *reader) error {
		overlaps = r.overlaps(index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}})
		return nil
	})
	return overlaps, err
}

// overlaps compares the notes that pass the filter. None is in two overlaps.
func (r *reader) overlaps(filter index.Filter) []Overlap {
	sketches := r.sketchesInForce(filter)
	texts, subjects := make([]index.Words, len(sketches)), make([]index.Words, len(sketches))
	for i, s := range sketches {
		texts[i], subjects[i] = s.text, s.subject
	}
	var (
		overlaps = []Overlap{}
		members  [][]index.Doc // of each overlap
		taken    = make([]bool, len(sketches))
	)
	add := func(kind, reason string, group []int) {
		if group = slices.DeleteFunc(group, func(i int) bool { return taken[i] }); len(group) < 2 {
			return
		}
		var docs []index.Doc
		for _, i := range group {
			docs, taken[i] = append(docs, sketches[i].Doc), true
		}
		overlaps, members = append(overlaps, Overlap{Kind: kind, Reason: reason}), append(members, docs)
	}

	for _, group := range rivalSuccessors(sketches) {
		add(Conflicting, "they supersede the same note", group)
	}
	for _, group := range index.Cluster(texts, index.NearDuplicate) {
		if slices.ContainsFunc(group[1:], func(i int) bool { return sketches[i].claims != sketches[group[0]].claims }) {
			add(Conflicting, "they are alike but for a number or a negation", group)
		} else {
			add(Duplicates, "they are nearly the same", group)
		}
	}
	for _, group := range index.Cluster(subjects, sameQuestion) {
		add(Conflicting, "they decide on the same subject", group)
	}
	r.foresee(slices.Values(slices.Concat(members...)))
	for i, docs := range members {
		overlaps[i].Notes = r.cards(slices.Values(docs), 0, 0)
	}
	slices.SortStableFunc(overlaps, func(a, b Overlap) int { return strings.Compare(a.Kind, b.Kind) })
	return overlaps
}

// A sketch is the little that is kept of a note while all are compared.
type sketch struct {
	index.Doc
	text       index.Words
	subject    index.Words // of a decision
	claims     string
	supersedes []string
}

// sketchesInForce reads the notes that nothing has retired or superseded, oldest first.
func (r *reader) sketchesInForce(filter index.Filter) (sketches []*sketch) {
	// These words start a decision on any subject.
	choosing := index.WordsOf(&vault.Note{Title: "use keep prefer adopt choose switch support allow always never"})
	load := func(d index.Doc) *sketch {
		n := d.Note()
		// Encrypted text must reach neither a model nor a merged note.
		if n == nil || n.Encrypted || len(successors(d, n)) > 0 {
			return nil
		}
		n.Body = d.Index().Vault.Body(n.Name)
		s := &sketch{Doc: d, text: ownWords(n), claims: claims(n), supersedes: n.Supersedes}
		if n.Type == vault.Decision {
			s.subject = index.WordsOf(&vault.Note{Title: n.Title}).Without(choosing)
		}
		return s
	}
	filter.ExceptState = index.StateRetired
	for _, s := range index.ReadAhead(r.Oldest(filter), load) {
		if s != nil {
			sketches = append(sketches, s)
		}
	}
	return sketches
}

// rivalSuccessors returns the groups of notes that replace the same one, as two
// branches can without a conflict in git.
func rivalSuccessors(sketches []*sketch) [][]int {
	var groups [][]int
	groupOf := map[string]int{}
	for i, s := range sketches {
		for _, id := range s.supersedes {
			if _, ok := groupOf[id]; !ok {
				groupOf[id], groups = len(groups), append(groups, nil)
			}
			groups[groupOf[id]] = append(groups[groupOf[id]], i)
		}
	}
	return groups
}

// claims returns what reverses a note while hardly changing its words: its
// numbers, and whether it has a negation in its title and in its text.
func claims(n *vault.Note) string {
	var found []string
	prose, _ := splitClosingLinks(n.Body)
	for part, text := range map[string]string{"title": n.Title, "text": n.Description + "\n" + prose} {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
			if isNegation(word) {
				found = append(found, "not in "+part)
			} else if word[0] <= '9' {
				found = append(found, word)
			}
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}

func isNegation(word string) bool {
	switch word {
	case "not", "t", "no", "never", "cannot", "without", "avoid", "stop", "disable", "disabled": // t is the end of "don't"
		return true
	}
	return word[0] >= utf8.RuneSelf && (strings.ContainsAny(word, "不没勿禁") || strings.Contains(word, "ない") || strings.Contains(word, "ません"))
}
