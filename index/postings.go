package index

import (
	"bytes"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring"
	segment "github.com/blugelabs/bluge_segment_api"
)

// postings returns the live notes that have the term. Errors here and below
// mean damage, which Use deals with.
func (p *part) postings(f Field, value string) segment.PostingsList {
	list, err := p.dictionary(f).PostingsList(f.term(value), p.deleted, nil)
	check(err)
	return list
}

func (p *part) dictionary(f Field) segment.Dictionary {
	name := labelsField
	if f == fieldText {
		name = textField
	}
	dictionary, err := p.segment.Dictionary(name)
	check(err)
	return dictionary
}

// having returns the live notes that have any of the labels.
func (p *part) having(labels [][]byte) *roaring.Bitmap {
	found, dictionary := roaring.New(), p.dictionary(FieldID)
	for _, label := range labels {
		list, err := dictionary.PostingsList(label, p.deleted, nil)
		check(err)
		if list.Count() == 0 {
			continue
		}
		it, err := list.Iterator(false, false, false, nil)
		check(err)
		direct, _ := it.(segment.OptimizablePostingsIterator)
		if number, single := direct.DocNum1Hit(); single {
			found.Add(uint32(number))
		} else if all := direct.ActualBitmap(); all != nil {
			found.Or(all)
		}
	}
	return found
}

// terms returns those that start with start, even if only deleted notes have them.
func (p *part) terms(field Field, start []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		// No text has the byte 0xff, but a hash may.
		end := append(slices.Clone(start), bytes.Repeat([]byte{0xff}, hashedSize+1)...)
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

// maySupersede is a quick no for a job that asks about every note. Few notes
// supersede any, so after a while it pays to list what they do.
func (p *part) maySupersede(terms [][]byte) bool {
	const patience = 200
	if p.asked.Load() < patience {
		p.asked.Add(1)
		return true
	}
	superseded := p.superseded()
	return slices.ContainsFunc(terms, func(term []byte) bool { return superseded[string(term)] })
}

func (p *part) listSuperseded() map[string]bool {
	terms := map[string]bool{}
	for term := range p.terms(FieldSupersedes, []byte(FieldSupersedes+":")) {
		terms[term] = true
	}
	return terms
}
