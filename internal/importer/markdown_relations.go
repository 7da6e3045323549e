package importer

import (
	"path"
	"path/filepath"
	"slices"

	"memvault/vault"
)

// successorsProperty names the notes that a record was split into.
const successorsProperty = "superseded_by"

// supersede turns the references by which documents name each other into ids,
// whichever of two says that one replaces the other, and adds the ancestors.
func (l *linker) supersede() {
	parents := map[*document][]*document{}
	for _, d := range l.documents {
		var elsewhere []string
		for _, reference := range d.note.Supersedes {
			if parent := l.record(d, reference); parent != nil {
				parents[d] = append(parents[d], parent)
			} else if id := l.earlierNote(d, reference); id != "" {
				elsewhere = append(elsewhere, id)
			}
		}
		d.note.Supersedes = elsewhere
		for _, reference := range d.note.Successors {
			if successor := l.record(d, reference); successor != nil {
				parents[successor] = append(parents[successor], d)
			}
		}
	}
	successors := map[*document][]string{}
	for _, d := range l.documents {
		if !d.note.Adopted() {
			d.note.Supersedes = nil
			continue
		}
		for _, ancestor := range ancestors(d, parents) {
			d.note.Supersedes = append(d.note.Supersedes, ancestor.note.ID)
			if slices.Contains(parents[d], ancestor) {
				successors[ancestor] = append(successors[ancestor], d.note.ID)
			}
		}
	}
	// Successors that a collection has side by side are no fork, and the record they share says so.
	for d, ids := range successors {
		if len(ids) > 1 {
			d.setSuccessors(ids)
		}
	}
}

func ancestors(d *document, parents map[*document][]*document) []*document {
	var found []*document
	seen := map[*document]bool{d: true}
	for queue := slices.Clone(parents[d]); len(queue) > 0; queue = queue[1:] {
		ancestor := queue[0]
		if seen[ancestor] {
			continue
		}
		seen[ancestor] = true
		found = append(found, ancestor)
		if ancestor.note.Adopted() {
			queue = append(queue, parents[ancestor]...)
		}
	}
	return found
}

func (d *document) setSuccessors(ids []string) {
	setProperty(d.note, successorsProperty, ids)
	if !d.note.Retired() {
		d.note.Status = "superseded"
	}
}

// record returns the document that a reference names. Each folder numbers its records by itself.
func (l *linker) record(from *document, reference string) *document {
	number, isNumbered := vault.RecordNumber(vault.LinkKey(reference) + ".md")
	if isNumbered && reference == vault.RecordName(number) {
		return l.records[recordKey{filepath.Dir(from.file), number}]
	}
	if d := l.byReference(from, reference); d != nil || !isNumbered {
		return d
	}
	return l.records[recordKey{filepath.Dir(from.file), number}]
}

// earlierNote returns what to list in `supersedes` for a reference to no imported file, or "".
func (l *linker) earlierNote(from *document, reference string) string {
	number, isNumbered := vault.RecordNumber(vault.LinkKey(reference) + ".md")
	if !isNumbered || l.into.notes[reference] != nil {
		return reference
	}
	// Another collection's record may have the same number.
	folder := path.Dir(property(from.note, originProperty))
	for _, n := range l.into.notes {
		origin := property(n, originProperty)
		if own, ok := vault.RecordNumber(origin); ok && own == number && path.Dir(origin) == folder {
			return n.ID
		}
	}
	return ""
}
