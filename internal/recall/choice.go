package recall

import (
	"iter"
	"math"
	"slices"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/memory"
	"memvault/vault"
)

// mostLookedAt bounds the notes that one moment passes over.
const mostLookedAt = 48

// A choice is a note that is worth telling.
type choice struct {
	note *memory.Result
	// doc is the zero Doc for a note that only the default branch has.
	doc index.Doc
	why activity.Why
	// isUpstream says that note is the default branch's version of doc, whose own text must not be told.
	isUpstream bool
}

// isAmong reports whether a choice adds nothing to those before it.
func isAmong(chosen []choice, c choice) bool {
	return slices.ContainsFunc(chosen, func(earlier choice) bool {
		sameDocument := c.note.ReadOnly && c.note.Path == earlier.note.Path
		return sameDocument || c.note.ID == earlier.note.ID || c.note.Type == vault.Summary && c.note.ID == earlier.note.Session
	})
}

// pushable spares a moment the notes that choose would refuse as raw.
func pushable() index.Filter {
	return index.Filter{ExceptStates: []string{index.StateRaw}}
}

// choose returns the note to push for d, if there is one: d itself, or the newest that replaces it.
func (r *recaller) choose(d index.Doc, why activity.Why) (choice, bool) {
	c := choice{note: r.view.Recall(d), doc: d, why: why}
	if c.note == nil {
		c.note = r.view.MergedVersion(d)
		c.isUpstream = c.note != nil
	}
	if c.note == nil {
		c.doc, c.note = r.newestSuccessor(d)
		c.why.Replaces = d.ID()
	}
	if c.note == nil {
		r.leaveOut(d.ID(), "it is retired, superseded or locked")
		return c, false
	}
	if cause := r.withheld(c); cause != "" {
		r.leaveOut(c.note.ID, cause)
		return c, false
	}
	return c, true
}

func (r *recaller) newestSuccessor(d index.Doc) (index.Doc, *memory.Result) {
	old := d.Note()
	if old == nil {
		return d, nil
	}
	for _, successor := range slices.Backward(d.Index().Graph().Replacements(old)) {
		if n := r.view.Recall(successor); n != nil {
			return successor, n
		}
	}
	return d, nil
}

// withheld says why a note in force is not pushed unasked, or returns "".
func (r *recaller) withheld(c choice) string {
	switch n := c.note; {
	case n.IsRaw() && c.why.Rule != activity.LastSession:
		return "nobody has judged it (its source is " + n.Source + "), so only a search finds it"
	case n.Type == vault.Plan && !c.doc.Passes(index.Filter{ExceptState: index.StateRetired}):
		return "the plan is finished"
	case n.Unlanded && n.TriedOn != r.branch:
		return "it was tried on " + n.TriedOn + ", and never merged"
	case r.isStaleInInbox(c.doc):
		return "it is in the inbox, and older than recall.max_age_days"
	case n.Code == vault.CodeGone && n.Type != vault.Decision && n.Created.Before(r.horizon()):
		return "its code is gone, and it is older than recall.max_age_days"
	}
	return ""
}

// horizon returns the time before which a note is old.
func (r *recaller) horizon() time.Time {
	if r.settings.MaxAgeDays == 0 {
		return time.Time{}
	}
	return r.now.AddDate(0, 0, -r.settings.MaxAgeDays)
}

func (r *recaller) isStaleInInbox(d index.Doc) bool {
	return d.Created().Before(r.horizon()) && vault.InInbox(d.Name())
}

// discount returns the share of its evidence that a note keeps.
func (r *recaller) discount(d index.Doc) float64 {
	const perComplaint = 1.0 / 3
	return math.Pow(perComplaint, float64(r.unhelpful[d.ID()]))
}

// isUnhelpful is for the rules that have no score to lower.
func (r *recaller) isUnhelpful(d index.Doc) bool {
	if r.unhelpful[d.ID()] == 0 {
		return false
	}
	r.leaveOut(d.ID(), "it was said to be no help")
	return true
}

// leaveOut notes, for an explanation, the first cause for which a note is not told.
func (r *recaller) leaveOut(id, cause string) {
	const most = 20
	if !r.explain || len(r.leftOut) == most {
		return
	}
	start := leftOutPrefix(id)
	if !slices.ContainsFunc(r.leftOut, func(line string) bool { return strings.HasPrefix(line, start) }) {
		r.leftOut = append(r.leftOut, start+cause)
	}
}

// explainWithheld names what keeps any of the notes from being pushed at all.
func (r *recaller) explainWithheld(docs []index.Doc) {
	if !r.explain {
		return
	}
	for _, d := range docs {
		r.choose(d, activity.Why{})
	}
}

func leftOutPrefix(id string) string { return id + " left out: " }

func first[T any](all iter.Seq[T], count int) []T {
	var some []T
	for item := range all {
		if len(some) == count {
			break
		}
		some = append(some, item)
	}
	return some
}
