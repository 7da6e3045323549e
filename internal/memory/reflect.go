package memory

import (
	"maps"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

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
	docs, notes, texts := r.readInForce(filter)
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
	titles := make([]index.Words, len(notes))
	for i, n := range notes {
		if n.Type == vault.Decision {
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

// readInForce reads the notes that nothing has retired or superseded, oldest first.
func (r *reader) readInForce(filter index.Filter) (docs []index.Doc, notes []*vault.Note, texts []index.Words) {
	filter.ExceptState = index.StateRetired
	all := slices.Collect(r.Oldest(filter))
	read, words := make([]*vault.Note, len(all)), make([]index.Words, len(all))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, d := range all {
		folder, name := d.Index().Vault, d.Name()
		workers.Go(func() error {
			// Encrypted text must reach neither a model nor a merged note.
			if n, err := folder.Read(name); err == nil && !n.Encrypted {
				read[i], words[i] = n, ownWords(n)
			}
			return nil
		})
	}
	_ = workers.Wait()
	for i, n := range read {
		if n != nil && len(successors(all[i], n)) == 0 {
			docs, notes, texts = append(docs, all[i]), append(notes, n), append(texts, words[i])
		}
	}
	return docs, notes, texts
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
