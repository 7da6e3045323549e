package vectors

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"time"

	"memvault/index/embed"
	"memvault/internal/fsutil"
	"memvault/vault"
)

// lockWait is ample, since a writer holds the lock only while it writes.
const lockWait = 10 * time.Second

// Add stores a vector for each key, and catches up with other writers. Vectors
// of a new length mean a new model under the old name, and replace all others.
func (s *Store) Add(keys []Key, vectors [][]float32) error {
	unlock, err := fsutil.Lock(filepath.Join(s.dir, lockFile), lockWait)
	if err != nil {
		return err
	}
	defer unlock()
	s.load()
	defer s.load()
	if len(s.sum) != len(vectors[0]) {
		s.count, s.sum = 0, make([]float32, len(vectors[0]))
		s.positions, s.indexed = nil, 0
	}
	var newKeys, records []byte
	for i, key := range keys {
		if s.Has(key) {
			continue
		}
		newKeys = append(newKeys, key[:]...)
		records = append(records, encode(key, vectors[i])...)
		for d, v := range vectors[i] {
			s.sum[d] += v
		}
	}
	err = errors.Join(s.writeAt(dataFile, records, s.count*s.recordSize()), s.writeAt(keysFile, newKeys, s.count*keySize))
	if err != nil {
		return err
	}
	head, err := binary.Append(le.AppendUint32(make([]byte, crc32.Size), uint32(s.count+len(newKeys)/keySize)), le, s.sum)
	if err != nil {
		return err
	}
	return fsutil.WriteCache(filepath.Join(s.dir, headFile), withChecksum(head))
}

// Expect empties the store if its vectors have another length than the model's.
func (s *Store) Expect(dimensions int) error {
	if s.count == 0 || len(s.sum) == dimensions {
		return nil
	}
	defer s.load()
	return fsutil.Remove(filepath.Join(s.dir, headFile))
}

func encode(key Key, vector []float32) []byte {
	values, scale := embed.Quantize(vector)
	record := le.AppendUint32(append(make([]byte, crc32.Size), key[:]...), math.Float32bits(scale))
	for _, v := range values {
		record = append(record, byte(v))
	}
	return withChecksum(record)
}

// writeAt never shortens a file, since readers have it mapped.
func (s *Store) writeAt(name string, data []byte, at int) error {
	f, err := os.OpenFile(filepath.Join(s.dir, name), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(data, int64(at))
	return errors.Join(err, f.Close())
}

// Wipe overwrites the vectors of every version of a note, from which some of
// its text could be recovered.
func (s *Store) Wipe(id string) error {
	key := KeyOf(id, vault.Digest{})
	for position := range s.count {
		if le.Uint32(s.keys[position*keySize:]) == le.Uint32(key[:]) {
			if err := s.writeAt(dataFile, make([]byte, s.recordSize()), position*s.recordSize()); err != nil {
				return err
			}
		}
	}
	return nil
}
