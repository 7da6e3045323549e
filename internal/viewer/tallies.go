package viewer

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"memvault/index"
)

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
	all, _ := b.library.tallies.get(b.fingerprint, func() (map[index.Field][]tally, error) {
		byField := map[index.Field][]tally{}
		for _, field := range []index.Field{index.FieldType, index.FieldTag, index.FieldFile, index.FieldAuthor, index.FieldAgent} {
			byField[field] = talliesOf(b.view.Notes(), field)
		}
		return byField, nil
	})
	return all[field][:min(len(all[field]), limit)]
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
