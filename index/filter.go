package index

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring"

	"memvault/vault"
)

// A Filter selects notes. The zero Filter selects all.
type Filter struct {
	Types       []string // any of these
	ExceptTypes []string
	Tags        []string // all of these
	Files       []string // any of these files, folders or base names
	Author      string
	Agent       string
	Session     string
	// State and ExceptState are terms of FieldState.
	State, ExceptState string
	Since, Until       time.Time // both inclusive
}

// selected returns the live notes of the part that pass the filter.
func (p *part) selected(f Filter) *roaring.Bitmap {
	notes := p.selectedByTerms(f)
	if first, end := p.period(f); first > 0 || end < p.count {
		dated := make([]uint32, 0, end-first)
		for rank := first; rank < end; rank++ {
			dated = append(dated, p.oldest(rank))
		}
		slices.Sort(dated)
		notes.And(roaring.BitmapOf(dated...))
	}
	return notes
}

// period returns the ranks by age that the filter's dates allow.
func (p *part) period(f Filter) (first, end int) {
	after := func(instant int64) int {
		return sort.Search(p.count, func(rank int) bool { return p.createdAt(p.oldest(rank)) > instant })
	}
	first, end = 0, p.count
	if !f.Since.IsZero() {
		first = after(f.Since.UnixMilli() - 1)
	}
	if !f.Until.IsZero() {
		end = after(f.Until.UnixMilli())
	}
	return first, max(first, end)
}

func (p *part) selectedByTerms(f Filter) *roaring.Bitmap {
	notes := p.live()
	require := func(field Field, values ...string) {
		if len(values) > 0 && values[0] != "" {
			notes.And(p.having(field.terms(values)))
		}
	}
	require(FieldType, f.Types...)
	require(FieldAuthor, f.Author)
	require(FieldAgent, f.Agent)
	require(FieldSession, f.Session)
	require(FieldState, f.State)
	for _, tag := range f.Tags {
		require(FieldTag, vault.CleanTag(tag))
	}
	if len(f.Files) > 0 {
		notes.And(p.having(append(FieldFile.terms(f.Files), FieldFolder.terms(f.Files)...)))
	}
	notes.AndNot(p.having(FieldType.terms(f.ExceptTypes)))
	if f.ExceptState != "" {
		notes.AndNot(p.having(FieldState.terms([]string{f.ExceptState})))
	}
	return notes
}

// All returns the notes that pass the filter, in no order.
func (s Set) All(f Filter) iter.Seq[Doc] {
	parts := s.parts()
	selected := make([]*roaring.Bitmap, len(parts))
	for i, p := range parts {
		selected[i] = p.selected(f)
	}
	return func(yield func(Doc) bool) {
		for i, p := range parts {
			for d := range p.docs(selected[i]) {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// Passes reports whether the note passes the filter.
func (d Doc) Passes(f Filter) bool {
	return d.part.selected(f).Contains(d.number)
}

// Having returns the notes with any of the values in a field, oldest first.
func (s Set) Having(field Field, values ...string) []Doc {
	var docs []Doc
	terms := field.terms(values)
	for _, p := range s.parts() {
		if field != FieldSupersedes || p.maySupersede(terms) {
			docs = slices.AppendSeq(docs, p.docs(p.having(terms)))
		}
	}
	slices.SortFunc(docs, Doc.Compare)
	return docs
}

// Values returns each value of a field that starts with prefix, with the
// number of notes that have it. Keys and links are hashed, and cannot be listed.
func (s Set) Values(field Field, prefix string) map[string]int {
	counts := map[string]int{}
	start, skip := field.term(strings.ToLower(prefix)), len(field.term(""))
	for _, p := range s.parts() {
		for term := range p.terms(field, start) {
			value := term[skip:]
			if count := p.postings(field, value).Count(); count > 0 {
				counts[value] += int(count)
			}
		}
	}
	return counts
}
