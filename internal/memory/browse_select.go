package memory

import (
	"slices"

	"memvault/index"
	"memvault/vault"
)

// CodeStale selects the notes in force whose code has changed or is gone.
const CodeStale = "stale"

// A Selection is a search by keywords that can also filter by marks. Without
// Text it lists notes, newest first.
type Selection struct {
	Text string
	index.Filter
	Trust, Code   string
	Limit, Offset int
	// Whole adds each note's body.
	Whole bool
}

// Select returns one page of a selection.
func (b *Browser) Select(s Selection) []*vault.Note {
	var notes []*vault.Note
	filter, passes := b.sieve(s)
	for hit := range b.r.ordered(Query{Text: s.Text, Filter: filter, Keyword: true}) {
		if !passes(hit.Doc) {
			continue
		}
		if s.Offset--; s.Offset >= 0 {
			continue
		}
		var n *vault.Note
		if s.Whole {
			n, _ = b.r.whole(hit.Doc) // a file that cannot be read is still listed
		}
		if n == nil {
			n = b.r.card(hit.Doc)
		}
		if notes = append(notes, n); len(notes) == s.Limit {
			break
		}
	}
	return notes
}

// Count returns how many notes pass a selection's filters.
func (b *Browser) Count(s Selection) (count int) {
	filter, passes := b.sieve(s)
	for d := range b.r.All(filter) {
		if passes(d) {
			count++
		}
	}
	return count
}

// sieve splits a selection into what the index can answer, and the rest.
func (b *Browser) sieve(s Selection) (index.Filter, func(index.Doc) bool) {
	if s.Trust == vault.TrustInbox {
		s.State, s.Trust = index.StateInbox, ""
	}
	if s.Trust == "" && s.Code == "" {
		return s.Filter, func(index.Doc) bool { return true }
	}
	codes, inForce := []string{s.Code}, s.Code == CodeStale
	if inForce {
		codes, s.ExceptState = []string{vault.CodeChanged, vault.CodeGone}, index.StateRetired
	}
	if b.audited == nil {
		b.audited = b.library.audit.of(b.r, b.fingerprint)
	}
	return s.Filter, func(d index.Doc) bool {
		marked := b.audited[d.Fingerprint()]
		return (s.Trust == "" || marked.trust == s.Trust) && (s.Code == "" || slices.Contains(codes, marked.code)) && (!inForce || !marked.superseded)
	}
}
