package segment

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	mmap "github.com/blevesearch/mmap-go"

	"memvault/internal/fsutil"
)

// Extension ends the name of a segment's file.
const Extension = ".segment"

// A Record is what the index's manifest says of a segment.
type Record struct {
	File     string
	Size     int64
	Sig      fsutil.FileSig
	Checksum uint32
	Deleted  []uint32
	Words    int64 // in the notes that are not deleted
}

// Open maps a segment in dir. It checks the checksum of a file that anything has
// touched since it was recorded, and with verify that of any file.
func Open(dir string, record Record, verify bool) (*Segment, error) {
	f, err := os.Open(filepath.Join(dir, record.File))
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	sig, _ := fsutil.SigOf(f.Name())
	if verify || sig != record.Sig || info.Size() != record.Size {
		// Read through the mapping, all of the file would count as our memory.
		checksum := crc32.NewIEEE()
		if _, err := io.Copy(checksum, f); err != nil || checksum.Sum32() != record.Checksum {
			return nil, fmt.Errorf("%w: %s has another checksum", ErrDamaged, record.File)
		}
		record.Sig = sig
	}
	mapped, err := mmap.Map(f, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	s, err := load(record, mapped)
	if err != nil {
		return nil, errors.Join(err, mapped.Unmap())
	}
	s.mapped = mapped
	return s, nil
}

// content is a segment that is yet to be written: a new one, or a merge.
type content struct {
	rows     []Row
	inverted interface {
		WriteTo(w io.Writer, cancel chan struct{}) (int64, error)
	}
}

// store writes the segment to dir. If dir is "" or cannot be written, it keeps it in memory.
func (c content) store(dir string) (*Segment, error) {
	var record Record
	for i := range c.rows {
		record.Words += int64(c.rows[i].Length)
	}
	if dir != "" && c.writeFile(dir, &record) == nil {
		if s, err := Open(dir, record, false); err == nil {
			return s, nil
		}
	}
	var data bytes.Buffer
	if err := c.write(&data); err != nil {
		return nil, err
	}
	return load(record, data.Bytes())
}

func (c content) write(w io.Writer) error {
	defer panicIsDamage() // a merge reads other segments
	table := encodeTable(c.rows)
	if _, err := w.Write(append(le.AppendUint64(nil, uint64(len(table))), table...)); err != nil {
		return err
	}
	_, err := c.inverted.WriteTo(w, nil)
	return err
}

// writeFile needs no temporary name: no reader knows the file until a manifest names it.
func (c content) writeFile(dir string, record *Record) error {
	record.File = rand.Text()[:12] + Extension
	f, err := os.OpenFile(filepath.Join(dir, record.File), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	checksum := crc32.NewIEEE()
	buffered := bufio.NewWriterSize(io.MultiWriter(f, checksum), 1<<16)
	err = errors.Join(c.write(buffered), buffered.Flush())
	// What was written, which is not the file's size if something has cut it since.
	size, seekErr := f.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, seekErr, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	record.Size, record.Checksum = size, checksum.Sum32()
	record.Sig, _ = fsutil.SigOf(f.Name())
	return nil
}
