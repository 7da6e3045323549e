package anchor

import (
	"slices"

	"memvault/vault"
)

// A Location is where an anchor's lines are now.
type Location struct {
	Path string `json:"path"`
	// First and Last are exact for current lines, an estimate for changed
	// ones, and 0 for those that are gone.
	First int `json:"first,omitempty"`
	Last  int `json:"last,omitempty"`
	// State is vault.CodeCurrent, vault.CodeChanged or vault.CodeGone, or ""
	// if the code is out of sight: in a stash, say, or a file that this clone lacks.
	State string `json:"state,omitempty"`

	guess bool
}

// String returns the location as "total.go:14-22".
func (l Location) String() string {
	if l.First == 0 {
		return l.Path
	}
	return l.Path + ":" + span(l.First, l.Last)
}

// Lost reports whether nothing of the lines was found. If others stand in their
// place they count as changed, but they may just as well have moved.
func (l Location) Lost() bool {
	return l.State == vault.CodeGone || l.guess
}

// Find returns where the anchored lines are in f. It calls lines current only
// if every one of them is there, in order, with none added in between.
func (a Anchor) Find(f *File) Location {
	frame := a.frame(f)
	at := func(s stretch, state string, guess bool) Location {
		return Location{Path: a.Path, First: f.lines[s.from].number, Last: f.lines[s.to-1].number, State: state, guess: guess}
	}
	if from, found := a.intact(f, frame); found {
		return at(stretch{from, from + a.print.count}, vault.CodeCurrent, false)
	}
	if s, guess, found := a.edited(f, frame); found {
		return at(s, vault.CodeChanged, guess)
	}
	return Location{Path: a.Path, State: vault.CodeGone}
}

// intact returns where in f.lines the range starts, if it is there unedited.
func (a Anchor) intact(f *File, frame frame) (int, bool) {
	p := a.print
	starts := f.copies(p.whole, p.count)
	for _, from := range starts {
		top := frame.top.expects(from)
		bottom := frame.bottom.expects(from + p.count - 1)
		framed := top && bottom
		nearTop := top && frame.top.near
		nearBottom := bottom && frame.bottom.near
		if framed || nearTop || nearBottom {
			return from, true
		}
	}
	if len(starts) < max(p.copies, 1) {
		return 0, false // a copy was lost, and it may be this one
	}
	target := f.index(a.First)
	if frame.top.found {
		target = frame.top.end
	}
	from := slices.MinFunc(starts, func(x, y int) int { return distance(x, target) - distance(y, target) })
	// A short range may have been edited while the same text was written
	// elsewhere, so it has only moved if nothing stands in its old place.
	vacated := p.copies == 1 && !frame.filled()
	return from, frame.holds(from) || a.Distinct() || vacated
}

func distance(a, b int) int {
	return max(a-b, b-a)
}

// State sums up the locations of a note's anchors: current or gone if all are,
// and otherwise changed. Code that is out of sight adds nothing, but it is not gone.
func State(locations []Location) string {
	state, outOfSight := "", false
	for _, l := range locations {
		switch {
		case l.State == "":
			outOfSight = true
		case state == "":
			state = l.State
		case state != l.State:
			return vault.CodeChanged
		}
	}
	if outOfSight && state == vault.CodeGone {
		return vault.CodeChanged
	}
	return state
}
