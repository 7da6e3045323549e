package memory

import (
	"strings"

	"memvault/index"
	"memvault/vault"
)

// Related returns the notes that say much the same as n and, if n is a
// decision, the other standing decisions on its subject.
func (m *Memory) Related(n *vault.Note) (duplicates, rivals []*vault.Note, err error) {
	const candidates, sameSubject = 8, 0.25
	err = m.read(index.Hook, func(r *reader) error {
		duplicates, rivals = nil, nil
		words, title := ownWords(n), index.WordsOf(&vault.Note{Title: n.Title})
		looked := 0
		for hit := range r.Search(n.Title+"\n"+n.Description, index.Filter{ExceptState: index.StateRetired}) {
			if looked++; looked > candidates {
				break
			}
			other, err := r.whole(hit.Doc)
			if err != nil || other.ID == n.ID || len(other.SupersededBy) > 0 {
				continue
			}
			switch {
			case words.Jaccard(ownWords(other)) >= index.NearDuplicate:
				duplicates = append(duplicates, other)
			case n.Type == vault.Decision && other.Type == vault.Decision &&
				title.Jaccard(index.WordsOf(&vault.Note{Title: other.Title})) >= sameSubject:
				rivals = append(rivals, other)
			}
		}
		return nil
	})
	return duplicates, rivals, err
}

// ownWords returns a note's words without the closing lines that link to other
// notes, which in a short note would outweigh the rest.
func ownWords(n *vault.Note) index.Words {
	prose, _ := splitClosingLinks(n.Body)
	return index.WordsOf(&vault.Note{Title: n.Title, Description: n.Description, Body: prose})
}

// splitClosingLinks splits off the last paragraphs of a body that are one short
// line with a link to a note, as memvault adds them.
func splitClosingLinks(body string) (prose, links string) {
	const longestLead = 30
	end := len(strings.TrimRight(body, "\n"))
	for {
		at := strings.LastIndex(body[:end], "\n\n")
		lead, link, _ := strings.Cut(body[max(at, 0):end], "[")
		if at < 0 || len(lead) > longestLead || strings.Contains(link, "\n") || !strings.HasSuffix(strings.TrimSuffix(link, "."), ".md)") {
			return body[:end], body[end:]
		}
		end = at
	}
}
