package redact

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
)

// A probe says what to hash at a place in a text. It holds a tag that lets most
// places be skipped, the value's length and the salt.
type probe [2 + 2 + 8]byte

// A valueHash stands for a value: its probe, then its hash.
type valueHash [len(probe{}) + 12]byte

// tagOf hashes the first bytes of a value to 12 bits.
func tagOf(value string) uint16 {
	first := uint32(value[0]) | uint32(value[1])<<8 | uint32(value[2])<<16 | uint32(value[3])<<24
	return uint16(first * 2654435761 >> 20)
}

func (p probe) tag() uint16 { return binary.LittleEndian.Uint16(p[:]) }
func (p probe) length() int { return int(binary.LittleEndian.Uint16(p[2:])) }

func (p probe) hash(value string) (m valueHash) {
	sum := sha256.Sum256(append(p[:], value...))
	copy(m[copy(m[:], p[:]):], sum[:])
	return m
}

// Load adds what Learned returned, in this process or others, joined in any order.
func (s *Session) Load(learned []byte) {
	for line := range bytes.SplitSeq(learned, []byte("\n")) {
		if record, err := hex.AppendDecode(nil, line); err == nil && len(record) == len(valueHash{}) {
			s.add(valueHash(record))
		}
	}
}

// Learned returns the hashes of the values met since it was last called.
func (s *Session) Learned() []byte {
	learned := s.learned
	s.learned = nil
	return learned
}

// Len returns the number of values that are remembered.
func (s *Session) Len() int { return len(s.hashes) }

func (s *Session) add(m valueHash) {
	p := probe(m[:])
	if s.hashes == nil {
		// With one salt, keys of one vendor share a probe, however many there are.
		s.hashes, s.probes, s.salt = map[valueHash]bool{}, map[uint16][]probe{}, [8]byte(p[4:])
	}
	s.hashes[m] = true
	if !slices.Contains(s.probes[p.tag()], p) {
		s.probes[p.tag()] = append(s.probes[p.tag()], p)
	}
}

// known returns the length of the longest remembered value that lower starts with.
func (s *Session) known(lower string) int {
	longest := 0
	for _, p := range s.probes[tagOf(lower)] {
		if n := p.length(); n > longest && n <= len(lower) && s.hashes[p.hash(lower[:n])] {
			longest = n
		}
	}
	return longest
}

func (s *Session) remember(value string) {
	value = lowerASCII(strings.TrimSpace(value))
	if len(value) < shortestValue || len(value) > longestValue || strings.Contains(value, "redacted") ||
		listed(commonValues, value) || listed(plainWords, value) || s.known(value) == len(value) {
		return
	}
	if s.hashes == nil {
		_, _ = rand.Read(s.salt[:]) // never fails
	}
	var p probe
	binary.LittleEndian.PutUint16(p[:], tagOf(value))
	binary.LittleEndian.PutUint16(p[2:], uint16(len(value)))
	copy(p[4:], s.salt[:])
	m := p.hash(value)
	s.add(m)
	// The line break comes first, so that a torn write spoils no later hash.
	s.learned = hex.AppendEncode(append(s.learned, '\n'), m[:])
}
