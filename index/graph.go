package index

import (
	"slices"

	"memvault/vault"
)

// Graph returns what supersedes what among the notes. Its answers are oldest first.
func (ix *Index) Graph() vault.Graph[Doc] {
	return vault.Graph[Doc]{Collection: collection(ix.Joined())}
}

// MayBeReplaced returns, among others, all notes that have Replacements. It
// reads no note, so for many it is quicker than asking the Graph about each.
func (s Set) MayBeReplaced() map[Doc]bool {
	labels := FieldState.terms([]string{StateRetired})
	prefix := FieldSupersedes.prefix()
	for _, seg := range s.segments() {
		for _, term := range seg.dictionary(FieldSupersedes).WithPrefix([]byte(prefix)) {
			labels = append(labels, []byte(FieldKey.prefix()+term[len(prefix):]))
		}
	}
	replaced := map[Doc]bool{}
	for _, seg := range s.segments() {
		for d := range seg.docs(seg.having(labels)) {
			replaced[d] = true
		}
	}
	return replaced
}

type collection Set

func (collection) Note(d Doc) *vault.Note             { return d.Note() }
func (c collection) Superseding(keys ...string) []Doc { return Set(c).Having(FieldSupersedes, keys...) }

func (c collection) Named(keys ...string) []Doc {
	return slices.DeleteFunc(Set(c).Having(FieldKey, keys...), Doc.IsSection)
}
