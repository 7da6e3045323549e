// Package segment reads and writes the immutable files of the index, and is the
// only one that knows bluge.
//
// It uses bluge's segment format (ice) and its merge planner, but not its writer
// and searchers: their start-up costs a hook 3 ms, their BM25 is wrong, and on
// damage they panic in goroutines that nobody can recover.
package segment

import (
	"encoding/binary"
	"errors"

	"github.com/RoaringBitmap/roaring"
	mmap "github.com/blevesearch/mmap-go"
	bluge "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

var le = binary.LittleEndian

// A Segment is a set of notes, numbered from 0. Its file is the length of a
// table, the table, and then an ice segment with the same notes in the same order.
// Only its list of deleted notes ever changes, and that is kept in the Record.
type Segment struct {
	Table
	record   Record
	inverted bluge.Segment
	deleted  *roaring.Bitmap
	mapped   mmap.MMap // nil for a segment that is only in memory
}

func load(record Record, data []byte) (s *Segment, err error) {
	err = Catch(func() error {
		defer panicIsDamage()
		end := 8 + le.Uint64(data)
		s = &Segment{Table: decodeTable(data[8:end]), record: record, deleted: roaring.BitmapOf(record.Deleted...)}
		s.inverted, err = ice.Load(bluge.NewDataBytes(data[end:]))
		Check(err)
		// Damage that is met while a dictionary first loads leaves the segment locked.
		s.Dictionary(Text)
		s.Dictionary(Labels)
		return nil
	})
	return s, err
}

// Close unmaps the segment. Nothing that it has returned may be used afterwards.
func (s *Segment) Close() {
	if s.mapped != nil {
		_ = s.mapped.Unmap()
	}
}

// Record returns what opens the segment again as it is now.
func (s *Segment) Record() (Record, error) {
	if s.mapped == nil {
		return Record{}, errors.New("a segment could not be written; is the disk full?")
	}
	record := s.record
	record.Deleted = s.deleted.ToArray()
	return record, nil
}

// Delete leaves a note out of all that is read from now on.
func (s *Segment) Delete(number uint32) {
	if s.deleted.CheckedAdd(number) {
		s.record.Words -= int64(s.Length(number))
	}
}

// Live returns the numbers of the notes that are not deleted.
func (s *Segment) Live() *roaring.Bitmap {
	return roaring.Flip(s.deleted, 0, uint64(s.count))
}

// LiveExcept is Live without some notes, and much quicker than taking them out of it.
func (s *Segment) LiveExcept(numbers *roaring.Bitmap) *roaring.Bitmap {
	return roaring.Flip(roaring.Or(s.deleted, numbers), 0, uint64(s.count))
}

// LiveCount returns how many notes are not deleted.
func (s *Segment) LiveCount() int {
	return s.count - int(s.deleted.GetCardinality())
}

// Words returns the total length of the notes that are not deleted.
func (s *Segment) Words() int64 {
	return s.record.Words
}
