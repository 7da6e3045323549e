package distill

import "slices"

// Rewind drops the turns whose prompts are at the given offsets. One that was
// asked about may have left a note, so the next question names it. It reports
// whether there were any.
func (d *Digest) Rewind(offsets []int64) bool {
	undone := func(step Step) bool { return step.Offset != nil && slices.Contains(offsets, *step.Offset) }
	found := slices.ContainsFunc(d.Unasked, undone) || slices.ContainsFunc(d.Asked, undone)
	d.Unasked = slices.DeleteFunc(d.Unasked, undone)
	var named []Step
	for _, step := range d.Asked {
		if undone(step) {
			step.Kind, step.Offset = Rewound, nil
			named = append(named, step)
		}
	}
	d.Asked = slices.DeleteFunc(d.Asked, undone)
	d.Unasked = append(named, d.Unasked...)
	return found
}

// Trim keeps a digest that no model reads within bounds. The agent's remarks go
// first, and the developer's words last.
func (d *Digest) Trim() {
	excess := tokensOf(d.Unasked) - maxUnasked
	for _, expendable := range []func(Step) bool{
		func(s Step) bool { return s.Kind == Remark || s.Kind == Failure },
		func(s Step) bool { return s.Kind != Request },
		func(Step) bool { return true },
	} {
		d.Unasked = slices.DeleteFunc(d.Unasked, func(step Step) bool {
			if excess <= 0 || !expendable(step) {
				return false
			}
			excess -= step.Tokens()
			return true
		})
	}
}

// Erase drops the steps that match, and reports whether there were any. A saved
// note leaves a mark, so that no model writes it again.
func (d *Digest) Erase(matches func(Step) bool) bool {
	found := slices.ContainsFunc(d.Unasked, matches) || slices.ContainsFunc(d.Asked, matches)
	for i, step := range d.Unasked {
		if step.Kind == Saved && matches(step) {
			d.Unasked[i].Kind, d.Unasked[i].Text = Removed, ""
		}
	}
	d.Unasked = slices.DeleteFunc(d.Unasked, matches)
	d.Asked = slices.DeleteFunc(d.Asked, matches)
	return found
}

// ForgetAsked drops all that is left of the steps that notes were made of.
func (d *Digest) ForgetAsked() {
	d.Asked = nil
	if d.LastEdit().IsZero() {
		d.Read, d.Changes = nil, nil
	}
}

// Redact passes the text of each step through redact.
func (d *Digest) Redact(redact func(string) string) {
	for _, steps := range [][]Step{d.Asked, d.Unasked} {
		for i := range steps {
			steps[i].Text = redact(steps[i].Text)
		}
	}
}
