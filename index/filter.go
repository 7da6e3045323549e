package index

import (
	"iter"
	"maps"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/RoaringBitmap/roaring"

	"memvault/internal/guard"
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
	// Branch selects the summaries that were written on it, or name none.
	Branch string
	// State, ExceptState and ExceptStates are terms of FieldState.
	State, ExceptState string
	ExceptStates       []string
	Since, Until       time.Time // both inclusive
}

// filter returns the live notes of the segment that pass the filter.
func (seg *liveSegment) filter(f Filter) *roaring.Bitmap {
	notes := seg.filterByTerms(f)
	if first, end := seg.period(f); first > 0 || end < seg.Count() {
		dated := make([]uint32, 0, end-first)
		for rank := first; rank < end; rank++ {
			dated = append(dated, seg.ByAge(rank))
		}
		slices.Sort(dated)
		notes.And(roaring.BitmapOf(dated...))
	}
	return notes
}

// period returns the ranks by age that the filter's dates allow.
func (seg *liveSegment) period(f Filter) (first, end int) {
	after := func(instant int64) int {
		return sort.Search(seg.Count(), func(rank int) bool { return seg.Created(seg.ByAge(rank)) > instant })
	}
	first, end = 0, seg.Count()
	if !f.Since.IsZero() {
		first = after(f.Since.UnixMilli() - 1)
	}
	if !f.Until.IsZero() {
		end = after(f.Until.UnixMilli())
	}
	return first, max(first, end)
}

func (seg *liveSegment) filterByTerms(f Filter) *roaring.Bitmap {
	excluded := append(FieldType.terms(f.ExceptTypes), FieldState.terms(f.ExceptStates)...)
	if f.ExceptState != "" {
		excluded = append(excluded, FieldState.terms([]string{f.ExceptState})...)
	}
	notes := seg.LiveExcept(seg.having(excluded))
	require := func(field Field, values ...string) {
		if len(values) > 0 && values[0] != "" {
			notes.And(seg.having(field.terms(values)))
		}
	}
	require(FieldType, f.Types...)
	require(FieldAuthor, f.Author)
	require(FieldAgent, f.Agent)
	require(FieldSession, f.Session)
	require(fieldBranch, f.Branch, noBranch)
	require(FieldState, f.State)
	for _, tag := range f.Tags {
		require(FieldTag, vault.CleanTag(tag))
	}
	if len(f.Files) > 0 {
		notes.And(seg.having(append(FieldFile.terms(f.Files), FieldFolder.terms(f.Files)...)))
	}
	return notes
}

// All returns the notes that pass the filter, in no order.
func (s Set) All(f Filter) iter.Seq[Doc] {
	segments := s.segments()
	selected := make([]*roaring.Bitmap, len(segments))
	for i, seg := range segments {
		selected[i] = seg.filter(f)
	}
	return func(yield func(Doc) bool) {
		for i, seg := range segments {
			for d := range seg.docs(selected[i]) {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// Passes reports whether the note passes the filter.
func (d Doc) Passes(f Filter) bool {
	return d.segment.filter(f).Contains(d.number)
}

// Among returns those of the Set's notes that pass the filter, in their order.
func (s Set) Among(docs []Doc, f Filter) []Doc {
	selected := map[*liveSegment]*roaring.Bitmap{}
	return slices.DeleteFunc(slices.Clone(docs), func(d Doc) bool {
		if selected[d.segment] == nil {
			selected[d.segment] = d.segment.filter(f)
		}
		return !selected[d.segment].Contains(d.number)
	})
}

// Having returns the notes with any of the values in a field, oldest first.
func (s Set) Having(field Field, values ...string) []Doc {
	var docs []Doc
	terms := field.terms(values)
	for _, seg := range s.segments() {
		docs = slices.AppendSeq(docs, seg.docs(seg.having(terms)))
	}
	slices.SortFunc(docs, Doc.Compare)
	return docs
}

// Values returns each value of a field that starts with prefix, with the
// number of notes that have it. Keys and links are hashed, and cannot be listed.
func (s Set) Values(field Field, prefix string) map[string]int {
	counts := map[string]int{}
	start := field.term(strings.ToLower(prefix))
	skip := len(field.term(""))
	for _, seg := range s.segments() {
		dictionary := seg.dictionary(field)
		for _, term := range dictionary.WithPrefix(start) {
			if count := dictionary.Postings([]byte(term)).Count; count > 0 {
				counts[term[skip:]] += count
			}
		}
	}
	return counts
}

// GlobsFor returns the globs among notes' files that stand for any of the paths,
// as values of FieldFile.
func (s Set) GlobsFor(paths ...string) []string {
	const mostGlobs = 1000
	globs := slices.Sorted(maps.Keys(s.Values(fieldGlob, "")))
	return slices.DeleteFunc(globs[:min(len(globs), mostGlobs)], func(glob string) bool {
		return !slices.ContainsFunc(paths, func(path string) bool {
			path = strings.ToLower(path)
			// A name such as [id].tsx only looks like a glob.
			return !strings.HasPrefix(path, glob) && guard.Names(&vault.Note{Files: []string{glob}}, path)
		})
	})
}
