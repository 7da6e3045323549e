package index

import (
	"slices"

	"memvault/vault"
)

// Graph returns what supersedes what among the notes. Its answers are oldest first.
func (ix *Index) Graph() vault.Graph[Doc] {
	return vault.Graph[Doc]{Collection: collection(ix.Joined())}
}

type collection Set

func (collection) Note(d Doc) *vault.Note             { return d.Note() }
func (c collection) Superseding(keys ...string) []Doc { return Set(c).Having(FieldSupersedes, keys...) }

func (c collection) Named(keys ...string) []Doc {
	return slices.DeleteFunc(Set(c).Having(FieldKey, keys...), Doc.IsSection)
}
