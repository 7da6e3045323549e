package segment

import (
	"cmp"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A Row is what sweeping, ranking and sorting need of every note.
type Row struct {
	Name, ID     string
	Created      int64 // in Unix milliseconds
	Sig          fsutil.FileSig
	Length       uint32 // in words
	SessionGroup uint32 // the same for notes that were written together
	Digest       vault.Digest
}

// A Table holds a segment's rows in columns that are read in place, so that a
// process pays only for the pages that it touches. On disk, its fields are in this order.
type Table struct {
	count                                   int
	created, sigs, lengths, groups, digests []byte
	byAge                                   []byte // the notes' numbers, oldest first
	ends                                    []byte // of each name and id in text
	text                                    []byte
}

const digestSize = len(vault.Digest{})

func encodeTable(rows []Row) []byte {
	data := le.AppendUint32(nil, uint32(len(rows)))
	for i := range rows {
		data = le.AppendUint64(data, uint64(rows[i].Created))
	}
	for i := range rows {
		data = le.AppendUint64(data, uint64(rows[i].Sig))
	}
	for i := range rows {
		data = le.AppendUint32(data, rows[i].Length)
	}
	for i := range rows {
		data = le.AppendUint32(data, rows[i].SessionGroup)
	}
	for i := range rows {
		data = append(data, rows[i].Digest[:]...)
	}
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &rows[i], &rows[j]
		return cmp.Or(cmp.Compare(a.Created, b.Created), strings.Compare(a.ID, b.ID), strings.Compare(a.Name, b.Name))
	})
	for _, i := range order {
		data = le.AppendUint32(data, uint32(i))
	}
	var text []byte
	for i := range rows {
		for _, value := range []string{rows[i].Name, rows[i].ID} {
			text = append(text, value...)
			data = le.AppendUint32(data, uint32(len(text)))
		}
	}
	return append(data, text...)
}

func decodeTable(data []byte) Table {
	t := Table{count: int(le.Uint32(data))}
	data = data[4:]
	column := func(width int) []byte {
		cells := data[:width*t.count]
		data = data[len(cells):]
		return cells
	}
	t.created = column(8)
	t.sigs = column(8)
	t.lengths = column(4)
	t.groups = column(4)
	t.digests = column(digestSize)
	t.byAge = column(4)
	t.ends = column(8)
	t.text = data
	return t
}

// Count returns the number of notes, deleted ones included.
func (t *Table) Count() int { return t.count }

// Created returns a note's Row.Created.
func (t *Table) Created(i uint32) int64 { return int64(le.Uint64(t.created[8*i:])) }

// Sig returns a note's Row.Sig.
func (t *Table) Sig(i uint32) fsutil.FileSig { return fsutil.FileSig(le.Uint64(t.sigs[8*i:])) }

// Length returns a note's Row.Length.
func (t *Table) Length(i uint32) uint32 { return le.Uint32(t.lengths[4*i:]) }

// SessionGroup returns a note's Row.SessionGroup.
func (t *Table) SessionGroup(i uint32) uint32 { return le.Uint32(t.groups[4*i:]) }

// Digest returns a note's Row.Digest.
func (t *Table) Digest(i uint32) vault.Digest { return vault.Digest(t.digests[digestSize*int(i):]) }

// Name returns a note's Row.Name, in place.
func (t *Table) Name(i uint32) []byte { return t.string(2 * i) }

// ID returns a note's Row.ID, in place.
func (t *Table) ID(i uint32) []byte { return t.string(2*i + 1) }

// ByAge returns the number of the note that has rank older ones.
func (t *Table) ByAge(rank int) uint32 { return le.Uint32(t.byAge[4*rank:]) }

func (t *Table) string(i uint32) []byte {
	start := uint32(0)
	if i > 0 {
		start = le.Uint32(t.ends[4*(i-1):])
	}
	return t.text[start:le.Uint32(t.ends[4*i:])]
}

func (t *Table) row(i uint32) Row {
	return Row{string(t.Name(i)), string(t.ID(i)), t.Created(i), t.Sig(i), t.Length(i), t.SessionGroup(i), t.Digest(i)}
}
