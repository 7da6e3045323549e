package gitstate

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"slices"
	"sort"

	"memvault/internal/repo"
	"memvault/vault"
)

// A blobSet is the hashes and paths of the vault's files in one commit: sorted
// keys, then their count. It is searched where it lies, since it grows with the vault.
type blobSet struct {
	keys  io.ReaderAt
	count int
	err   error // why the files could not be listed
}

const keySize = len(vault.Digest{})

func (r *Resolver) blobsOf(commit string) (*blobSet, error) {
	if set := r.blobs[commit]; set != nil {
		return set, set.err
	}
	nameOf := func(commit string) string { return "blobs/" + vault.DeriveID(r.Vault) + "-" + commit }
	set := openBlobSet(r.cache.path(nameOf(commit)))
	if set == nil {
		objects := r.Repo.Objects(r.ctx)
		defer objects.Close()
		files, err := objects.Files(commit, r.Vault)
		if err != nil {
			r.blobs[commit] = &blobSet{err: err}
			return nil, err
		}
		data := encodeBlobSet(files)
		set = &blobSet{keys: bytes.NewReader(data), count: len(data) / keySize}
		if r.At == "" {
			r.cache.keepOnly("blobs", nameOf(r.tips.Head), nameOf(r.tips.Default))
			r.cache.write(nameOf(commit), data)
		}
	}
	r.blobs[commit] = set
	return set, nil
}

func encodeBlobSet(files []repo.Entry) []byte {
	keys := make([]vault.Digest, 0, 2*len(files))
	for _, file := range files {
		keys = append(keys, vault.DigestIn(file.Hash), vault.DigestIn(pathHash(file.Path)))
	}
	slices.SortFunc(keys, func(a, b vault.Digest) int { return bytes.Compare(a[:], b[:]) })
	data := make([]byte, 0, len(keys)*keySize+4)
	for _, k := range keys {
		data = append(data, k[:]...)
	}
	return binary.BigEndian.AppendUint32(data, uint32(len(keys))+1) // never 0, as a lost page would be
}

// openBlobSet returns nil if the file is missing or was cut short.
func openBlobSet(name string) *blobSet {
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	var count [4]byte
	if size, err := file.Seek(-4, io.SeekEnd); err == nil {
		if _, err := file.Read(count[:]); err == nil && size == (int64(binary.BigEndian.Uint32(count[:]))-1)*int64(keySize) {
			return &blobSet{keys: file, count: int(size) / keySize}
		}
	}
	_ = file.Close()
	return nil
}

// has reads the keys around where hash would be. Hashes are spread evenly, so
// the first guess is close, and one or two reads settle it.
func (s *blobSet) has(hash string) bool {
	const window = 128
	want := vault.DigestIn(hash)
	guess := int(uint64(binary.BigEndian.Uint32(want[:])) * uint64(s.count) >> 32)
	var buffer [window * keySize]byte
	for low, high := 0, s.count; low < high; {
		from := max(low, min(guess-window/2, high-window))
		size := min(window, high-from)
		if _, err := s.keys.ReadAt(buffer[:size*keySize], int64(from*keySize)); err != nil {
			return false
		}
		at, found := sort.Find(size, func(i int) int { return bytes.Compare(want[:], buffer[i*keySize:][:keySize]) })
		switch {
		case found || 0 < at && at < size:
			return found
		case at == 0:
			high, guess = from, from
		default:
			low, guess = from+size, from+size
		}
	}
	return false
}

func (s *blobSet) close() {
	if file, ok := s.keys.(io.Closer); ok {
		_ = file.Close()
	}
}
