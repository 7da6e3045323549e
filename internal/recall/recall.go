// Package recall chooses the notes to put in front of an agent, and words them.
package recall

import (
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/redact"
	"memvault/templates"
	"memvault/vault"
)

// A Recaller chooses notes for one moment of one session.
type Recaller struct {
	Notes    index.Set
	Settings config.Recall
	Labels   templates.Labels
	Now      time.Time
	Told     Told
	// Present returns a note with its marks, or nil if it is not in force.
	Present func(index.Doc) *vault.Note
	// Successors returns the notes that supersede one, oldest first.
	Successors func(index.Doc) []index.Doc
	// Explain asks for Reasons that take work to give.
	Explain bool
}

// An Injection is text for an agent, and the notes in it.
type Injection struct {
	Text string
	IDs  []string
	// Reasons say why each note was chosen, or narrowly left out.
	Reasons []string
}

// inForce selects the notes that automatic recall may use, by status and age.
func (r *Recaller) inForce(types ...string) index.Filter {
	filter := index.Filter{Types: types, ExceptState: index.StateRetired}
	if r.Settings.MaxAgeDays > 0 {
		filter.Since = r.Now.AddDate(0, 0, -r.Settings.MaxAgeDays)
	}
	return filter
}

// body returns a note's text, or "" if its file has just gone. It is redacted
// before it is cut up, which could part a secret from what gives it away.
func body(d index.Doc) string {
	const longest = 16 << 10
	return new(redact.Session).Excerpt(d.Index().Vault.Body(d.Name()), longest)
}
