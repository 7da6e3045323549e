package anchor

import (
	"cmp"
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
	// if the file is not in this clone.
	State string `json:"state,omitempty"`
}

// String returns the place as "total.go:14-22".
func (p Location) String() string {
	if p.First == 0 {
		return p.Path
	}
	return p.Path + ":" + span(p.First, p.Last)
}

// distinctLines is how many lines it takes for a copy to be no coincidence.
const distinctLines = 3

// Distinct reports whether the anchored lines can be recognised by themselves.
func (a Anchor) Distinct() bool {
	return a.print.copies == 1 && a.print.count >= distinctLines && len(a.print.samples) > 1
}

// MovedTo reports whether f, another file than the anchor's, holds the lines
// unedited and beyond coincidence.
func (a Anchor) MovedTo(f *File) bool {
	if len(f.copies(a.print.whole, a.print.count)) == 0 {
		return false // nearly always, so it is asked first
	}
	frame := a.frame(f)
	from, found := a.intact(f, frame)
	beside := frame.top.expects(from) && frame.top.mark >= 0 ||
		frame.bottom.expects(from+a.print.count-1) && frame.bottom.mark < len(f.lines)
	return found && (a.Distinct() || beside)
}

// Find returns where the anchored lines are in f. It calls lines current only
// if every one of them is there, in order, with none added in between.
func (a Anchor) Find(f *File) Location {
	frame := a.frame(f)
	state := vault.CodeCurrent
	from, found := a.intact(f, frame)
	to := from + a.print.count
	if !found {
		state = vault.CodeChanged
		if from, to, found = a.edited(f, frame); !found {
			return Location{Path: a.Path, State: vault.CodeGone}
		}
	}
	return Location{Path: a.Path, First: f.lines[from].number, Last: f.lines[to-1].number, State: state}
}

// intact returns where in f.lines the range starts, if it is there unedited.
func (a Anchor) intact(f *File, frame frame) (int, bool) {
	p := a.print
	starts := f.copies(p.whole, p.count)
	for _, from := range starts {
		top, bottom := frame.top.expects(from), frame.bottom.expects(from+p.count-1)
		if top && bottom || top && frame.top.near || bottom && frame.bottom.near {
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
	return from, frame.holds(from) || a.Distinct() || p.copies == 1 && !frame.filled()
}

// edited returns the stretch of f.lines that the range has turned into.
func (a Anchor) edited(f *File, frame frame) (from, to int, found bool) {
	count := a.print.count
	from, to, found = f.remains(a.print.samples)
	if !found || frame.filled() && !frame.holds(from) && !frame.holds(to-1) && !a.Distinct() {
		if frame.filled() {
			return frame.top.end, frame.bottom.end + 1, true
		}
		if from, to, found = f.named(a.print.names, count); !found {
			return 0, 0, false
		}
	}
	// A landmark widens the estimate, unless it has moved far away.
	if frame.top.found && from-frame.top.end <= count {
		from = min(from, frame.top.end)
	}
	if frame.bottom.found && frame.bottom.end-to < count {
		to = max(to, frame.bottom.end+1)
	}
	return from, to, true
}

// remains returns the stretch of f.lines that holds the surviving samples.
func (f *File) remains(samples []uint16) (from, to int, ok bool) {
	for _, sample := range samples {
		i := slices.IndexFunc(f.lines, func(l line) bool { return l.short() == sample })
		switch {
		case i < 0:
		case !ok:
			from, to, ok = i, i+1, true
		default:
			from, to = min(from, i), max(to, i+1)
		}
	}
	return from, to, ok
}

func distance(a, b int) int {
	return max(a-b, b-a)
}

// State sums up the places of a note's anchors: current or gone if all are,
// otherwise changed, and "" if there are none.
func State(places []Location) string {
	state := ""
	for _, p := range places {
		if state = cmp.Or(state, p.State); p.State != "" && p.State != state {
			return vault.CodeChanged
		}
	}
	return state
}
