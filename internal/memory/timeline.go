package memory

import (
	"iter"
	"slices"

	"memvault/index"
	"memvault/vault"
)

// DefaultDepth is how many notes a timeline shows on each side of its anchor.
const DefaultDepth = 5

// A Span is a stretch of a timeline.
type Span struct {
	// Anchor is the id of the note in the middle. Without one, the span is the
	// last Before notes, or with 0 all of them.
	Anchor        string
	Before, After int
	index.Filter
}

// Timeline returns what happened around a note, or lately, oldest first.
func (m *Memory) Timeline(span Span) (notes []*vault.Note, err error) {
	err = m.read(index.Stat, func(r *reader) error {
		if span.Anchor == "" {
			notes = r.cards(r.Newest(span.Filter), 0, span.Before)
			slices.Reverse(notes)
			return nil
		}
		anchor, err := r.resolve(span.Anchor)
		if err != nil {
			return err
		}
		earlier, later := span.Filter, span.Filter
		earlier.Until = anchor.Created()
		if later.Since.Before(anchor.Created()) {
			later.Since = anchor.Created()
		}
		docs := beside(anchor, r.Newest(earlier), -1, span.Before)
		slices.Reverse(docs)
		docs = append(append(docs, anchor), beside(anchor, r.Oldest(later), 1, span.After)...)
		notes = r.cards(slices.Values(docs), 0, 0)
		return nil
	})
	return notes, err
}

// beside returns the first count of docs that are on one side of anchor.
func beside(anchor index.Doc, docs iter.Seq[index.Doc], side, count int) []index.Doc {
	var found []index.Doc
	for d := range docs {
		if len(found) >= count {
			break
		}
		if d.Compare(anchor) == side {
			found = append(found, d)
		}
	}
	return found
}
