package index

import (
	"bytes"
	"cmp"
	"iter"
	"time"

	"github.com/RoaringBitmap/roaring"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A Doc is a note in an open index. All but Note cost next to nothing.
type Doc struct {
	part   *part
	number uint32
}

// Index returns the index that holds the note.
func (d Doc) Index() *Index { return d.part.index }

// ID returns the note's id.
func (d Doc) ID() string { return string(d.part.id(d.number)) }

// Name returns the note's path inside its vault.
func (d Doc) Name() string { return string(d.part.name(d.number)) }

// Created returns the note's date.
func (d Doc) Created() time.Time { return time.UnixMilli(d.part.createdAt(d.number)).UTC() }

// Digest returns the hash of the note's file.
func (d Doc) Digest() vault.Digest { return d.part.digest(d.number) }

// Note returns the note without its body. A Hook index may have missed an
// edit in place, so it looks at the file, and returns nil if that is gone.
func (d Doc) Note() *vault.Note {
	if ix := d.Index(); ix.Freshness == Hook {
		if s, _ := fsutil.SigOf(ix.Vault.Path(d.Name())); s != d.part.stamp(d.number) {
			ix.Behind = true
			n, err := ix.Vault.Read(d.Name())
			if err != nil {
				return nil
			}
			n.Created, n.Body = cmp.Or(n.Created, d.Created()), ""
			return n
		}
	}
	var n *vault.Note
	check(d.part.segment.VisitStoredFields(uint64(d.number), func(_ string, value []byte) bool {
		var err error
		n, err = decodeCard(value)
		check(err)
		return false
	}))
	n.Name, n.Digest = d.Name(), d.Digest()
	return n
}

// Compare orders notes from oldest to newest, and those of one instant by id.
func (d Doc) Compare(other Doc) int {
	if order := cmp.Compare(d.part.createdAt(d.number), other.part.createdAt(other.number)); order != 0 {
		return order
	}
	return d.compareIDs(other)
}

func (d Doc) compareIDs(other Doc) int {
	return cmp.Or(
		bytes.Compare(d.part.id(d.number), other.part.id(other.number)),
		bytes.Compare(d.part.name(d.number), other.part.name(other.number)),
	)
}

func (p *part) docs(numbers *roaring.Bitmap) iter.Seq[Doc] {
	return func(yield func(Doc) bool) {
		it, batch := numbers.ManyIterator(), make([]uint32, min(numbers.GetCardinality(), 512))
		for n := it.NextMany(batch); n > 0; n = it.NextMany(batch) {
			for _, number := range batch[:n] {
				if !yield(Doc{p, number}) {
					return
				}
			}
		}
	}
}
