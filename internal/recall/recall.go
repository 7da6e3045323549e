// Package recall chooses the notes to put in front of an agent, and words them.
package recall

import (
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/config"
	"memvault/internal/memory"
	"memvault/templates"
)

// A View is what recall needs of a memory.View. All text that it returns is masked.
type View interface {
	Notes() index.Set
	// Recall returns a note without its body, or nil if it is not to be injected.
	Recall(index.Doc) *memory.Result
	Body(index.Doc) string
	Excerpt(d index.Doc, limit int) string
	BranchContext() memory.BranchContext
}

// A Recaller chooses notes for one moment of one session.
type Recaller struct {
	View     View
	Settings config.Recall
	Labels   templates.Labels
	Now      time.Time
	Injected Injected
	// Explain asks for Reasons that take work to give.
	Explain bool

	// setAside are notes that have a section of their own.
	setAside []*memory.Result
}

// An Injection is text for an agent, and the notes in it.
type Injection struct {
	Text string
	IDs  []string
	// Reasons say why each note was chosen, or narrowly left out.
	Reasons []string
	// NeedsUpkeep says that the index has yet to catch up with the vault.
	NeedsUpkeep bool
}

// recallable returns a note, or nil if it is not to be injected here.
func (r *Recaller) recallable(d index.Doc) *memory.Result {
	if slices.ContainsFunc(r.setAside, func(n *memory.Result) bool { return n.ID == d.ID() }) {
		return nil
	}
	return r.View.Recall(d)
}

// candidates selects the notes that automatic recall may use, by status and age.
func (r *Recaller) candidates(types ...string) index.Filter {
	filter := index.Filter{Types: types, ExceptState: index.StateRetired}
	if r.Settings.MaxAgeDays > 0 {
		filter.Since = r.Now.AddDate(0, 0, -r.Settings.MaxAgeDays)
	}
	return filter
}

// body returns as much of a note's text as recall reads.
func (r *Recaller) body(d index.Doc) string {
	const longest = 16 << 10
	return r.View.Excerpt(d, longest)
}
