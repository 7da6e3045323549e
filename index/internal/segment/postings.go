package segment

import (
	"bytes"
	"slices"

	"github.com/RoaringBitmap/roaring"
	bluge "github.com/blugelabs/bluge_segment_api"
)

// A Field is one of a segment's sets of terms.
type Field string

// The fields. Ice pays for each field of each note, so all but the text share one.
const (
	Text        Field = "text"
	Labels      Field = "labels"
	storedField Field = "stored"
)

// A Dictionary is the terms of one field. It is not safe for concurrent use.
type Dictionary struct {
	terms   bluge.Dictionary
	deleted *roaring.Bitmap
}

// Dictionary returns the terms of a field.
func (s *Segment) Dictionary(f Field) Dictionary {
	defer panicIsDamage()
	terms, err := s.inverted.Dictionary(string(f))
	Check(err)
	return Dictionary{terms, s.deleted}
}

// Postings returns the live notes that have the term.
func (d Dictionary) Postings(term []byte) Postings {
	defer panicIsDamage()
	list, err := d.terms.PostingsList(term, d.deleted, nil)
	Check(err)
	return Postings{list, int(list.Count())}
}

// WithPrefix returns the terms that start with prefix, even if only deleted notes have them.
func (d Dictionary) WithPrefix(prefix []byte) []string {
	defer panicIsDamage()
	// No text has the byte 0xff, but a hash may.
	end := append(slices.Clone(prefix), bytes.Repeat([]byte{0xff}, 16)...)
	var terms []string
	for it := d.terms.Iterator(nil, prefix, end); ; {
		entry, err := it.Next()
		Check(err)
		if entry == nil {
			return terms
		}
		terms = append(terms, entry.Term())
	}
}

// Postings are the live notes that have one term.
type Postings struct {
	list  bluge.PostingsList
	Count int
}

// AddTo adds the notes' numbers to a set.
func (p Postings) AddTo(numbers *roaring.Bitmap) {
	if p.Count == 0 {
		return
	}
	defer panicIsDamage()
	it, err := p.list.Iterator(false, false, false, nil)
	Check(err)
	direct, _ := it.(bluge.OptimizablePostingsIterator)
	if number, single := direct.DocNum1Hit(); single {
		numbers.Add(uint32(number))
	} else if all := direct.ActualBitmap(); all != nil {
		numbers.Or(all)
	}
}

// Each calls visit with each note's number and the term's frequency in it.
func (p Postings) Each(visit func(number uint32, frequency int32)) {
	if p.Count == 0 {
		return
	}
	defer panicIsDamage()
	it, err := p.list.Iterator(true, false, false, nil)
	Check(err)
	for {
		posting, err := it.Next()
		Check(err)
		if posting == nil {
			return
		}
		visit(uint32(posting.Number()), int32(posting.Frequency()))
	}
}

// Stored returns what a note's Document had in Stored.
func (s *Segment) Stored(number uint32) []byte {
	defer panicIsDamage()
	var stored []byte
	Check(s.inverted.VisitStoredFields(uint64(number), func(_ string, value []byte) bool {
		stored = slices.Clone(value)
		return false
	}))
	return stored
}
