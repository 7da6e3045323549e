package memory

import (
	"slices"
	"strings"

	"memvault/index"
	"memvault/vault"
)

// Related returns the notes that say much the same as n and, if n is a
// decision, the other standing decisions on its subject.
func (v *View) Related(n *vault.Note) (duplicates, rivals []*Result) {
	const candidates, sameSubject = 8, 0.25
	words, title := OwnWords(n), TitleWords(n)
	looked := 0
	for hit := range v.notes.Search(n.Title+"\n"+n.Description, index.Filter{ExceptState: index.StateRetired}) {
		if looked++; looked > candidates {
			break
		}
		other, err := v.Load(hit.Doc)
		if err != nil || hit.IsSection() || other.ID == n.ID || !other.InForce {
			continue
		}
		bothDecide := n.Type == vault.Decision && other.Type == vault.Decision
		switch {
		case words.Jaccard(OwnWords(other.Note)) >= index.NearDuplicate:
			duplicates = append(duplicates, other)
		case bothDecide && title.Jaccard(TitleWords(other.Note)) >= sameSubject:
			rivals = append(rivals, other)
		}
	}
	return duplicates, rivals
}

// Nearest returns the wanted notes in force that match the queries best, whole:
// each query's best first, then each one's second.
func (v *View) Nearest(queries []string, limit int, wanted func(*vault.Note) bool) []*Result {
	const perQuery, mostLooked = 4, 200
	var ranks [perQuery][]index.Doc
	for _, query := range queries {
		rank, looked := 0, 0
		for hit := range v.notes.Search(query, index.Filter{ExceptState: index.StateRetired}) {
			if r := v.Header(hit.Doc); r != nil && r.InForce && wanted(r.Note) {
				ranks[rank] = append(ranks[rank], hit.Doc)
				rank++
			}
			looked++
			if rank == perQuery || looked == mostLooked {
				break
			}
		}
	}
	var results []*Result
	seen := map[index.Doc]bool{}
	for _, d := range slices.Concat(ranks[:]...) {
		if len(results) == limit || seen[d] {
			continue
		}
		seen[d] = true
		if r, err := v.Load(d); err == nil {
			results = append(results, r)
		}
	}
	return results
}

// TitleWords returns the words of a note's title.
func TitleWords(n *vault.Note) index.Words {
	return index.WordsOf(&vault.Note{Title: n.Title})
}

// OwnWords returns a note's words without the closing lines that link to other
// notes, which in a short note would outweigh the rest.
func OwnWords(n *vault.Note) index.Words {
	prose, _ := SplitClosingLinks(n.Body)
	return index.WordsOf(&vault.Note{Title: n.Title, Description: n.Description, Body: prose})
}

// SplitClosingLinks splits off the last paragraphs of a body that are one short
// line with a link to a note, as memvault adds them.
func SplitClosingLinks(body string) (prose, links string) {
	const longestLead = 30
	end := len(strings.TrimRight(body, "\n"))
	for {
		at := strings.LastIndex(body[:end], "\n\n")
		lead, link, _ := strings.Cut(body[max(at, 0):end], "[")
		isLink := !strings.Contains(link, "\n") && strings.HasSuffix(strings.TrimSuffix(link, "."), ".md)")
		if at < 0 || len(lead) > longestLead || !isLink {
			return body[:end], body[end:]
		}
		end = at
	}
}
