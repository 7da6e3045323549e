package index

import (
	"iter"
	"math"
	"slices"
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
	notes := p.live()
	require := func(field Field, values ...string) {
		if len(values) > 0 && values[0] != "" {
			notes.And(p.having(field, lower(values)...))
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
	if files := lower(f.Files); len(files) > 0 {
		notes.And(roaring.Or(p.having(FieldFile, files...), p.having(FieldFolder, files...)))
	}
	notes.AndNot(p.having(FieldType, lower(f.ExceptTypes)...))
	if f.ExceptState != "" {
		notes.AndNot(p.having(FieldState, f.ExceptState))
	}
	if f.Since.IsZero() && f.Until.IsZero() {
		return notes
	}
	since, until := f.Since.UnixMilli(), int64(math.MaxInt64)
	if !f.Until.IsZero() {
		until = f.Until.UnixMilli()
	}
	var dated []uint32
	for d := range p.docs(notes) {
		if created := p.createdAt(d.number); created >= since && created <= until {
			dated = append(dated, d.number)
		}
	}
	return roaring.BitmapOf(dated...)
}

func lower(values []string) []string {
	lowered := make([]string, len(values))
	for i, value := range values {
		lowered[i] = strings.ToLower(value)
	}
	return lowered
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

// Newest returns the notes that pass the filter, newest first.
func (s Set) Newest(f Filter) iter.Seq[Doc] {
	return inOrder(s.All(f), func(a, b Doc) int { return b.Compare(a) })
}

// Oldest returns the notes that pass the filter, oldest first.
func (s Set) Oldest(f Filter) iter.Seq[Doc] {
	return inOrder(s.All(f), Doc.Compare)
}

// Having returns the notes with any of the values in a field, oldest first.
func (s Set) Having(field Field, values ...string) []Doc {
	var docs []Doc
	values = lower(values)
	for _, p := range s.parts() {
		docs = slices.AppendSeq(docs, p.docs(p.having(field, values...)))
	}
	slices.SortFunc(docs, Doc.Compare)
	return docs
}

// Values returns each value of a field that starts with prefix, with the
// number of notes that have it.
func (s Set) Values(field Field, prefix string) map[string]int {
	counts := map[string]int{}
	for _, p := range s.parts() {
		for value := range p.values(field, strings.ToLower(prefix)) {
			if count := p.postings(field, value).Count(); count > 0 {
				counts[value] += int(count)
			}
		}
	}
	return counts
}

// values may include some that only deleted notes have.
func (p *part) values(field Field, prefix string) iter.Seq[string] {
	return func(yield func(string) bool) {
		var start, end []byte
		if prefix != "" {
			start, end = []byte(prefix), []byte(prefix+"\xff")
		}
		it := p.dictionary(field).Iterator(nil, start, end)
		for {
			entry, err := it.Next()
			check(err)
			if entry == nil || !yield(entry.Term()) {
				return
			}
		}
	}
}

// inOrder sorts items, which it may read several times, only as far as they
// are taken: most callers want a few of very many.
func inOrder[T any](items iter.Seq[T], compare func(a, b T) int) iter.Seq[T] {
	return func(yield func(T) bool) {
		for taken, limit := 0, 64; ; taken, limit = limit, limit*16 {
			first := firstInOrder(items, limit, compare)
			for _, item := range first[taken:] {
				if !yield(item) {
					return
				}
			}
			if len(first) < limit {
				return
			}
		}
	}
}

func firstInOrder[T any](items iter.Seq[T], limit int, compare func(a, b T) int) []T {
	var first []T
	full := false
	for item := range items {
		if full && compare(item, first[limit-1]) > 0 {
			continue
		}
		if first = append(first, item); len(first) == 2*limit {
			slices.SortFunc(first, compare)
			first, full = first[:limit], true
		}
	}
	slices.SortFunc(first, compare)
	return first[:min(len(first), limit)]
}
