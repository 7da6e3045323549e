package recall

import (
	"fmt"
	"slices"
	"strings"

	"memvault/index"
	"memvault/internal/activity"
	"memvault/internal/textutil"
	"memvault/vault"
)

// An item is one note as it may be injected.
type item struct {
	choice
	heading string
	// forms are its wordings, fullest first. Once it is placed, the first is the one.
	forms []string
}

// tell words the choices that the session has not been told, as far as they fit.
func (r *recaller) tell(heading string, chosen []choice) Injection {
	left, fits := r.room(heading, fmt.Sprintf(r.labels.LeftOut, len(chosen)))
	var items []item
	more := 0
	for _, c := range chosen {
		if r.injected.has(c.note.ID) {
			continue
		}
		if it := r.described(c); fits && r.place(&it, &left, items) {
			items = append(items, it)
		} else {
			more++
			r.leaveOut(c.note.ID, "there is no room within recall.max_memory_tokens")
		}
	}
	if len(items) == 0 {
		return Injection{}
	}
	return r.render(textutil.Unique([]string{heading}), items, more)
}

// room returns the budget for notes, beside some fixed lines.
func (r *recaller) room(lines ...string) (left budget, fits bool) {
	left = budget{r.settings.MaxMemoryTokens, maxBytes}
	if !r.injected.has(prefaceKey) {
		lines = append(lines, r.labels.Preface)
	}
	return left, left.spend(Enclose(lines...))
}

// described returns a note with its reason: its description, or the start of its body.
func (r *recaller) described(c choice) item {
	if c.note.Description == "" {
		body := c.note.Body // the default branch's version has no file here
		if c.doc != (index.Doc{}) && !c.isUpstream {
			body = r.body(c.doc)
		}
		c.note.Description = r.opening(c.note.Title, body)
	}
	forms := []string{Line(c.note, c.note.Description, r.labels)}
	// A section has no description, and what matched may be anywhere in it.
	if c.note.Type == vault.Document && c.why.Score > 0 {
		forms = slices.Insert(forms, 0, Line(c.note, "", r.labels)+quoted(r.body(c.doc)))
	}
	return item{choice: c, forms: forms}
}

// quoted sets a section's text apart from the injection's own lines, without its heading.
func quoted(body string) string {
	if strings.HasPrefix(body, "#") {
		_, body, _ = strings.Cut(body, "\n")
	}
	var text strings.Builder
	for line := range strings.Lines(body) {
		if line = strings.TrimRight(line, " \n"); line != "" {
			text.WriteString("\n  > " + line)
		}
	}
	return text.String()
}

// place takes the fullest form of an item that fits out of the budget, with the
// headings and explanations that the items before it have not paid for.
func (r *recaller) place(it *item, left *budget, before []item) bool {
	var extra []string
	if !slices.ContainsFunc(before, func(b item) bool { return b.isTeams() == it.isTeams() }) {
		extra = append(extra, r.introduction(*it))
	}
	if it.heading != "" && !slices.ContainsFunc(before, it.isBeside) {
		extra = append(extra, "## "+it.heading)
	}
	explained := len(r.legend(before))
	for _, m := range r.legend(append(slices.Clip(before), *it))[explained:] {
		extra = append(extra, m.explanation())
	}
	for i, form := range it.forms {
		if left.spend(strings.Join(append(extra, form), "\n")) {
			it.forms = it.forms[i:]
			return true
		}
	}
	return false
}

// isTeams reports whether this project's team has reviewed and merged the note as a decision.
func (it item) isTeams() bool {
	n := it.note
	return n.Type == vault.Decision && n.Trust == vault.TrustMerged && !n.Foreign && n.Adopted() && it.why.Rule != activity.Listed
}

func (it item) isBeside(other item) bool {
	return it.isTeams() == other.isTeams() && it.heading == other.heading
}

func (r *recaller) introduction(it item) string {
	if it.isTeams() {
		return r.labels.Team
	}
	return r.labels.Reference
}

// legend returns the marks on items that the session has not had explained.
func (r *recaller) legend(items []item) []mark {
	var marks []mark
	for _, it := range items {
		for _, m := range marksOf(it.note, r.labels) {
			known := slices.ContainsFunc(marks, func(other mark) bool { return other.meaning == m.meaning })
			if m.meaning != "" && !known && !r.injected.has(markKey(m.kind)) {
				marks = append(marks, m)
			}
		}
	}
	return marks
}

// render words items that have been placed, the team's decisions first, and
// counts them as given. More is how many other notes there are.
func (r *recaller) render(opening []string, items []item, more int) Injection {
	var injection Injection
	var lines []string
	if !r.injected.has(prefaceKey) {
		lines = append(lines, r.labels.Preface)
		r.injected.add(prefaceKey)
	}
	lines = append(lines, opening...)
	teams := slices.DeleteFunc(slices.Clone(items), func(it item) bool { return !it.isTeams() })
	for _, group := range [][]item{teams, slices.DeleteFunc(slices.Clone(items), item.isTeams)} {
		for i, it := range group {
			if i == 0 {
				lines = append(lines, r.introduction(it))
			}
			if it.heading != "" && (i == 0 || group[i-1].heading != it.heading) {
				lines = append(lines, "## "+it.heading)
			}
			lines = append(lines, it.forms[0])
			r.count(&injection, it)
		}
	}
	for _, m := range r.legend(items) {
		lines = append(lines, m.explanation())
		r.injected.add(markKey(m.kind))
	}
	if more > 0 {
		lines = append(lines, fmt.Sprintf(r.labels.LeftOut, more))
	}
	injection.Text = Enclose(lines...)
	return injection
}

func (r *recaller) count(injection *Injection, it item) {
	n, why := it.note, it.why
	if why.Rule == activity.Listed {
		r.injected.add(listedKey(n.ID))
	} else {
		r.injected.add(n.ID)
		injection.Told = append(injection.Told, n)
	}
	if why.Score > 0 {
		n.Body = r.body(it.doc)
		why.Words = activity.WordsOf(n.Note, r.subject.uses)
	}
	injection.IDs = append(injection.IDs, n.ID)
	injection.Choices = append(injection.Choices, activity.Choice{ID: n.ID, Why: why})
	if r.explain {
		injection.Reasons = append(injection.Reasons, n.ID+": "+why.Describe(n.Note))
		r.leftOut = slices.DeleteFunc(r.leftOut, func(line string) bool { return strings.HasPrefix(line, leftOutPrefix(n.ID)) })
	}
}

// body returns as much of a note's text as recall shows.
func (r *recaller) body(d index.Doc) string {
	const longest = 16 << 10
	return r.view.Excerpt(d, longest)
}

// opening returns the start of a body, without its headings, its title said
// again, or the lines that give the titles of its summary and of what it replaces.
func (r *recaller) opening(title, body string) string {
	text := ""
	fromSession, _, _ := strings.Cut(r.labels.FromSession, "%s")
	skipped := []string{"#", "```", r.labels.Replaces + " [", fromSession + "["}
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
