package viewer

import (
	"net/http"
	"net/url"

	"memvault/index"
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

func attentionPage(b *browser, _ *http.Request) (page, error) {
	var disputes []dispute
	for _, overlap := range b.Contradictions(pileSize / 2) {
		disputes = append(disputes, dispute{overlap.Reason, newEntries(overlap.Notes)})
	}
	var piles []pile
	add := func(title, advice string, s selection, all url.Values) {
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
		selection{Filter: index.Filter{State: index.StateFaulty}}, nil)
	add("Decisions in doubt",
		"Their code has been edited or deleted. If one no longer holds, run `memvault note edit ID --status deprecated`.",
		selection{Filter: index.Filter{Types: decisions}, Code: codeStale},
		url.Values{"code": {codeStale}, "type": decisions})
	add("Drafts", "Not committed yet. Commit them with the code, or by themselves with `memvault commit`.",
		selection{Trust: vault.TrustDraft}, url.Values{"trust": {vault.TrustDraft}})
	add("Inbox", "Only on this machine. Go through them with `memvault keep`, to share the good ones.",
		selection{Trust: vault.TrustInbox}, url.Values{"trust": {vault.TrustInbox}})
	add("Code changed",
		"These notes describe code that has since been edited or deleted. Agents are told so. Correct any that now mislead.",
		selection{Filter: index.Filter{ExceptTypes: []string{vault.Decision, vault.Summary}}, Code: codeStale},
		url.Values{"code": {codeStale}})
	return page{Title: "Needs attention", template: "attention", Content: struct {
		Contradictions []dispute
		Piles          []pile
	}{disputes, piles}}, nil
}
