package recall

import (
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/markdown"
	"memvault/internal/shell"
	"memvault/internal/textutil"
	"memvault/vault"
)

// candidatesAtError is how many of the best notes by keywords are read.
const candidatesAtError = 6

// AtError returns the note that tells of one of the lines that ErrorLines
// found. Sharing words is not enough: the note must hold the same message.
func (r *Recaller) AtError(lines []string) Injection {
	var best choice
	read, looked := 0, 0
	for hit := range r.View.Notes().Search(strings.Join(lines, "\n"), index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}}) {
		if looked++; looked > mostLookedAt || read == candidatesAtError {
			break
		}
		if r.agedOut(hit.Doc) {
			continue
		}
		read++
		header := hit.Note()
		if header == nil {
			continue
		}
		line := sameError(lines, header.Title+"\n"+header.Description+"\n"+r.View.Body(hit.Doc))
		if line == "" {
			continue
		}
		// A fix beats a note that only mentions the error.
		if n := r.current(hit.Doc); n != nil && (best.note == nil || n.Type == vault.Bugfix) {
			best = choice{n, "it has the error " + textutil.Clip(line, maxTitleBytes)}
			if n.Type == vault.Bugfix {
				break
			}
		}
	}
	if best.note == nil {
		return Injection{}
	}
	return r.tell(r.Labels.AtError, []choice{best}, 0)
}

// sameError returns the line whose message text holds, or that holds an error
// which text quotes, or "".
func sameError(lines []string, text string) string {
	whole := shell.ErrorSignature(text)
	var quoted []string
	for _, quote := range quotations(text) {
		if s := shell.ErrorSignature(quote); shell.IsTelling(s) && shell.HasErrorWord(quote) {
			quoted = append(quoted, s)
		}
	}
	for _, line := range lines {
		s := shell.ErrorSignature(line)
		if strings.Contains(whole, s) || slices.ContainsFunc(quoted, func(quote string) bool { return strings.Contains(s, quote) }) {
			return line
		}
	}
	return ""
}

// quotations returns the code spans of Markdown, and the lines of its code blocks.
func quotations(text string) []string {
	var quotes []string
	fenced := false
	for line := range strings.Lines(text) {
		switch {
		case markdown.IsFence(line):
			fenced = !fenced
		case fenced, strings.HasPrefix(line, "    "):
			quotes = append(quotes, line)
		default:
			for i, span := range strings.Split(line, "`") {
				if i%2 == 1 {
					quotes = append(quotes, span)
				}
			}
		}
	}
	return quotes
}
