package viewer

import (
	"slices"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// codeStale selects the notes in force whose code has changed or is gone.
const codeStale = "stale"

// A selection is a search by keywords that can also filter by trust and code
// state. Without Text it lists notes, newest first.
type selection struct {
	Text string
	index.Filter
	Trust, Code   string
	Limit, Offset int
	// Whole adds each note's body.
	Whole bool
}

// Select returns one page of a selection.
func (b *browser) Select(s selection) []*memory.Result {
	var notes []*memory.Result
	filter, passes := b.splitFilter(s)
	for hit := range b.view.Hits(memory.Query{Text: s.Text, Filter: filter, Keyword: true}) {
		if !passes(hit.Doc) {
			continue
		}
		if s.Offset--; s.Offset >= 0 {
			continue
		}
		var n *memory.Result
		if s.Whole {
			n, _ = b.view.Load(hit.Doc) // a file that cannot be read is still listed
		}
		if n == nil {
			n = b.view.Header(hit.Doc)
		}
		notes = append(notes, n)
		if len(notes) == s.Limit {
			break
		}
	}
	return notes
}

// Count returns how many notes pass a selection's filters.
func (b *browser) Count(s selection) (count int) {
	filter, passes := b.splitFilter(s)
	for d := range b.view.Notes().All(filter) {
		if passes(d) {
			count++
		}
	}
	return count
}

// splitFilter splits a selection into what the index can answer, and the rest.
func (b *browser) splitFilter(s selection) (index.Filter, func(index.Doc) bool) {
	if s.Trust == vault.TrustInbox {
		s.State, s.Trust = index.StateInbox, ""
	}
	if s.Trust == "" && s.Code == "" {
		return s.Filter, func(index.Doc) bool { return true }
	}
	codes, onlyInForce := []string{s.Code}, s.Code == codeStale
	if onlyInForce {
		codes, s.ExceptState = []string{vault.CodeChanged, vault.CodeGone}, index.StateRetired
	}
	if b.audited == nil {
		b.audited = b.library.audit.of(b.view, b.fingerprint)
	}
	return s.Filter, func(d index.Doc) bool {
		entry := b.audited[d.Fingerprint()]
		if onlyInForce && entry.superseded {
			return false
		}
		return (s.Trust == "" || entry.trust == s.Trust) && (s.Code == "" || slices.Contains(codes, entry.code))
	}
}
