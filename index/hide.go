package index

// Hide leaves the note out of all that is read from now on from this open
// index, statistics included. The index on disk keeps it.
func (d Doc) Hide() {
	d.part.delete(d.number)
}
