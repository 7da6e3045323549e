package viewer

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/curate"
	"memvault/internal/memory"
	"memvault/vault"
)

// A browser answers one page's questions from one view.
type browser struct {
	view        *memory.View
	library     *Library
	fingerprint uint64
	// audited is the state of every note, once a question has needed it.
	audited map[uint64]audited
}

// Version changes whenever a note does, or git's view of the notes may have.
func (b *browser) Version() string {
	tips, _ := b.view.Git().Tips() // without git there is nothing to follow
	return fmt.Sprintf("%x-%.8s-%.8s", b.fingerprint, tips.Head, tips.Default)
}

// Dates returns when each note that passes the filter was made, in no order.
func (b *browser) Dates(filter index.Filter) []time.Time {
	var dates []time.Time
	for d := range b.view.Notes().All(filter) {
		dates = append(dates, d.Created())
	}
	return dates
}

// mostDisputing is how many notes of one contradiction are shown.
const mostDisputing = 4

// Contradictions returns groups of decisions in force that seem to disagree,
// the newest first.
func (b *browser) Contradictions(limit int) []curate.Overlap {
	decisions := index.Filter{Types: []string{vault.Decision}}
	all := b.library.contradictions.get(b.view.Notes().Fingerprint(decisions), func() []curate.Overlap {
		found := slices.DeleteFunc(curate.Overlaps(b.view, decisions), func(o curate.Overlap) bool { return o.Kind != curate.Conflicting })
		newest := func(o curate.Overlap) time.Time { return o.Notes[len(o.Notes)-1].Created }
		slices.SortStableFunc(found, func(a, b curate.Overlap) int { return newest(b).Compare(newest(a)) })
		return found
	})
	// Marks change while notes do not, and another type of note may supersede a decision.
	var current []curate.Overlap
	for _, o := range all {
		if len(current) == limit {
			break
		}
		var ids []string
		for _, n := range o.Notes {
			ids = append(ids, n.ID)
		}
		o.Notes = slices.DeleteFunc(b.Named(ids, mostDisputing), func(n *memory.Result) bool { return !n.InForce })
		if len(o.Notes) > 1 {
			current = append(current, o)
		}
	}
	return current
}

// A tally is a value of a field, and how many notes have it.
type tally struct {
	Value string
	Count int
}

// mostTallies is how many values of a field a Library remembers.
const mostTallies = 100

// Commonest returns the types, tags, files, authors or agents that the most
// notes have.
func (b *browser) Commonest(field index.Field, limit int) []tally {
	all := b.library.tallies.get(b.fingerprint, func() map[index.Field][]tally {
		byField := map[index.Field][]tally{}
		for _, field := range []index.Field{index.FieldType, index.FieldTag, index.FieldFile, index.FieldAuthor, index.FieldAgent} {
			byField[field] = talliesOf(b.view.Notes(), field)
		}
		return byField
	})[field]
	return all[:min(len(all), limit)]
}

func talliesOf(notes index.Set, field index.Field) []tally {
	counts := notes.Values(field, "")
	values := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], strings.Compare(x, y)) })
	tallies := make([]tally, min(len(values), mostTallies))
	for i := range tallies {
		tallies[i] = tally{values[i], counts[values[i]]}
		switch field {
		case index.FieldFile:
			tallies[i].Value = spelling(values[i], notes.All(index.Filter{Files: values[i : i+1]}))
		case index.FieldAuthor:
			tallies[i].Value = spelling(values[i], notes.All(index.Filter{Author: values[i]}))
		}
	}
	return tallies
}

// spelling returns a file or an author, which the index has in lower case, as
// the first of docs writes it.
func spelling(lower string, docs iter.Seq[index.Doc]) string {
	for d := range docs {
		if n := d.Note(); n != nil {
			written := append([]string{n.Author}, n.Files...)
			if at := slices.IndexFunc(written, func(s string) bool { return strings.EqualFold(s, lower) }); at >= 0 {
				return written[at]
			}
			break
		}
	}
	return lower
}
