// Package importer turns knowledge that is kept elsewhere into notes: a
// claude-mem database, folders of Markdown, commit messages and GitHub threads.
//
// An importer only reads its source. It gives each note an id derived from where the note
// came from, so that importing twice, or on two machines, doubles nothing.
// Batch.Into writes the notes.
package importer

import (
	"slices"
	"strings"

	"memvault/internal/textutil"
	"memvault/vault"
)

// A Batch is what an importer made of its source.
type Batch struct {
	Notes []*vault.Note
	// Files names the source of each note whose source can change, by the note's id.
	Files map[string]string
	// Skipped counts the records that made no note, by reason.
	Skipped map[string]int
	// Warnings name the records that could not be read, or not wholly.
	Warnings []string
}

func (b *Batch) skip(reason string) {
	if b.Skipped == nil {
		b.Skipped = map[string]int{}
	}
	b.Skipped[reason]++
}

// reject skips a record that the user may want to mend.
func (b *Batch) reject(err error) {
	b.skip("unreadable")
	b.Warnings = append(b.Warnings, err.Error())
}

// sortByAge puts the oldest note first.
func (b *Batch) sortByAge() {
	slices.SortStableFunc(b.Notes, func(x, y *vault.Note) int { return x.Created.Compare(y.Created) })
}

// paragraphs joins the parts that are not empty with blank lines.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// trimText trims text and gives it Unix line ends.
func trimText(text string) string {
	return strings.TrimSpace(textutil.UnixLines(text))
}
