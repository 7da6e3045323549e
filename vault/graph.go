package vault

import (
	"path"
	"slices"
	"strings"
)

// A Collection finds notes for a Graph. T is its handle on one note.
type Collection[T any] interface {
	// Note returns the note, which may lack its body, or nil if it is gone.
	Note(T) *Note
	// Named returns the notes that may have one of the keys among their Keys.
	Named(keys ...string) []T
	// Superseding returns the notes that list one of the keys in `supersedes`.
	Superseding(keys ...string) []T
}

// A Graph says what supersedes what among some notes, and which are in force.
//
// A note supersedes those whose id, file name or alias it lists in
// `supersedes`, if it is Adopted. It is in force unless its
// status retires it or another note supersedes it.
type Graph[T any] struct {
	Collection[T]
}

// GraphOf returns the graph of notes that are in memory.
func GraphOf(notes []*Note) Graph[*Note] {
	c := noteMap{named: map[string][]*Note{}, superseding: map[string][]*Note{}}
	for _, n := range notes {
		for _, key := range n.Keys() {
			c.named[key] = append(c.named[key], n)
		}
		for _, key := range LinkKeys(n.Supersedes) {
			c.superseding[key] = append(c.superseding[key], n)
		}
	}
	return Graph[*Note]{c}
}

// supersededKeys returns the keys of the notes that n supersedes.
func (n *Note) supersededKeys() []string {
	if !n.Adopted() {
		return nil
	}
	return LinkKeys(n.Supersedes)
}

func supersedes(newer, older *Note) bool {
	if newer == nil || older == nil || newer.ID == older.ID {
		return false
	}
	keys := older.Keys()
	// Each folder numbers its records by itself.
	number, isNumbered := RecordNumber(older.Name)
	if _, isRecord := RecordNumber(newer.Name); isRecord && isNumbered && path.Dir(newer.Name) != path.Dir(older.Name) {
		keys = slices.DeleteFunc(keys, func(key string) bool { return strings.EqualFold(key, RecordName(number)) })
	}
	return slices.ContainsFunc(newer.supersededKeys(), func(key string) bool { return slices.Contains(keys, key) })
}

// Successors returns the notes that supersede n.
func (g Graph[T]) Successors(n *Note) []T {
	return slices.DeleteFunc(g.Superseding(n.Keys()...), func(other T) bool { return !supersedes(g.Note(other), n) })
}

// Replacements returns the Successors of n, or if it is a document that is
// retired and has none, those that it names itself.
func (g Graph[T]) Replacements(n *Note) []T {
	successors := g.Successors(n)
	if len(successors) > 0 || !n.IsDocument() || !n.Retired() {
		return successors
	}
	return slices.DeleteFunc(g.Named(LinkKeys(n.Successors)...), func(handle T) bool {
		other := g.Note(handle)
		return other == nil || other.Digest == n.Digest || !supersedes(&Note{Name: n.Name, Supersedes: n.Successors}, other)
	})
}

// Predecessors returns the notes that n supersedes.
func (g Graph[T]) Predecessors(n *Note) []T {
	if len(n.Supersedes) == 0 {
		return nil
	}
	return slices.DeleteFunc(g.Named(n.supersededKeys()...), func(other T) bool { return !supersedes(n, g.Note(other)) })
}

// InForce reports whether n still holds.
func (g Graph[T]) InForce(n *Note) bool {
	return !n.Retired() && len(g.Successors(n)) == 0
}

// Compatible reports whether either note says, in `holds_with`, that both hold.
func (n *Note) Compatible(other *Note) bool {
	return slices.ContainsFunc(n.HoldsWith, other.IsCalled) || slices.ContainsFunc(other.HoldsWith, n.IsCalled)
}

// IsCalled reports whether a reference names the note.
func (n *Note) IsCalled(reference string) bool {
	return slices.Contains(n.Keys(), LinkKey(reference))
}

// A Fork is notes in force that supersede the same one, as two branches can
// without touching the same file. The successors that a note names itself are
// none, and nor are those that are Compatible.
type Fork struct {
	// Of is the id of the superseded note, which may have been removed.
	Of     string
	Rivals []*Note
}

// Forks returns the forks among notes, whose order the rivals keep.
func (g Graph[T]) Forks(notes []*Note) []Fork {
	var ids []string
	successors := map[string][]*Note{}
	for _, n := range notes {
		if len(n.Supersedes) == 0 || !g.InForce(n) {
			continue
		}
		for _, id := range g.lineage(n) {
			if successors[id] == nil {
				ids = append(ids, id)
			}
			successors[id] = append(successors[id], n)
		}
	}
	var forks []Fork
	for _, id := range ids {
		heirs := successors[id]
		rivals := slices.DeleteFunc(slices.Clone(heirs), func(n *Note) bool {
			return !slices.ContainsFunc(heirs, func(other *Note) bool { return other != n && !n.Compatible(other) && !g.isSplit(n, other) })
		})
		if len(rivals) > 1 {
			forks = append(forks, Fork{Of: id, Rivals: rivals})
		}
	}
	return forks
}

// isSplit reports whether a and b come from two of the successors that a common ancestor names itself.
func (g Graph[T]) isSplit(a, b *Note) bool {
	lineA, lineB := append(g.lineage(a), a.ID), append(g.lineage(b), b.ID)
	for _, id := range lineA {
		ancestor := g.find(LinkKey(id))
		if ancestor == nil || !slices.Contains(lineB, id) {
			continue
		}
		var onlyA, onlyB bool
		for _, key := range LinkKeys(ancestor.Successors) {
			if successor := g.find(key); successor != nil {
				inA, inB := slices.Contains(lineA, successor.ID), slices.Contains(lineB, successor.ID)
				onlyA = onlyA || inA && !inB
				onlyB = onlyB || inB && !inA
			}
		}
		if onlyA && onlyB {
			return true
		}
	}
	return false
}

// lineage returns the ids of all that n supersedes, nearest first. A note
// written by hand may list its parent alone.
func (g Graph[T]) lineage(n *Note) []string {
	var ids []string
	seen := map[string]bool{n.ID: true}
	for queue := []*Note{n}; len(queue) > 0; queue = queue[1:] {
		for _, id := range queue[0].supersededKeys() {
			ancestor := g.find(id)
			if ancestor != nil {
				id = ancestor.ID
			}
			if seen[id] {
				continue
			}
			seen[id] = true
			ids = append(ids, id)
			if ancestor != nil {
				queue = append(queue, ancestor)
			}
		}
	}
	return ids
}

func (g Graph[T]) find(key string) *Note {
	for _, handle := range g.Named(key) {
		if n := g.Note(handle); n != nil && slices.Contains(n.Keys(), key) {
			return n
		}
	}
	return nil
}

// LinkKeys returns the LinkKey of each reference.
func LinkKeys(references []string) []string {
	keys := make([]string, len(references))
	for i, reference := range references {
		keys[i] = LinkKey(reference)
	}
	return keys
}

type noteMap struct {
	named, superseding map[string][]*Note
}

func (noteMap) Note(n *Note) *Note                   { return n }
func (c noteMap) Named(keys ...string) []*Note       { return under(c.named, keys) }
func (c noteMap) Superseding(keys ...string) []*Note { return under(c.superseding, keys) }

func under(notes map[string][]*Note, keys []string) []*Note {
	var found []*Note
	seen := map[*Note]bool{}
	for _, key := range keys {
		for _, n := range notes[key] {
			if !seen[n] {
				seen[n] = true
				found = append(found, n)
			}
		}
	}
	return found
}
