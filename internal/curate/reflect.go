package curate

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// How the notes of an Overlap bear on each other.
const (
	// Duplicates say the same thing.
	Duplicates = "duplicate"
	// Conflicting notes may not all be true.
	Conflicting = "conflict"
)

// An Overlap is notes in force that one note could replace.
type Overlap struct {
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	// Notes are oldest first, without their bodies.
	Notes []*memory.Result `json:"notes"`
	// Merged is the note that a model has proposed in their place.
	Merged *memory.Result `json:"merged,omitempty"`
}

// A Group is an Overlap that only names its notes, and so takes little memory.
type Group struct {
	Kind, Reason string
	Names        []string
}

// A cluster is an Overlap whose notes are yet to be read.
type cluster struct {
	kind, reason string
	docs         []index.Doc
}

// Reflect finds the notes that contradict or repeat each other, in that order. None is in two overlaps.
func Reflect(v *memory.View) []Overlap {
	clusters := clustersIn(v)
	var members []index.Doc
	for _, c := range clusters {
		members = append(members, c.docs...)
	}
	v.Prefetch(slices.Values(members))
	overlaps := make([]Overlap, len(clusters))
	for i, c := range clusters {
		overlaps[i] = Overlap{Kind: c.kind, Reason: c.reason, Notes: v.Headers(slices.Values(c.docs), 0)}
	}
	return overlaps
}

// Groups is Reflect for a caller that shows only some of the notes.
func Groups(v *memory.View) (groups []Group) {
	for _, c := range clustersIn(v) {
		names := make([]string, len(c.docs))
		for i, d := range c.docs {
			names[i] = d.Name()
		}
		groups = append(groups, Group{Kind: c.kind, Reason: c.reason, Names: names})
	}
	return groups
}

func clustersIn(v *memory.View) (clusters []cluster) {
	sketches := sketchesInForce(v.Notes(), index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}})
	texts, subjects := make([]index.Words, len(sketches)), make([]index.Words, len(sketches))
	for i, s := range sketches {
		texts[i], subjects[i] = s.text, s.subject
	}
	taken := make([]bool, len(sketches))
	add := func(kind, reason string, group []int) {
		group = slices.DeleteFunc(group, func(i int) bool { return taken[i] })
		group = atOdds(sketches, group)
		if len(group) < 2 {
			return
		}
		var docs []index.Doc
		for _, i := range group {
			docs = append(docs, sketches[i].Doc)
			taken[i] = true
		}
		clusters = append(clusters, cluster{kind, reason, docs})
	}

	for _, group := range forks(v.Notes(), sketches) {
		add(Conflicting, "they supersede the same note", group)
	}
	for _, group := range index.Cluster(texts, index.NearDuplicate) {
		if slices.ContainsFunc(group[1:], func(i int) bool { return sketches[i].claims != sketches[group[0]].claims }) {
			add(Conflicting, "they are alike but for a number or a negation", group)
		} else {
			add(Duplicates, "they are nearly the same", group)
		}
	}
	for _, group := range index.Cluster(subjects, index.SameSubject) {
		add(Conflicting, "they decide on the same subject", group)
	}
	slices.SortStableFunc(clusters, func(a, b cluster) int { return strings.Compare(a.kind, b.kind) })
	return clusters
}

// atOdds leaves out of a group the notes that are said to hold with all the others.
func atOdds(sketches []*sketch, group []int) []int {
	if !slices.ContainsFunc(group, func(i int) bool { return sketches[i].holdsWith }) {
		return group
	}
	notes := map[int]*vault.Note{}
	for _, i := range group {
		notes[i] = cmp.Or(sketches[i].Note(), &vault.Note{})
	}
	return slices.DeleteFunc(slices.Clone(group), func(i int) bool {
		return !slices.ContainsFunc(group, func(j int) bool { return i != j && !notes[i].Compatible(notes[j]) })
	})
}

// A sketch is the little that is kept of a note while all are compared.
type sketch struct {
	index.Doc
	text       index.Words
	subject    index.Words // of a decision
	claims     string
	supersedes bool
	holdsWith  bool
}

// sketchesInForce reads the notes that are in force, oldest first.
func sketchesInForce(notes index.Set, filter index.Filter) (sketches []*sketch) {
	load := func(d index.Doc) *sketch {
		n := d.Note()
		// Encrypted text must reach neither a model nor a merged note.
		if n == nil || n.Encrypted || n.IsDocument() || !d.Index().Graph().InForce(n) {
			return nil
		}
		n.Body = d.Body()
		s := &sketch{Doc: d, text: memory.OwnWords(n), claims: claims(n), supersedes: len(n.Supersedes) > 0, holdsWith: len(n.HoldsWith) > 0}
		if n.Type == vault.Decision {
			s.subject = index.SubjectOf(n)
		}
		return s
	}
	filter.ExceptState = index.StateRetired
	for _, s := range index.ReadAhead(notes.Oldest(filter), load) {
		if s != nil {
			sketches = append(sketches, s)
		}
	}
	return sketches
}

// forks returns the groups of sketches that are rivals in a fork.
func forks(notes index.Set, sketches []*sketch) (groups [][]int) {
	for _, ix := range notes {
		var superseding []*vault.Note
		position := map[*vault.Note]int{}
		for i, s := range sketches {
			if !s.supersedes || s.Index() != ix {
				continue
			}
			if n := s.Note(); n != nil {
				superseding = append(superseding, n)
				position[n] = i
			}
		}
		for _, fork := range ix.Graph().Forks(superseding) {
			var group []int
			for _, rival := range fork.Rivals {
				group = append(group, position[rival])
			}
			groups = append(groups, group)
		}
	}
	return groups
}

// claims returns what reverses a note while hardly changing its words: its
// numbers, and whether it has a negation in its title and in its text.
func claims(n *vault.Note) string {
	var found []string
	prose, _ := memory.SplitClosingLinks(n.Body)
	separates := func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }
	for part, text := range map[string]string{"title": n.Title, "text": n.Description + "\n" + prose} {
		for word := range strings.FieldsFuncSeq(strings.ToLower(text), separates) {
			if isNegation(word) {
				found = append(found, "not in "+part)
			} else if word[0] <= '9' {
				found = append(found, word)
			}
		}
	}
	slices.Sort(found)
	return strings.Clone(strings.Join(slices.Compact(found), " ")) // a lone word would keep all its text in memory
}

func isNegation(word string) bool {
	switch word {
	case "not", "t", "no", "never", "cannot", "without", "avoid", "stop", "disable", "disabled": // t is the end of "don't"
		return true
	}
	if word[0] < utf8.RuneSelf {
		return false
	}
	return strings.ContainsAny(word, "不没勿禁") || strings.Contains(word, "ない") || strings.Contains(word, "ません")
}
