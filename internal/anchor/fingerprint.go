package anchor

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

const (
	maxSamples = 3
	// farGap is how many lines at least lie between a near and a far landmark.
	farGap = 3
	// One hexadecimal digit holds these two.
	maxCopies = 15
	maxGap    = 14
)

// A fingerprint is enough to recognise a range, or what is left of it. In
// writing it is its fields in order, in hexadecimal.
type fingerprint struct {
	whole uint32 // hash of all the lines
	count int    // of the lines
	// copies is how often the same lines stood in the file, these included.
	copies int
	// Each side has a near landmark, and a far one for when that is edited too.
	above, below [2]landmark
	// names are words that stood only in the range, or 0. They show where it is
	// once every line has been edited.
	names [2]uint16
	// samples are lines of the range that stood nowhere else in the file.
	samples []uint16
}

// A landmark is a line beside a range that is unique in its file. It
// tells an edit from a deletion, and the range from its copies.
type landmark struct {
	hash uint16 // 0 stands for the edge of the file
	gap  int    // lines between it and the range; above maxGap there is none
}

// fingerprint describes f.lines[from:to].
func (f *File) fingerprint(from, to int) fingerprint {
	p := fingerprint{whole: f.runs(to - from)(from), count: to - from}
	p.copies = min(len(f.copies(p.whole, p.count)), maxCopies)

	seen := make(map[uint16]int, len(f.lines))
	for _, l := range f.lines {
		seen[l.short()]++
	}
	telling := func(l line) bool { return seen[l.short()] == 1 && l.short() != 0 && l.weight() > 0 }
	p.above = f.landmarks(from-1, -1, telling)
	p.below = f.landmarks(to, +1, telling)
	p.names = f.names(from, to)

	var unique []line
	for _, l := range f.lines[from:to] {
		if telling(l) {
			unique = append(unique, l)
		}
	}
	// The first and last are always sampled, since they show where the range is.
	n := min(len(unique), maxSamples)
	for i := range n {
		p.samples = append(p.samples, unique[i*(len(unique)-1)/max(n-1, 1)].short())
	}
	return p
}

// landmarks looks outward from the line at start, in the direction of step.
func (f *File) landmarks(start, step int, telling func(line) bool) [2]landmark {
	next := func(gap int) landmark {
		for ; gap <= maxGap; gap++ {
			switch i := start + gap*step; {
			case i < 0:
				return landmark{gap: start + 1}
			case i >= len(f.lines):
				return landmark{gap: len(f.lines) - start}
			case telling(f.lines[i]):
				return landmark{hash: f.lines[i].short(), gap: gap}
			}
		}
		return landmark{gap: maxGap + 1}
	}
	near := next(0)
	return [2]landmark{near, next(near.gap + 1 + farGap)}
}

func (p fingerprint) String() string {
	s := fmt.Appendf(nil, "%08x%03x%x", p.whole, p.count, p.copies)
	for _, mark := range append(p.above[:], p.below[:]...) {
		s = fmt.Appendf(s, "%04x%x", mark.hash, mark.gap)
	}
	for _, sample := range append(p.names[:], p.samples...) {
		s = fmt.Appendf(s, "%04x", sample)
	}
	return string(s)
}

func parseFingerprint(s string) (fingerprint, error) {
	s, ok := strings.CutPrefix(strings.ToLower(s), "v1:")
	take := func(digits int) int {
		if digits > len(s) {
			ok = false
			return 0
		}
		n, err := strconv.ParseUint(s[:digits], 16, 16)
		s = s[digits:]
		ok = ok && err == nil
		return int(n)
	}
	p := fingerprint{whole: uint32(take(4))<<16 | uint32(take(4)), count: take(3), copies: take(1)}
	for _, mark := range []*landmark{&p.above[0], &p.above[1], &p.below[0], &p.below[1]} {
		*mark = landmark{hash: uint16(take(4)), gap: take(1)}
	}
	p.names = [2]uint16{uint16(take(4)), uint16(take(4))}
	for ok && s != "" {
		p.samples = append(p.samples, uint16(take(4)))
	}
	if !ok || p.count == 0 || len(p.samples) > maxSamples {
		return fingerprint{}, errors.New("the fingerprint is missing, damaged or from a newer memvault")
	}
	return p, nil
}
