package vault

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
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

// A Digest identifies the bytes of a file.
type Digest [16]byte

// DigestOf returns the digest of data.
func DigestOf(data []byte) Digest {
	sum := sha256.Sum256(data)
	return Digest(sum[:16])
}

func (d Digest) String() string {
	return hex.EncodeToString(d[:])
}
