package vault

import (
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
)

const (
	idLength   = 10
	idAlphabet = "0123456789abcdefghjkmnpqrstvwxyz" // Crockford's base 32
	// MinPrefix is the shortest prefix that may stand for an id.
	MinPrefix = 4
)

// NewID returns a random id.
func NewID() string {
	return DeriveID(rand.Text())
}

// DeriveID returns the id of the note that comes from origin. It is the same
// on every machine, so capturing or importing twice cannot double a note.
func DeriveID(origin ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(origin, "\x00")))
	id := make([]byte, idLength)
	for i := range id {
		id[i] = idAlphabet[sum[i]%32]
	}
	// A leading letter keeps YAML from reading the id as a number.
	letters := idAlphabet[10:]
	id[0] = letters[int(sum[0])%len(letters)]
	return string(id)
}

// IsGeneratedID reports whether an id has the form of those that memvault makes.
func IsGeneratedID(id string) bool {
	return len(id) == idLength && strings.Trim(id, idAlphabet) == ""
}

// A Digest identifies the bytes of a file. It is the start of their hash in
// git, so a commit that holds a note is known without reading either.
type Digest [16]byte

// DigestOf returns the digest of data.
func DigestOf(data []byte) Digest {
	h := sha1.New()
	h.Write([]byte("blob " + strconv.Itoa(len(data)) + "\x00"))
	h.Write(data)
	return Digest(h.Sum(nil))
}

// DigestIn returns the digest of the file that has this hash in git. In a
// SHA-256 repository it is that of no file.
func DigestIn(hash string) (d Digest) {
	_, _ = hex.Decode(d[:], []byte(hash[:2*len(d)]))
	return d
}

func (d Digest) String() string {
	return hex.EncodeToString(d[:])
}
