package recall

import (
	"iter"

	"memvault/internal/memory"
	"memvault/internal/textutil"
)

// These sections are filled first, so they are kept from taking the budget.
const (
	maxMerged            = 8
	maxOtherBranchDrafts = 3
)

func (r *Recaller) merged(notes []*memory.Result) iter.Seq[item] {
	return func(yield func(item) bool) {
		for i, n := range notes[:min(len(notes), maxMerged)] {
			if !yield(r.item(n, i < maxMerged/2)) {
				return
			}
		}
	}
}

func (r *Recaller) otherBranchDrafts(notes []*memory.Result) iter.Seq[item] {
	return func(yield func(item) bool) {
		for _, n := range notes[:min(len(notes), maxOtherBranchDrafts)] {
			line := Line(n, "", r.Labels) + " (" + textutil.Clip(n.Branch, maxIDBytes) + ")"
			if !yield(item{id: n.ID, forms: []string{line}}) {
				return
			}
		}
	}
}
