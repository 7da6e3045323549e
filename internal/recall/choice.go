package recall

import (
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/vault"
)

// A choice is a note that is worth telling in the middle of a session.
type choice struct {
	note *memory.Result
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
		if r.Injected.Has(c.note.ID) {
			continue
		}
		forms := r.item(c.note, true).forms
		fitting := slices.IndexFunc(forms, left.spend)
		if fitting < 0 {
			more++
			continue
		}
		lines = append(lines, forms[fitting])
		injection.IDs = append(injection.IDs, c.note.ID)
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
func (r *Recaller) current(d index.Doc) *memory.Result {
	n := r.recallable(d)
	if n == nil {
		d, n = r.newestSuccessor(d)
	}
	if n == nil || n.Type == vault.Plan && !d.Passes(index.Filter{ExceptState: index.StateRetired}) {
		return nil
	}
	if n.Description == "" {
		n.Description = r.opening(n.Title, r.body(d))
	}
	return n
}

func (r *Recaller) newestSuccessor(d index.Doc) (index.Doc, *memory.Result) {
	old := d.Note()
	if old == nil {
		return d, nil
	}
	for _, successor := range slices.Backward(d.Index().Graph().Successors(old)) {
		if n := r.recallable(successor); n != nil {
			return successor, n
		}
	}
	return d, nil
}

// agedOut reports whether a note is too old for automatic recall, as a
// standing decision never is.
func (r *Recaller) agedOut(d index.Doc) bool {
	return d.Created().Before(r.candidates().Since) &&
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
		isSkipped := slices.ContainsFunc(skipped, func(start string) bool { return strings.HasPrefix(line, start) })
		if !isSkipped && strings.TrimRight(line, ".。\n") != title {
			text += line
		}
	}
	return strings.TrimSpace(text)
}
