package memory

import (
	"errors"
	"io/fs"
	"iter"
	"slices"
	"time"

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
func (v *View) Timeline(span Span) ([]*Result, error) {
	if span.Anchor == "" {
		results := v.Headers(withoutSections(v.notes.Newest(span.Filter)), span.Before)
		slices.Reverse(results)
		return results, nil
	}
	anchor, err := v.Resolve(span.Anchor)
	if err != nil {
		return nil, err
	}
	earlier, later := span.Filter, span.Filter
	earlier.Until = anchor.Created()
	if later.Since.Before(anchor.Created()) {
		later.Since = anchor.Created()
	}
	before := beside(anchor, v.notes.Newest(earlier), -1, span.Before)
	slices.Reverse(before)
	after := beside(anchor, v.notes.Oldest(later), 1, span.After)
	return v.Headers(slices.Values(slices.Concat(before, []index.Doc{anchor}, after)), 0), nil
}

// beside returns the first count of docs that are on one side of anchor.
func beside(anchor index.Doc, docs iter.Seq[index.Doc], side, count int) []index.Doc {
	var found []index.Doc
	for d := range withoutSections(docs) {
		if len(found) >= count {
			break
		}
		if d.Compare(anchor) == side {
			found = append(found, d)
		}
	}
	return found
}

// Inbox returns the notes in the inbox, oldest first, without their bodies.
func (v *View) Inbox() []*Result {
	return v.Headers(v.notes.Oldest(index.Filter{State: index.StateInbox}), 0)
}

// Export calls visit with every note that passes the filter, whole, oldest
// first. Notes that cannot be read are named in its error, after all the others.
func (v *View) Export(filter index.Filter, visit func(*Result) error) error {
	type read struct {
		note *vault.Note
		err  error
	}
	load := func(d index.Doc) read {
		n, err := d.Read()
		return read{n, err}
	}
	v.Prefetch(v.notes.All(filter))
	var unread []error
	for d, file := range index.ReadAhead(v.notes.Oldest(filter), load) {
		switch {
		case errors.Is(file.err, fs.ErrNotExist): // it was removed since the index was opened
		case file.err != nil:
			unread = append(unread, file.err)
		case file.note.Locked:
			v.env.Notify("left out " + v.env.PathOf(d.Name()) + ", which is locked")
		default:
			if err := visit(v.Present(d, file.note)); err != nil {
				return err
			}
		}
	}
	return errors.Join(unread...)
}

// Stats describes a vault.
type Stats struct {
	Project string `json:"project"`
	Vault   string `json:"vault"`
	Notes   int    `json:"notes"`
	Inbox   int    `json:"inbox"`
	// Documents are those of the setting sources, which the other counts leave out.
	Documents int            `json:"documents,omitempty"`
	Types     map[string]int `json:"types"`
	Oldest    time.Time      `json:"oldest,omitzero"`
	Newest    time.Time      `json:"newest,omitzero"`
}

// Stats counts the notes.
func (v *View) Stats() Stats {
	notes := slices.DeleteFunc(slices.Clone(v.notes), func(ix *index.Index) bool { return ix.Documents != nil })
	stats := Stats{
		Project: v.Project(), Vault: v.env.PathOf(""), Notes: notes.Count(),
		Inbox: notes.Values(index.FieldState, "")[index.StateInbox], Types: notes.Values(index.FieldType, ""),
	}
	for d := range withoutSections(v.notes.All(index.Filter{})) {
		if d.IsDocument() {
			stats.Documents++
			continue
		}
		created := d.Created()
		if stats.Oldest.IsZero() || created.Before(stats.Oldest) {
			stats.Oldest = created
		}
		if created.After(stats.Newest) {
			stats.Newest = created
		}
	}
	return stats
}
