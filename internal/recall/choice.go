package recall

import (
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/vault"
)

// A choice is a note that is worth telling in the middle of a session.
type choice struct {
	note *vault.Note
	why  string
}

// tell words the choices that the session has not been told, as far as they
// fit. More is how many others there were no room for.
func (r *Recaller) tell(heading string, chosen []choice, more int) Injection {
	left := budget{r.Settings.MaxMemoryTokens, maxBytes}
	if len(chosen) == 0 || !left.spend(Wrap(r.Labels, heading, fmt.Sprintf(r.Labels.LeftOut, more+len(chosen)))) {
		return Injection{}
	}
	var injection Injection
	lines := []string{heading}
	for _, c := range chosen {
		if r.Told.Has(c.note.ID) {
			continue
		}
		forms := r.item(c.note, true).forms
		fitting := slices.IndexFunc(forms, left.spend)
		if fitting < 0 {
			more++
			continue
		}
		lines, injection.IDs = append(lines, forms[fitting]), append(injection.IDs, c.note.ID)
		injection.Reasons = append(injection.Reasons, c.note.ID+": "+c.why)
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf(r.Labels.LeftOut, more))
	}
	if len(injection.IDs) > 0 {
		injection.Text = Wrap(r.Labels, lines...)
	}
	return injection
}

// current returns the note in force that stands for d: itself, or the newest
// that replaces it. A note without a description gets the start of its body.
func (r *Recaller) current(d index.Doc) *vault.Note {
	n := r.Present(d)
	if n == nil {
		for _, successor := range slices.Backward(r.Successors(d)) {
			if d, n = successor, r.Present(successor); n != nil {
				break
			}
		}
	}
	if n == nil || n.Type == vault.Plan && !d.Passes(index.Filter{ExceptState: index.StateRetired}) {
		return nil
	}
	if n.Description == "" {
		n.Description = r.opening(n.Title, body(d))
	}
	return n
}

// agedOut reports whether a note is too old for automatic recall, as a
// standing decision never is.
func (r *Recaller) agedOut(d index.Doc) bool {
	return d.Created().Before(r.inForce().Since) &&
		!d.Passes(index.Filter{Types: []string{vault.Decision}, ExceptState: index.StateInbox})
}

// opening returns the start of a body, without its headings, its title said
// again, or the lines that give the titles of its summary and of what it replaces.
func (r *Recaller) opening(title, body string) string {
	text := ""
	fromSession, _, _ := strings.Cut(r.Labels.FromSession, "%s")
	skipped := []string{"#", "```", r.Labels.Replaces + " [", fromSession + "["}
	for line := range strings.Lines(index.WithoutLinkTargets(body)) {
		if len(text) > maxDescriptionBytes {
			break
		}
		if strings.TrimRight(line, ".。\n") != title && !slices.ContainsFunc(skipped, func(start string) bool { return strings.HasPrefix(line, start) }) {
			text += line
		}
	}
	return strings.TrimSpace(text)
}
