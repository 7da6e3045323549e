package anchor

import (
	"math"
	"slices"
)

// A stretch is f.lines[from:to] of some File.
type stretch struct{ from, to int }

// remains is the stretch that holds what has survived of a range.
type remains struct {
	stretch
	samples int // how many were found
	// hasFirst and hasLast say that the stretch starts or ends with the range's own outermost sample.
	hasFirst, hasLast bool
}

// edited returns the stretch of f that the range has turned into. It is a guess
// if nothing of the range is left, and only something else stands in its place.
func (a Anchor) edited(f *File, frame frame) (s stretch, guess, found bool) {
	r, found := a.remains(f, frame)
	inFrame := frame.holds(r.from) || frame.holds(r.to-1)
	strayed := frame.filled() && !inFrame && !a.Distinct()
	if found && !strayed {
		return a.extend(f, frame, r), false, true
	}
	r.stretch, found = f.named(a.print.names, a.print.count)
	if frame.filled() {
		return stretch{frame.top.end, frame.bottom.end + 1}, !found || !frame.holds(r.from), true
	}
	if !found {
		return stretch{}, false, false
	}
	return a.extend(f, frame, remains{stretch: r.stretch}), false, true
}

// remains finds the most samples that stand in their order and near one another.
// A sample is a short hash of a line that was unique, so it may now have copies.
func (a Anchor) remains(f *File, frame frame) (best remains, found bool) {
	samples := a.print.samples
	reach := 3*a.print.count + 20
	score := func(r remains) int {
		if frame.holds(r.from) {
			return 2*r.samples + 1
		}
		return 2 * r.samples
	}
	for from, l := range f.lines {
		first := slices.Index(samples, l.short())
		if first < 0 {
			continue
		}
		r := remains{stretch: stretch{from, from + 1}, samples: 1, hasFirst: first == 0, hasLast: first == len(samples)-1}
		for which := first + 1; which < len(samples); which++ {
			near := f.lines[r.to:min(from+reach, len(f.lines))]
			if at := slices.IndexFunc(near, func(l line) bool { return l.short() == samples[which] }); at >= 0 {
				r.to += at + 1
				r.samples++
				r.hasLast = which == len(samples)-1
			}
		}
		shorter := r.to-r.from < best.to-best.from
		if score(r) > score(best) || score(r) == score(best) && shorter {
			best, found = r, true
		}
	}
	return best, found
}

// slack is how many lines more or fewer an edited range is looked for with.
const slack = 12

// What it costs a stretch to be unlike the range, beside 1 for each line more or fewer.
const (
	costMidParagraph = 2
	costCutBlock     = 4
	costOffLandmark  = 2
)

// extend widens the remains to the likeliest whole range: one that is about as
// long as it was, ends where its landmarks say, and cuts through no block.
func (a Anchor) extend(f *File, frame frame, r remains) stretch {
	count := a.print.count
	// Lines that have moved have left their landmarks behind.
	movedUp := frame.top.found && frame.top.mark >= r.from
	movedDown := frame.bottom.found && frame.bottom.mark < r.to
	if movedUp || movedDown {
		frame.top.found, frame.bottom.found = false, false
	}
	best, least := r.stretch, math.MaxInt
	for from := r.from; from >= max(r.from-count, 0); from-- {
		indent := f.lines[from].indent
		leaves := f.blockEnd(from, r.to+count+slack)
		for _, to := range f.possibleEnds(from+count, frame.bottom, r, count) {
			cost := distance(to-from, count)
			cost += frame.top.cost(from, r.hasFirst, f.opensParagraph(from), to > leaves)
			cost += frame.bottom.cost(to-1, r.hasLast, f.opensParagraph(to), f.continuesBlock(to, indent))
			if cost < least {
				best, least = stretch{from, to}, cost
			}
		}
	}
	return best
}

// possibleEnds returns where a range may end: with its remains, at its landmark,
// or around where it would if its length were the same.
func (f *File) possibleEnds(sameLength int, bottom side, r remains, count int) []int {
	ends := []int{r.to}
	if bottom.found && bottom.end-r.to < count {
		ends = append(ends, bottom.end+1)
	}
	for to := sameLength - slack; to <= sameLength+slack; to++ {
		ends = append(ends, to)
	}
	return slices.DeleteFunc(ends, func(to int) bool { return to < r.to || to > len(f.lines) })
}

// cost says how unlikely it is that the range ends, on this side, with the line at index.
func (s side) cost(index int, sampleKept, atParagraph, cutsBlock bool) int {
	if s.expects(index) && s.near {
		return 0
	}
	cost := 0
	if s.found && !s.expects(index) {
		cost += costOffLandmark
		if !sampleKept {
			cost += costOffLandmark // the landmark is all that there is to go by
		}
	}
	if !atParagraph {
		cost += costMidParagraph
	}
	if cutsBlock {
		cost += costCutBlock
	}
	return cost
}

// blockEnd returns the index of the first line after the one at index that is indented
// less. It looks no further than limit.
func (f *File) blockEnd(index, limit int) int {
	end := index + 1
	for end < min(limit, len(f.lines)) && f.lines[end].indent >= f.lines[index].indent {
		end++
	}
	return end
}

// opensParagraph reports whether a blank line, or an edge of the file, is above the line at index.
func (f *File) opensParagraph(index int) bool {
	return index == 0 || index == len(f.lines) || f.lines[index].number > f.lines[index-1].number+1
}

// continuesBlock reports whether the line at index is inside, or closes, a block
// that was opened at the given indent.
func (f *File) continuesBlock(index, indent int) bool {
	if index == len(f.lines) {
		return false
	}
	l := f.lines[index]
	return l.indent > indent || l.indent == indent && l.weight() == 0
}
