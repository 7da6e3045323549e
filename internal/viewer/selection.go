package viewer

import (
	"fmt"
	"iter"
	"net/url"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// codeStale selects the notes in force whose code has changed or is gone.
const codeStale = "stale"

// A selection is a search that can also filter by trust and code state.
// Without Text it lists notes, newest first.
type selection struct {
	memory.Query
	Trust, Code string
}

// selectionOf reads the query and the filters in an address.
func selectionOf(b *browser, parameters url.Values) (s selection, err error) {
	get := func(name string) string { return strings.TrimSpace(parameters.Get(name)) }
	if len(parameters.Get("q")) > memory.MaxQuerySize {
		return s, memory.ErrQueryTooLong
	}
	s.Text, s.Keyword = b.view.Notes().Complete(parameters.Get("q")), get("keyword") != ""
	s.Trust, s.Code = strings.ToLower(get("trust")), strings.ToLower(get("code"))
	if s.Trust != "" && !slices.Contains(trustLevels(), s.Trust) {
		return s, fmt.Errorf("trust is one of %s", strings.Join(trustLevels(), ", "))
	}
	if s.Code != "" && !slices.Contains(codeStates(), s.Code) {
		return s, fmt.Errorf("code is one of %s", strings.Join(codeStates(), ", "))
	}
	s.Filter, err = b.view.Filter(memory.Criteria{
		Types: commaSeparated(parameters["type"]...), Tags: commaSeparated(parameters["tag"]...), Files: textutil.Unique(parameters["file"]),
		Author: get("author"), Agent: get("agent"), Session: get("session"), Since: get("since"), Until: get("until"),
	})
	return s, err
}

func commaSeparated(values ...string) []string {
	items := strings.Split(strings.Join(values, ","), ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return textutil.Unique(items)
}

func trustLevels() []string {
	return []string{vault.TrustMerged, vault.TrustBranch, vault.TrustDraft, vault.TrustInbox}
}

func codeStates() []string {
	return []string{vault.CodeCurrent, vault.CodeChanged, vault.CodeGone, codeStale}
}

// Select returns the notes of a selection, as `memvault search` orders them.
func (b *browser) Select(s selection) iter.Seq[index.Doc] {
	return func(yield func(index.Doc) bool) {
		for hit := range b.view.Hits(s.Query) {
			if b.passes(s, hit.Doc) && !yield(hit.Doc) {
				break
			}
		}
		if s.Text != "" && b.view.NeedsUpkeep() && b.library.Upkeep != nil {
			b.library.Upkeep(b.env)
		}
	}
}

// mostCounted is how many hits of a search are counted, at least. Each must be put in its place.
const mostCounted = 2000

// First returns the first notes of a selection, and how many it has.
func (b *browser) First(s selection, limit int) (docs []index.Doc, total total) {
	if strings.TrimSpace(s.Text) == "" {
		for d := range b.view.Notes().All(s.Filter) {
			if b.passes(s, d) {
				total.Count++
			}
		}
		return take(b.Select(s), limit), total
	}
	counted := max(limit, mostCounted)
	docs = take(b.Select(s), counted+1)
	total.Count = min(len(docs), counted)
	total.OrMore = len(docs) > total.Count
	return docs[:min(len(docs), limit)], total
}

func take(docs iter.Seq[index.Doc], limit int) (first []index.Doc) {
	for d := range docs {
		if len(first) == limit {
			break
		}
		first = append(first, d)
	}
	return first
}

// passes applies the filters that the index cannot.
func (b *browser) passes(s selection, d index.Doc) bool {
	if s.Trust == "" && s.Code == "" {
		return true
	}
	entry := b.audit()[d.Fingerprint()]
	if s.Trust != "" && entry.trust != s.Trust {
		return false
	}
	if s.Code == codeStale {
		return entry.stands && codeDiffers(entry.code)
	}
	return s.Code == "" || entry.code == s.Code
}
