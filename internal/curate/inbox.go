package curate

import (
	"cmp"
	"slices"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// An Inbox is the notes that wait to be kept or dropped, without their bodies.
type Inbox struct {
	// Notes are best first.
	Notes []*memory.Result
	// Routine are the summaries of sessions, newest first.
	Routine []*memory.Result
}

// All returns the notes, and then the summaries.
func (in Inbox) All() []*memory.Result {
	return slices.Concat(in.Notes, in.Routine)
}

// InboxOf returns those of this work tree's inbox notes that pass the filter.
//
// The best are those that still hold and whose code is there. Among them, lessons
// that had to be learnt again come first, then the weightier types, then the newest.
func InboxOf(v *memory.View, filter index.Filter) Inbox {
	filter.State = index.StateInbox
	v.Prefetch(v.Notes().All(filter))
	in := Inbox{Notes: []*memory.Result{}}
	for d := range v.Notes().Newest(filter) {
		switch r := v.Header(d); {
		case r == nil || !v.Owns(d):
		case r.Type == vault.Summary:
			in.Routine = append(in.Routine, r)
		default:
			in.Notes = append(in.Notes, r)
		}
	}
	relearnt := v.Notes().Values(index.FieldRelearnt, "")
	slices.SortStableFunc(in.Notes, func(a, b *memory.Result) int {
		return cmp.Or(doubt(a)-doubt(b), relearnt[b.ID]-relearnt[a.ID], typeRank(a)-typeRank(b))
	})
	return in
}

// doubt is higher the less likely a note is to be true today.
func doubt(r *memory.Result) int {
	switch {
	case !r.InForce:
		return 2
	case r.Code == vault.CodeGone:
		return 1
	}
	return 0
}

// typeRank puts a type that memvault does not know after those that it does.
func typeRank(r *memory.Result) int {
	return slices.Index(append(vault.Types(), r.Type), r.Type)
}
