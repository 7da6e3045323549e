package anchor

import (
	"bytes"
	"iter"
	"slices"
)

// minName is the length of the shortest word that may stand for a range.
const minName = 5

// words yields the short hash and the length of each long word of the line.
func (l line) words() iter.Seq2[uint16, int] {
	return func(yield func(uint16, int) bool) {
		for word := range bytes.FieldsFuncSeq(l.text, endsWord) {
			if len(word) >= minName && !yield(uint16(hashLine(word)), len(word)) {
				return
			}
		}
	}
}

func (f *File) indexWords() map[uint16][]int {
	linesWith := map[uint16][]int{}
	for i, l := range f.lines {
		for hash := range l.words() {
			linesWith[hash] = append(linesWith[hash], i)
		}
	}
	return linesWith
}

// names returns the two longest words that stand only in f.lines[from:to].
func (f *File) names(from, to int) (names [2]uint16) {
	taken := map[uint16]bool{0: true}
	for _, l := range slices.Concat(f.lines[:from], f.lines[to:]) {
		for hash := range l.words() {
			taken[hash] = true
		}
	}
	for i := range names {
		longest := 0
		for _, l := range f.lines[from:to] {
			for hash, length := range l.words() {
				if length > longest && !taken[hash] {
					names[i], longest = hash, length
				}
			}
		}
		taken[names[i]] = true
	}
	return names
}

// named returns the first stretch of at most about count lines that has both
// names. One alone would too often be a coincidence.
func (f *File) named(names [2]uint16, count int) (s stretch, found bool) {
	if names[1] == 0 {
		return stretch{}, false
	}
	lines := [2][]int{f.linesWith()[names[0]], f.linesWith()[names[1]]}
	last := [2]int{-1, -1}
	for _, i := range slices.Sorted(slices.Values(slices.Concat(lines[0], lines[1]))) {
		for which := range lines {
			if _, has := slices.BinarySearch(lines[which], i); has {
				last[which] = i
			}
		}
		if from := min(last[0], last[1]); from >= 0 && i-from < 2*count {
			return stretch{from, i + 1}, true
		}
	}
	return stretch{}, false
}

func hasName(lines []line, names [2]uint16) bool {
	for _, l := range lines {
		for hash := range l.words() {
			if hash != 0 && slices.Contains(names[:], hash) {
				return true
			}
		}
	}
	return false
}
