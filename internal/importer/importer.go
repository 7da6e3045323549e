// Package importer turns knowledge that is kept elsewhere into notes: a
// claude-mem database, folders of Markdown, commit messages and GitHub threads.
//
// An importer only reads. It gives each note an id derived from where the note
// came from, so that importing twice, or on two machines, doubles nothing.
// Redacting and writing are the caller's job.
package importer

import (
	"slices"
	"strings"

	"memvault/vault"
)

// A Batch is what an importer made of its source.
type Batch struct {
	Notes []*vault.Note
	// Skipped counts the records that made no note, by reason.
	Skipped map[string]int
}

func (b *Batch) skip(reason string) {
	if b.Skipped == nil {
		b.Skipped = map[string]int{}
	}
	b.Skipped[reason]++
}

// sortByAge puts the oldest note first.
func (b *Batch) sortByAge() {
	slices.SortStableFunc(b.Notes, func(x, y *vault.Note) int { return x.Created.Compare(y.Created) })
}

// paragraphs joins the parts that are not empty with blank lines.
func paragraphs(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n")
}

// bullets returns items as a Markdown list.
func bullets(items []string) string {
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + strings.ReplaceAll(item, "\n", "\n  ")
	}
	return strings.Join(lines, "\n")
}

// distinct returns items in order, without repeats and empty strings.
func distinct(items []string) []string {
	var kept []string
	seen := map[string]bool{"": true}
	for _, item := range items {
		if !seen[item] {
			seen[item] = true
			kept = append(kept, item)
		}
	}
	return kept
}

// trimText trims text and gives it Unix line ends.
func trimText(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
}
