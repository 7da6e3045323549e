package index

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"memvault/internal/fsutil"
	"memvault/vault"
)

// A row is what sweeping, ranking and sorting need of every note.
type row struct {
	name, id string
	created  int64 // in Unix milliseconds
	stamp    fsutil.FileSig
	length   uint32 // in words
	sitting  uint32 // the same for notes that were written together
	digest   vault.Digest
}

// A table holds a part's rows in columns that are read in place, so that a
// process pays only for the pages that it touches. The columns are created,
// stamp, length, sitting, digest, the order by age, and the ends of name and id;
// that text follows.
type table struct {
	count                                                            int
	created, stamps, lengths, sittings, digests, byAge, ends, labels []byte
}

const digestSize = len(vault.Digest{})

var le = binary.LittleEndian

func encodeTable(rows []row) []byte {
	data := le.AppendUint32(nil, uint32(len(rows)))
	for i := range rows {
		data = le.AppendUint64(data, uint64(rows[i].created))
	}
	for i := range rows {
		data = le.AppendUint64(data, uint64(rows[i].stamp))
	}
	for i := range rows {
		data = le.AppendUint32(data, rows[i].length)
	}
	for i := range rows {
		data = le.AppendUint32(data, rows[i].sitting)
	}
	for i := range rows {
		data = append(data, rows[i].digest[:]...)
	}
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		a, b := &rows[i], &rows[j]
		return cmp.Or(cmp.Compare(a.created, b.created), strings.Compare(a.id, b.id), strings.Compare(a.name, b.name))
	})
	for _, i := range order {
		data = le.AppendUint32(data, uint32(i))
	}
	var labels []byte
	for i := range rows {
		for _, label := range []string{rows[i].name, rows[i].id} {
			labels = append(labels, label...)
			data = le.AppendUint32(data, uint32(len(labels)))
		}
	}
	return append(data, labels...)
}

func decodeTable(data []byte) table {
	t := table{count: int(le.Uint32(data))}
	data = data[4:]
	column := func(width int) (cells []byte) {
		cells, data = data[:width*t.count], data[width*t.count:]
		return cells
	}
	t.created, t.stamps, t.lengths, t.sittings = column(8), column(8), column(4), column(4)
	t.digests = column(digestSize)
	t.byAge, t.ends = column(4), column(8)
	t.labels = data
	return t
}

func (t *table) createdAt(i uint32) int64      { return int64(le.Uint64(t.created[8*i:])) }
func (t *table) stamp(i uint32) fsutil.FileSig { return fsutil.FileSig(le.Uint64(t.stamps[8*i:])) }
func (t *table) length(i uint32) uint32        { return le.Uint32(t.lengths[4*i:]) }
func (t *table) sitting(i uint32) uint32       { return le.Uint32(t.sittings[4*i:]) }
func (t *table) name(i uint32) []byte          { return t.label(2 * i) }
func (t *table) id(i uint32) []byte            { return t.label(2*i + 1) }

// oldest returns the number of the note that has rank older ones.
func (t *table) oldest(rank int) uint32 { return le.Uint32(t.byAge[4*rank:]) }

func (t *table) digest(i uint32) vault.Digest {
	return vault.Digest(t.digests[digestSize*int(i):])
}

func (t *table) label(i uint32) []byte {
	start := uint32(0)
	if i > 0 {
		start = le.Uint32(t.ends[4*(i-1):])
	}
	return t.labels[start:le.Uint32(t.ends[4*i:])]
}

func (t *table) row(i uint32) row {
	return row{string(t.name(i)), string(t.id(i)), t.createdAt(i), t.stamp(i), t.length(i), t.sitting(i), t.digest(i)}
}
