// Package curate keeps a vault worth reading. It finds the notes that are stale,
// or that repeat or contradict each other, and has a model merge or reword them.
package curate

import (
	"slices"
	"time"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// A Stale note is one that Prunable proposes to remove.
type Stale struct {
	*memory.Result
	// Reason is "old" or "code gone".
	Reason string `json:"reason"`
}

// Prunable returns, oldest first, the summaries and observations that were
// last learnt before a time, or whose code is gone. Decisions, plans and notes of
// the user's own types are never among them.
func Prunable(v *memory.View, before time.Time) []Stale {
	candidates := index.Filter{Types: []string{vault.Summary, vault.Bugfix, vault.Feature, vault.Refactor, vault.Change, vault.Discovery}}
	var branch string
	if r := v.Env().Repo; r != nil {
		branch = r.Branch()
	}
	stale := []Stale{}
	cited, going := citedByStanding(v.Notes()), map[index.Doc]bool{}
	v.Git().Locator.Thorough = true
	v.Prefetch(v.Notes().All(candidates))
	for d, n := range index.ReadAhead(v.Notes().Oldest(candidates), index.Doc.Note) {
		// Removing a note would revive those that it supersedes.
		revives := slices.ContainsFunc(d.Index().Graph().Predecessors(n), func(old index.Doc) bool { return !going[old] })
		if cited[d] || revives {
			continue
		}
		old := d.Created().Before(before) && !relearntSince(d, before)
		if r := v.PresentIf(d, n, func(r *memory.Result) bool { return staleness(r, branch, old) != "" }); r != nil {
			stale = append(stale, Stale{r, staleness(r, branch, old)})
			going[d] = true
		}
	}
	return stale
}

// relearntSince reports whether a session has since had to learn the note's lesson
// again. It then wrote no note, so this one stands for that too.
func relearntSince(d index.Doc, since time.Time) bool {
	summaries := index.Set{d.Index()}.Having(index.FieldRelearnt, d.ID())
	return len(summaries) > 0 && !summaries[len(summaries)-1].Created().Before(since)
}

func staleness(r *memory.Result, branch string, old bool) string {
	// An uncommitted note stays behind in a switch of branch, unlike its code.
	uncommitted := r.Trust == vault.TrustInbox || r.Trust == vault.TrustDraft
	elsewhere := uncommitted && r.Branch != "" && r.Branch != branch
	// However old, a note still explains lines that are as it knew them.
	explainsCode := len(r.Anchors) > 0 && r.Code == vault.CodeCurrent && r.Recallable
	switch {
	case r.Code == vault.CodeGone && !elsewhere:
		return "code gone"
	case old && !explainsCode:
		return "old"
	}
	return ""
}

// citedByStanding returns the observations that a standing decision or an open
// plan links to: they are its evidence.
func citedByStanding(notes index.Set) map[index.Doc]bool {
	cited := map[index.Doc]bool{}
	standing := notes.All(index.Filter{Types: []string{vault.Decision, vault.Plan}, ExceptState: index.StateRetired})
	for d, n := range index.ReadAhead(standing, index.Doc.Note) {
		if len(n.Targets) == 0 || !d.Index().Graph().InForce(n) {
			continue
		}
		for _, target := range notes.Having(index.FieldKey, n.Targets...) {
			cited[target] = target.Passes(index.Filter{ExceptTypes: []string{vault.Summary}})
		}
	}
	return cited
}
