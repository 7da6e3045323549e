package viewer

import (
	"net/http"
	"net/url"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// pileSize is how much of each kind is shown: enough to start on.
const pileSize = 6

// A pile is the newest notes that need one kind of attention.
type pile struct {
	Title, Advice string
	// All is the search that lists the whole pile, if there is one.
	All     string
	Count   int
	Entries []entry
}

type dispute struct {
	Reason  string
	Entries []entry
}

func attentionPage(b *memory.Browser, _ *http.Request) (page, error) {
	var disputes []dispute
	for _, overlap := range b.Contradictions(pileSize / 2) {
		disputes = append(disputes, dispute{overlap.Reason, newEntries(overlap.Notes)})
	}
	var piles []pile
	add := func(title, advice string, s memory.Selection, all url.Values) {
		s.Limit = pileSize
		p := pile{Title: title, Advice: advice, Count: b.Count(s), Entries: newEntries(b.Select(s))}
		if p.Count > pileSize && all != nil {
			p.All = "/search?" + all.Encode()
		}
		if p.Count > 0 {
			piles = append(piles, p)
		}
	}
	decisions := []string{vault.Decision}
	add("Unreadable", "The properties of these notes cannot be read. `memvault check` lists them all.",
		memory.Selection{Filter: index.Filter{State: index.StateFaulty}}, nil)
	add("Decisions in doubt", "Their code has been edited or deleted. If one no longer holds, run `memvault note edit ID --status deprecated`.",
		memory.Selection{Filter: index.Filter{Types: decisions}, Code: memory.CodeStale},
		url.Values{"code": {memory.CodeStale}, "type": decisions})
	add("Drafts", "Not committed yet. Commit them with the code, or by themselves with `memvault commit`.",
		memory.Selection{Trust: vault.TrustDraft}, url.Values{"trust": {vault.TrustDraft}})
	add("Inbox", "Only on this machine. Go through them with `memvault keep`, to share the good ones.",
		memory.Selection{Trust: vault.TrustInbox}, url.Values{"trust": {vault.TrustInbox}})
	add("Code changed", "These notes describe code that has since been edited or deleted. Agents are told so. Correct any that now mislead.",
		memory.Selection{Filter: index.Filter{ExceptTypes: []string{vault.Decision, vault.Summary}}, Code: memory.CodeStale},
		url.Values{"code": {memory.CodeStale}})
	return page{Title: "Needs attention", template: "attention", Content: struct {
		Contradictions []dispute
		Piles          []pile
	}{disputes, piles}}, nil
}
