package index

import (
	"bytes"
	"cmp"
	"time"

	"memvault/index/internal/segment"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// A Doc is a note in an open index. All but Note cost next to nothing.
type Doc struct {
	segment *liveSegment
	number  uint32
}

// Index returns the index that holds the note.
func (d Doc) Index() *Index { return d.segment.index }

// ID returns the note's id.
func (d Doc) ID() string { return string(d.segment.ID(d.number)) }

// Name returns the note's path inside its vault.
func (d Doc) Name() string { return string(d.segment.Name(d.number)) }

// Created returns the note's date.
func (d Doc) Created() time.Time { return time.UnixMilli(d.segment.Created(d.number)).UTC() }

// Digest returns the hash of the note's file.
func (d Doc) Digest() vault.Digest { return d.segment.Digest(d.number) }

// Note returns the note without its body. A Hook index may have missed an
// edit in place, so it looks at the file, and returns nil if that is gone.
func (d Doc) Note() *vault.Note {
	if ix := d.Index(); ix.Freshness == Hook && ix.Documents == nil {
		if sig, _ := fsutil.SigOf(ix.Vault.Path(d.Name())); sig != d.segment.Sig(d.number) {
			return d.readHeader()
		}
	}
	n, err := decodeHeader(d.segment.Stored(d.number))
	segment.Check(err)
	n.Name = d.Name()
	n.Digest = d.Digest()
	return n
}

func (d Doc) readHeader() *vault.Note {
	n, err := d.Read()
	if err != nil {
		return nil
	}
	n.Body = ""
	return n
}

// Read returns the whole note.
func (d Doc) Read() (*vault.Note, error) {
	if d.IsDocument() {
		n := d.Note()
		n.Body = d.Body()
		return n, nil
	}
	n, err := d.Index().Vault.Read(d.Name())
	if err == nil {
		n.Created = cmp.Or(n.Created, d.Created())
	}
	return n, err
}

// Body returns the text below the note's frontmatter, or "" if its file has just gone.
func (d Doc) Body() string {
	if !d.IsDocument() {
		return d.Index().Vault.Body(d.Name())
	}
	_, body, _ := bytes.Cut(d.segment.Stored(d.number), []byte("\n"))
	return string(body)
}

// Compare orders notes from oldest to newest, and those of one instant by id.
func (d Doc) Compare(other Doc) int {
	if order := cmp.Compare(d.segment.Created(d.number), other.segment.Created(other.number)); order != 0 {
		return order
	}
	return d.compareIDs(other)
}

func (d Doc) compareIDs(other Doc) int {
	return cmp.Or(
		bytes.Compare(d.segment.ID(d.number), other.segment.ID(other.number)),
		bytes.Compare(d.segment.Name(d.number), other.segment.Name(other.number)),
	)
}

// Hide leaves the note out of all that is read from now on from this open
// index, statistics included. The index on disk keeps it.
func (d Doc) Hide() {
	d.segment.Delete(d.number)
}
