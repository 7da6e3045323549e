// Package vectors keeps the vectors of notes by their content, so that every
// branch and work tree can share them.
//
// A store is one model's folder. Records of one size are added to "data" and
// their keys to "keys"; replacing "head", which counts them, commits them.
// Whatever fails its checksum is taken as missing, and so is made again.
package vectors

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/blevesearch/mmap-go"

	"memvault/internal/fsutil"
	"memvault/vault"
)

const (
	headFile = "head"
	keysFile = "keys"
	dataFile = "data"
	lockFile = "lock"

	keySize = 16
	// A record is a checksum, its key, a scale, and a byte for each dimension.
	scaleAt  = crc32.Size + keySize
	valuesAt = scaleAt + 4
)

var le = binary.LittleEndian

// A Key names one version of one note.
type Key [keySize]byte

// KeyOf returns the key of a note with the given id and content.
func KeyOf(id string, content vault.Digest) Key {
	key := Key(content)
	le.PutUint32(key[:], crc32.ChecksumIEEE([]byte(id))) // so that Wipe finds every version
	return key
}

// A Store is the vectors of one model. Reading it takes no lock.
type Store struct {
	dir        string
	count      int
	sum        []float32 // of all vectors
	keys, data mmap.MMap

	lookups   int
	positions map[Key]int // made once lookups are many
	indexed   int
}

// Open maps the store in dir. One that is missing or damaged is empty.
func Open(dir string) *Store {
	s := &Store{dir: dir}
	s.load()
	return s
}

func (s *Store) load() {
	s.Close()
	s.count, s.sum = 0, nil
	if head, _ := fsutil.ReadFile(filepath.Join(s.dir, headFile)); len(head) > 8 && checksumOK(head) {
		s.keys = mapFile(filepath.Join(s.dir, keysFile))
		s.data = mapFile(filepath.Join(s.dir, dataFile))
		s.count = int(le.Uint32(head[4:]))
		s.sum = make([]float32, (len(head)-8)/4)
		_, _ = binary.Decode(head[8:], le, s.sum)
		if len(s.keys) < s.count*keySize || len(s.data) < s.count*s.recordSize() {
			s.count, s.sum = 0, nil
		}
	}
	if s.count < s.indexed {
		s.positions, s.indexed = nil, 0
	}
}

func mapFile(path string) mmap.MMap {
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	data, _ := mmap.Map(f, mmap.RDONLY, 0)
	return data
}

// Close unmaps the store.
func (s *Store) Close() {
	for _, mapped := range []*mmap.MMap{&s.keys, &s.data} {
		if *mapped != nil {
			_ = mapped.Unmap()
		}
	}
}

// Dimensions returns the length of the store's vectors, or 0 if it has none.
func (s *Store) Dimensions() int { return len(s.sum) }

// Has reports whether the store holds a sound vector for key.
func (s *Store) Has(key Key) bool { return s.find(key) != nil }

func (s *Store) recordSize() int { return valuesAt + len(s.sum) }

func (s *Store) find(key Key) []byte {
	// A hook looks up a few keys, and scanning for those is quicker than a map.
	const fewLookups = 32
	keys := s.keys[:s.count*keySize]
	s.lookups++
	if s.lookups <= fewLookups {
		for at := 0; ; at++ {
			next := bytes.Index(keys[at:], key[:])
			if next < 0 {
				return nil
			}
			at += next
			if record := s.record(at/keySize, key); record != nil {
				return record
			}
		}
	}
	if s.positions == nil {
		s.positions = make(map[Key]int, s.count)
	}
	for ; s.indexed < s.count; s.indexed++ {
		s.positions[Key(keys[s.indexed*keySize:])] = s.indexed
	}
	if position, ok := s.positions[key]; ok {
		return s.record(position, key)
	}
	return nil
}

func (s *Store) record(position int, key Key) []byte {
	record := s.data[position*s.recordSize():][:s.recordSize()]
	if Key(record[crc32.Size:]) == key && checksumOK(record) {
		return record
	}
	return nil
}

// withChecksum writes the checksum of the rest of data at its start.
func withChecksum(data []byte) []byte {
	le.PutUint32(data, crc32.ChecksumIEEE(data[crc32.Size:]))
	return data
}

func checksumOK(data []byte) bool {
	return le.Uint32(data) == crc32.ChecksumIEEE(data[crc32.Size:])
}
