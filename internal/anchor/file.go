package anchor

import (
	"bytes"
	"slices"
	"sync"
	"unicode"
)

const bom = "\ufeff"

// A File is the content of a file, hashed so that anchors can be found in it.
type File struct {
	lines  []line // those that are not blank
	length int    // of the whole file, in lines
	// sums[i] is the polynomial hash of lines[:i].
	sums []uint64
	// linesWith returns, for each long word's short hash, the indexes of the lines that have it.
	linesWith func() map[uint16][]int
}

type line struct {
	number int
	indent int
	text   []byte
	hash   uint64
}

// FNV-1a's constants. They are part of the v1 format.
const (
	hashStart = 14695981039346656037
	hashPrime = 1099511628211
)

// Scan hashes the lines of data.
func Scan(data []byte) *File {
	data = bytes.TrimPrefix(data, []byte(bom))
	f := &File{lines: make([]line, 0, bytes.Count(data, []byte("\n"))+1)}
	f.linesWith = sync.OnceValue(f.indexWords)
	f.sums = make([]uint64, 1, cap(f.lines)+1)
	for text := range bytes.Lines(data) {
		f.length++
		if trimmed := bytes.TrimSpace(text); len(trimmed) > 0 {
			l := line{number: f.length, indent: bytes.IndexByte(text, trimmed[0]), text: trimmed, hash: hashLine(trimmed)}
			f.sums = append(f.sums, f.sums[len(f.lines)]*hashPrime+l.hash)
			f.lines = append(f.lines, l)
		}
	}
	return f
}

// hashLine hashes trimmed text, taking each run of spaces and tabs as one space.
func hashLine(text []byte) uint64 {
	// One test of both bytes is nearly always predicted, where a test for a space is not.
	const twoSpaces = ' '<<8 | ' '
	h, lastTwo := uint64(hashStart), uint16(0)
	for _, c := range text {
		if c == '\t' {
			c = ' '
		}
		lastTwo = lastTwo<<8 | uint16(c)
		if lastTwo != twoSpaces {
			h = (h ^ uint64(c)) * hashPrime
		}
	}
	return mix(h)
}

// mix spreads every bit of h over the few that a fingerprint keeps.
func mix(h uint64) uint64 {
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

// index returns where in f.lines the given line is, or the next that is not blank.
func (f *File) index(number int) int {
	i, _ := slices.BinarySearchFunc(f.lines, number, func(l line, n int) int { return l.number - n })
	return i
}

// runs returns a function that hashes the count lines that start at an index.
func (f *File) runs(count int) func(from int) uint32 {
	shift := uint64(1)
	for range count {
		shift *= hashPrime
	}
	return func(from int) uint32 { return uint32(mix(f.sums[from+count] - f.sums[from]*shift)) }
}

// copies returns the start of every run of count lines with the given hash.
func (f *File) copies(whole uint32, count int) []int {
	var starts []int
	run := f.runs(count)
	for i := 0; i+count <= len(f.lines); i++ {
		if run(i) == whole {
			starts = append(starts, i)
		}
	}
	return starts
}

// short is the part of a line's hash that a fingerprint keeps.
func (l line) short() uint16 {
	return uint16(l.hash)
}

// weight says how much a line tells: a lone bracket tells nothing.
func (l line) weight() int {
	weight := 0
	for _, c := range string(l.text) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			weight++
		}
	}
	return weight
}

// Resembles reports whether two files share at least half of their lines.
func (f *File) Resembles(other *File) bool {
	left := make(map[uint64]int, len(f.lines))
	for _, l := range f.lines {
		left[l.hash]++
	}
	shared := 0
	for _, l := range other.lines {
		if left[l.hash] > 0 {
			left[l.hash]--
			shared++
		}
	}
	return shared > 0 && 2*shared >= max(len(f.lines), len(other.lines))
}
