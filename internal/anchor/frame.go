package anchor

// A frame is where the landmarks say that a range should be.
type frame struct {
	top, bottom side
}

// A side is a landmark as it was found. Both numbers are indexes of lines.
type side struct {
	found, near bool
	mark        int // the landmark itself
	end         int // where the range would start or stop, going by the landmark
}

func (a Anchor) frame(f *File) frame {
	return frame{top: f.side(a.print.above, a.First, +1), bottom: f.side(a.print.below, a.Last, -1)}
}

// side finds the nearer of two landmarks that is still there. The range lies
// from it toward step, and its end on that side was on line number.
func (f *File) side(marks [2]landmark, number, step int) side {
	for which, mark := range marks {
		s := side{found: mark.hash == 0, near: which == 0, mark: -1}
		if step < 0 {
			s.mark = len(f.lines)
		}
		for i, l := range f.lines {
			if mark.hash == 0 || l.short() != mark.hash {
				continue
			}
			if !s.found || distance(l.number, number) < distance(f.lines[s.mark].number, number) {
				s.found, s.mark = true, i
			}
		}
		if s.found && mark.gap <= maxGap {
			s.end = s.mark + step*(mark.gap+1)
			return s
		}
	}
	return side{}
}

func (s side) expects(index int) bool {
	return s.found && s.end == index
}

// closed reports whether there is a landmark on each side.
func (f frame) closed() bool {
	return f.top.found && f.bottom.found
}

// holds reports whether a line lies between the two landmarks.
func (f frame) holds(index int) bool {
	return f.closed() && f.top.mark < index && index < f.bottom.mark
}

// filled reports whether any line stands where the range was.
func (f frame) filled() bool {
	return f.closed() && f.top.end <= f.bottom.end
}
