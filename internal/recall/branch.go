package recall

import (
	"iter"
	"slices"

	"memvault/index"
	"memvault/internal/textutil"
	"memvault/vault"
)

// These sections are filled first, so they are kept from taking the budget.
const (
	maxMerged = 8
	maxStrays = 3
)

// A Situation is where in the repository a session starts.
type Situation struct {
	// Focus are the files and folders that it is likely to be about.
	Focus []string
	// Merged are the decisions merged since its branch was cut, newest first.
	Merged []*vault.Note
	// Strays are drafts that were written on another branch.
	Strays []*vault.Note
}

func (r *Recaller) merged(notes []*vault.Note) iter.Seq[item] {
	return func(yield func(item) bool) {
		for i, n := range notes[:min(len(notes), maxMerged)] {
			if !yield(r.item(n, i < maxMerged/2)) {
				return
			}
		}
	}
}

func (r *Recaller) strays(notes []*vault.Note) iter.Seq[item] {
	return func(yield func(item) bool) {
		for _, n := range notes[:min(len(notes), maxStrays)] {
			if !yield(item{id: n.ID, forms: []string{Line(n, "", r.Labels) + " (" + textutil.Clip(n.Branch, maxIDBytes) + ")"}}) {
				return
			}
		}
	}
}

// without returns a Recaller whose usual sections leave the notes out.
func (r *Recaller) without(notes []*vault.Note) *Recaller {
	narrow := *r
	narrow.Present = func(d index.Doc) *vault.Note {
		if slices.ContainsFunc(notes, func(n *vault.Note) bool { return n.ID == d.ID() }) {
			return nil
		}
		return r.Present(d)
	}
	return &narrow
}
