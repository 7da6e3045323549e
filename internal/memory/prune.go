package memory

import (
	"slices"
	"time"

	"memvault/index"
	"memvault/vault"
)

// A Stale note is one that Prunable proposes to remove.
type Stale struct {
	*vault.Note
	// Reason is "old" or "code gone".
	Reason string `json:"reason"`
}

// Prunable returns, oldest first, the summaries and observations that were
// written before a time, or whose code is gone. Decisions, plans and notes of
// the user's own types are never among them.
func (m *Memory) Prunable(before time.Time) (stale []Stale, err error) {
	types := []string{vault.Summary, vault.Bugfix, vault.Feature, vault.Refactor, vault.Change, vault.Discovery}
	var branch string
	if m.Repo != nil {
		branch = m.Repo.Branch()
	}
	err = m.read(index.Stat, func(r *reader) error {
		stale = []Stale{}
		cited := r.citedByStanding()
		going := map[index.Doc]bool{}
		r.foresee(r.All(index.Filter{Types: types}))
		for d, n := range index.ReadAhead(r.Oldest(index.Filter{Types: types}), index.Doc.Note) {
			if cited[d] {
				continue
			}
			r.mark(d, n)
			// Removing a note would revive those that it supersedes.
			replaced := r.Having(index.FieldKey, linkKeys(n.Supersedes)...)
			if slices.ContainsFunc(replaced, func(old index.Doc) bool { return !going[old] }) {
				continue
			}
			// However old, a note still explains lines that are as it knew them.
			explainsCode := len(n.Anchors) > 0 && n.Code == vault.CodeCurrent && !r.hidden(d, n)
			// An uncommitted note stays behind in a switch of branch, unlike its code.
			elsewhere := (n.Trust == vault.TrustInbox || n.Trust == vault.TrustDraft) && n.Branch != "" && n.Branch != branch
			switch {
			case n.Code == vault.CodeGone && !elsewhere:
				stale, going[d] = append(stale, Stale{n, "code gone"}), true
			case d.Created().Before(before) && !explainsCode:
				stale, going[d] = append(stale, Stale{n, "old"}), true
			}
		}
		return nil
	})
	return stale, err
}

// citedByStanding returns the observations that a standing decision or an open
// plan links to: they are its evidence.
func (r *reader) citedByStanding() map[index.Doc]bool {
	cited := map[index.Doc]bool{}
	standing := r.All(index.Filter{Types: []string{vault.Decision, vault.Plan}, ExceptState: index.StateRetired})
	for d, n := range index.ReadAhead(standing, index.Doc.Note) {
		if len(n.Targets) == 0 || len(successors(d, n)) > 0 {
			continue
		}
		for _, target := range r.Having(index.FieldKey, n.Targets...) {
			cited[target] = target.Passes(index.Filter{ExceptTypes: []string{vault.Summary}})
		}
	}
	return cited
}

func linkKeys(references []string) []string {
	keys := make([]string, len(references))
	for i, reference := range references {
		keys[i] = vault.LinkKey(reference)
	}
	return keys
}
