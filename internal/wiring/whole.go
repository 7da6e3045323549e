package wiring

import "strings"

// Mark is in every Whole file. A file without it is the user's.
const Mark = "Written by memvault init"

// Whole is a file that is all memvault's, such as a skill.
type Whole string

func (w Whole) add(d *draft) error {
	d.custom = d.exists && !strings.Contains(d.text, Mark)
	if !d.custom {
		d.text, d.exists = d.lines(string(w)), true
	}
	return nil
}

func (w Whole) remove(d *draft) error {
	d.custom = !strings.Contains(d.text, Mark)
	if !d.custom {
		d.vacate()
	}
	return nil
}
