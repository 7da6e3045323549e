package recall

import (
	"strings"
	"time"

	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/templates"
)

// Whole returns a note as text: a heading, its facts, and its body.
func Whole(n *memory.Result, labels templates.Labels) string {
	lines := []string{
		"# " + n.Icon() + " " + n.Title,
		strings.Join(append([]string{n.ID, n.Type, n.Created.Format(time.DateOnly), n.Path}, Marks(n, labels)...), " · "),
	}
	for _, list := range []struct {
		name  string
		items []string
	}{
		{"when", n.When}, {"tags", n.Tags}, {"files", n.Files}, {"supersedes", n.Supersedes}, {"links", n.Links}, {"backlinks", n.Backlinks},
	} {
		if len(list.items) > 0 {
			lines = append(lines, list.name+": "+strings.Join(list.items, ", "))
		}
	}
	for _, paragraph := range []string{n.Description, n.Body} {
		if paragraph != "" {
			lines = append(lines, "", paragraph)
		}
	}
	return strings.Join(lines, "\n")
}

// Within returns as many of the notes as fit a number of tokens, whole and in
// order. The first is clipped if it must be; a later one shrinks to a line.
func Within(notes []*memory.Result, tokens int, labels templates.Labels) string {
	left := budget{tokens, 4 * tokens}
	left.spend(Wrap(labels))
	var texts []string
	for i, n := range notes {
		text := "\n" + Whole(n, labels)
		if i == 0 {
			text = textutil.ClipTokens(text, left.tokens-1)
		}
		for _, form := range []string{text, "\n" + Line(n, "", labels)} {
			if left.spend(form) {
				texts = append(texts, form)
				break
			}
		}
	}
	return Wrap(labels, texts...)
}
