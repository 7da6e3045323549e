package recall

import (
	"slices"
	"strings"

	"memvault/internal/activity"
	"memvault/internal/markdown"
	"memvault/internal/shell"
	"memvault/internal/textutil"
	"memvault/vault"
)

// candidatesAtError is how many of the best notes by keywords are read.
const candidatesAtError = 8

// withSameError returns the note that tells of one of the lines that ErrorLines
// found. Sharing words is not enough: the note must hold the same message.
func (r *recaller) withSameError(lines []string) (best choice, found bool) {
	if len(lines) == 0 {
		return best, false
	}
	filter := pushable()
	filter.ExceptTypes = []string{vault.Summary, vault.Plan}
	matches := r.view.Notes().Search(strings.Join(lines, "\n"), filter)
	messages := messagesOf(lines)
	for _, hit := range first(matches, candidatesAtError) {
		n := hit.Note()
		if n == nil {
			continue
		}
		n.Body = textutil.Clip(hit.Body(), maxComparedBytes) // compared, and never shown
		if !hasError(n, messages) {
			continue
		}
		c, ok := r.choose(hit.Doc, activity.Why{Rule: activity.SameError})
		// The same error is worth one more try.
		if !ok || r.unhelpful[c.note.ID] > 1 && r.isUnhelpful(c.doc) {
			continue
		}
		// A fix beats a note that only mentions the error.
		if c.note.Type == vault.Bugfix {
			return c, true
		}
		if !found {
			best, found = c, true
		}
	}
	return best, found
}

const maxComparedBytes = 64 << 10

func messagesOf(lines []string) []shell.Message {
	messages := make([]shell.Message, len(lines))
	for i, line := range lines {
		messages[i] = shell.MessageOf(line)
	}
	return messages
}

// hasError reports whether a note holds one of the messages whole, or quotes enough of it.
func hasError(n *vault.Note, messages []shell.Message) bool {
	text := strings.Join(slices.Concat([]string{n.Title, n.Description}, n.When, []string{n.Body}), "\n")
	whole := shell.MessageOf(text)
	quotes := messagesOf(slices.Concat(quotations(text), n.When, []string{n.Title}))
	return slices.ContainsFunc(messages, func(m shell.Message) bool {
		return m.In(whole) || slices.ContainsFunc(quotes, m.QuotedBy)
	})
}

// quotations returns the code spans of Markdown, what is in double quotes, and the
// lines of its code blocks and block quotes.
func quotations(text string) []string {
	var quotes []string
	fenced := false
	for line := range strings.Lines(text) {
		switch {
		case markdown.IsFence(line):
			fenced = !fenced
		case fenced, strings.HasPrefix(line, "    "), strings.HasPrefix(line, ">"):
			quotes = append(quotes, line)
		default:
			for _, delimiter := range []string{"`", `"`} {
				for i, span := range strings.Split(line, delimiter) {
					if i%2 == 1 {
						quotes = append(quotes, span)
					}
				}
			}
		}
	}
	return quotes
}
