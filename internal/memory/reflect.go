package memory

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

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
	// Notes are oldest first.
	Notes []*vault.Note `json:"notes"`
	// Merged is the note that a model has proposed in their place.
	Merged *vault.Note `json:"merged,omitempty"`
}

// Reflect finds the notes that contradict or repeat each other, in that order.
func (m *Memory) Reflect() (overlaps []Overlap, err error) {
	err = m.read(index.Fresh, func(r *reader) error {
		overlaps = r.overlaps(index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}})
		return nil
	})
	return overlaps, err
}

// overlaps compares the notes that pass the filter. None is in two overlaps.
func (r *reader) overlaps(filter index.Filter) []Overlap {
	filter.ExceptState = index.StateRetired
	var docs []index.Doc
	var notes []*vault.Note
	for d := range r.Oldest(filter) {
		// Encrypted text must reach neither a model nor a merged note.
		if n, err := d.Index().Vault.Read(d.Name()); err == nil && !n.Encrypted && len(successors(d, n)) == 0 {
			docs, notes = append(docs, d), append(notes, n)
		}
	}
	overlaps, taken := []Overlap{}, map[int]bool{}
	add := func(kind, reason string, group []int) {
		o := Overlap{Kind: kind, Reason: reason}
		if group = slices.DeleteFunc(group, func(i int) bool { return taken[i] }); len(group) < 2 {
			return
		}
		for _, i := range group {
			notes[i].Created, taken[i] = docs[i].Created(), true
			r.mark(docs[i], notes[i])
			o.Notes = append(o.Notes, notes[i])
		}
		overlaps = append(overlaps, o)
	}

	for _, group := range rivalSuccessors(notes) {
		add(Conflicting, "they supersede the same note", group)
	}
	// These words start a decision on any subject.
	choosing := index.WordsOf(&vault.Note{Title: "use keep prefer adopt choose switch support allow always never"})
	texts, titles := make([]index.Words, len(notes)), make([]index.Words, len(notes))
	for i, n := range notes {
		if texts[i] = index.WordsOf(n); n.Type == vault.Decision {
			titles[i] = index.WordsOf(&vault.Note{Title: n.Title})
			maps.DeleteFunc(titles[i], func(word string, _ bool) bool { return choosing[word] })
		}
	}
	for _, group := range index.Cluster(texts, index.NearDuplicate) {
		first := claims(notes[group[0]])
		if slices.ContainsFunc(group[1:], func(i int) bool { return claims(notes[i]) != first }) {
			add(Conflicting, "they are alike but for a number or a negation", group)
		} else {
			add(Duplicates, "they are nearly the same", group)
		}
	}
	for _, group := range index.Cluster(titles, sameQuestion) {
		add(Conflicting, "they decide on the same subject", group)
	}
	slices.SortStableFunc(overlaps, func(a, b Overlap) int { return strings.Compare(a.Kind, b.Kind) })
	return overlaps
}

// rivalSuccessors returns the groups of notes that replace the same one, as two
// branches can without a conflict in git.
func rivalSuccessors(notes []*vault.Note) [][]int {
	var groups [][]int
	groupOf := map[string]int{}
	for i, n := range notes {
		for _, id := range n.Supersedes {
			if _, ok := groupOf[id]; !ok {
				groupOf[id], groups = len(groups), append(groups, nil)
			}
			groups[groupOf[id]] = append(groups[groupOf[id]], i)
		}
	}
	return groups
}

var claimWords = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\]\([^)]*\)|\b\d+(\.\d+)*|(\b(not|no|never|cannot|without|avoid|stop|disabled?)\b|n['’]t\b|[不没勿禁]|ない|ません)`)
})

// claims returns what reverses a note while hardly changing its words: its
// numbers, and whether it has a negation in its title and in its text.
func claims(n *vault.Note) string {
	var found []string
	for part, text := range map[string]string{"title": n.Title, "text": n.Description + "\n" + n.Body} {
		for _, match := range claimWords().FindAllStringSubmatch(strings.ToLower(text), -1) {
			if match[2] != "" {
				found = append(found, "not in "+part)
			} else if match[0][0] != ']' { // a link's address claims nothing
				found = append(found, match[0])
			}
		}
	}
	slices.Sort(found)
	return strings.Join(slices.Compact(found), " ")
}
