package index

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring"
	mmap "github.com/blevesearch/mmap-go"
	segment "github.com/blugelabs/bluge_segment_api"
	"github.com/blugelabs/ice"
)

const partExtension = ".part"

// A part is one file of the index, which never changes: a table, its length in
// front, and then a bluge segment with the same notes in the same order.
type part struct {
	partRecord
	table
	segment segment.Segment
	deleted *roaring.Bitmap
	mapped  mmap.MMap // nil for a part that is only in memory
	index   *Index
	// asked counts the questions that superseded would have answered.
	asked      atomic.Int32
	superseded func() map[string]bool
}

// A partRecord is what the manifest says of a part.
type partRecord struct {
	File     string
	Size     int64
	Modified int64
	Checksum uint32
	Deleted  []uint32
	Words    int64 // in the notes that are not deleted
}

// A segmentWriter is a new segment, or a merge that makes one.
type segmentWriter interface {
	WriteTo(w io.Writer, cancel chan struct{}) (int64, error)
}

func (ix *Index) buildPart(documents []*document) (*part, error) {
	batch, rows := make([]segment.Document, len(documents)), make([]row, len(documents))
	for i, d := range documents {
		batch[i], rows[i] = d, d.row
	}
	// Lengths are in the table, since bluge's own do not survive a merge.
	built, _, err := ice.New(batch, func(string, int) float32 { return math.Float32frombits(1) })
	if err != nil {
		return nil, err
	}
	return ix.storePart(rows, built)
}

// mergeParts returns one part with the live notes of all.
func (ix *Index) mergeParts(parts []*part) (*part, error) {
	var rows []row
	segments, drops := make([]segment.Segment, len(parts)), make([]*roaring.Bitmap, len(parts))
	for i, p := range parts {
		segments[i], drops[i] = p.segment, p.deleted
		for d := range p.docs(p.live()) {
			rows = append(rows, p.row(d.number))
		}
	}
	return ix.storePart(rows, ice.Merge(segments, drops, 1<<16))
}

// storePart writes a part to the index's folder, or where that cannot be done,
// keeps it in memory.
func (ix *Index) storePart(rows []row, content segmentWriter) (*part, error) {
	write := func(w io.Writer) error {
		encoded := encodeTable(rows)
		if _, err := w.Write(append(le.AppendUint64(nil, uint64(len(encoded))), encoded...)); err != nil {
			return err
		}
		_, err := content.WriteTo(w, nil)
		return err
	}
	var record partRecord
	for i := range rows {
		record.Words += int64(rows[i].length)
	}
	if ix.locked {
		if record.writeFile(ix.Dir, write) == nil {
			if p, err := ix.openPart(record, false); err == nil {
				return p, nil
			}
		}
	}
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return nil, err
	}
	p := &part{partRecord: record, index: ix}
	return p, p.decode(data.Bytes())
}

// writeFile needs no temporary name: no reader knows the file until a manifest
// names it.
func (r *partRecord) writeFile(dir string, write func(io.Writer) error) error {
	r.File = rand.Text()[:12] + partExtension
	f, err := os.OpenFile(filepath.Join(dir, r.File), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	checksum := crc32.NewIEEE()
	buffered := bufio.NewWriterSize(io.MultiWriter(f, checksum), 1<<16)
	err = errors.Join(write(buffered), buffered.Flush())
	// What was written, which is not the file's size if something has cut it since.
	size, seekErr := f.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, seekErr, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	info, err := os.Stat(f.Name())
	if err != nil {
		return err
	}
	r.Size, r.Modified, r.Checksum = size, info.ModTime().UnixNano(), checksum.Sum32()
	return nil
}

// openPart checks a file that has been touched, or with suspect any file.
func (ix *Index) openPart(record partRecord, suspect bool) (*part, error) {
	f, err := os.Open(filepath.Join(ix.Dir, record.File))
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if suspect || info.Size() != record.Size || info.ModTime().UnixNano() != record.Modified {
		// Read through the mapping, all of the file would count as our memory.
		checksum := crc32.NewIEEE()
		if _, err := io.Copy(checksum, f); err != nil || checksum.Sum32() != record.Checksum {
			return nil, fmt.Errorf("%s is damaged", f.Name())
		}
	}
	p := &part{partRecord: record, index: ix}
	if p.mapped, err = mmap.Map(f, mmap.RDONLY, 0); err != nil {
		return nil, err
	}
	if err := p.decode(p.mapped); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *part) decode(data []byte) (err error) {
	end := 8 + le.Uint64(data)
	p.table = decodeTable(data[8:end])
	p.deleted, p.superseded = roaring.BitmapOf(p.Deleted...), sync.OnceValue(p.listSuperseded)
	if p.segment, err = ice.Load(segment.NewDataBytes(data[end:])); err != nil {
		return err
	}
	// Damage that is met while a dictionary first loads leaves the segment locked.
	for _, field := range []string{textField, labelsField} {
		if _, err := p.segment.Dictionary(field); err != nil {
			return err
		}
	}
	return nil
}

func (p *part) close() {
	if p.mapped != nil {
		_ = p.mapped.Unmap()
	}
}

func (p *part) delete(number uint32) {
	if p.deleted.CheckedAdd(number) {
		p.Words -= int64(p.length(number))
	}
}

// live returns the numbers of the notes that are not deleted.
func (p *part) live() *roaring.Bitmap {
	return roaring.Flip(p.deleted, 0, uint64(p.count))
}
