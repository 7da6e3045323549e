package recall

import (
	"iter"
	"strings"
	"time"

	"memvault/index"
	"memvault/internal/memory"
	"memvault/internal/textutil"
	"memvault/vault"
)

// How many notes of a section may come with their description.
const (
	describedDecisions = 8
	describedRecent    = 4
)

// decisions returns the standing decisions, which never age out, and then the
// recent ones in the inbox, which nobody has vouched for.
func (r *Recaller) decisions(focus []string) iter.Seq[item] {
	standing := index.Filter{Types: []string{vault.Decision}, ExceptState: index.StateInbox}
	inFocus, unreviewed := standing, r.candidates(vault.Decision)
	inFocus.Files, unreviewed.State = focus, index.StateInbox
	filters := []index.Filter{inFocus, standing, unreviewed}
	if len(focus) == 0 {
		filters = filters[1:]
	}
	return func(yield func(item) bool) {
		seen := map[index.Doc]bool{}
		count := 0
		for _, filter := range filters {
			for d := range r.View.Notes().Newest(filter) {
				if seen[d] {
					continue
				}
				seen[d] = true
				if n := r.recallable(d); n != nil {
					if count++; !yield(r.item(n, count <= describedDecisions)) {
						return
					}
				}
			}
		}
	}
}

func (r *Recaller) item(n *memory.Result, described bool) item {
	it := item{id: n.ID, title: n.Title, session: n.Session}
	if described && n.Description != "" {
		it.forms = append(it.forms, Line(n, n.Description, r.Labels))
	}
	it.forms = append(it.forms, Line(n, "", r.Labels))
	return it
}

func (r *Recaller) plans() iter.Seq[item] {
	return func(yield func(item) bool) {
		for d := range r.View.Notes().Newest(r.candidates(vault.Plan)) {
			n := r.recallable(d)
			if n == nil {
				continue
			}
			n.Body = r.View.Body(d) // whole, for any phase may be the next
			phase, open := n.NextPhase()
			if phase != "" {
				n.Description = r.Labels.Next + ": " + phase
			}
			if open && !yield(r.item(n, true)) {
				return
			}
		}
	}
}

func (r *Recaller) latestSummary() (latest index.Doc, found bool) {
	if r.Settings.Sessions == 0 {
		return latest, false
	}
	summaries := r.candidates(vault.Summary)
	summaries.Until = vault.LatestDate(r.Now)
	for d := range r.View.Notes().Newest(summaries) {
		if r.recallable(d) != nil {
			return d, true
		}
	}
	return latest, false
}

// lastSession gives the latest summary whole, unless work has gone on since.
func (r *Recaller) lastSession(latest index.Doc, found bool) iter.Seq[item] {
	return func(yield func(item) bool) {
		if !found {
			return
		}
		n := r.recallable(latest)
		if n == nil {
			return
		}
		it := r.item(n, true)
		if !r.overtaken(latest) {
			line, text := Line(n, "", r.Labels), index.WithoutLinkTargets(r.body(latest))
			it.forms = append([]string{line + summaryLines(text, 1200), line + summaryLines(text, 160)}, it.forms...)
		}
		yield(it)
	}
}

// overtaken reports whether another session has made a note since the summary.
func (r *Recaller) overtaken(summary index.Doc) bool {
	later := index.Filter{ExceptTypes: []string{vault.Summary, vault.Plan}, Since: summary.Created().Add(time.Millisecond)}
	later.Until = vault.LatestDate(r.Now)
	for d := range r.View.Notes().Newest(later) {
		n := d.Note()
		return n == nil || n.Session != summary.ID()
	}
	return false
}

// summaryLines puts each section of a summary on one line of a given length.
func summaryLines(body string, limit int) string {
	var out strings.Builder
	for section := range strings.SplitSeq("\n"+body, "\n## ") {
		heading, text, _ := strings.Cut(section, "\n")
		if heading != "" {
			heading = textutil.Clip(heading, 40) + ": "
		}
		text = textutil.OneLine(text)
		if text != "" {
			out.WriteString("\n  " + heading + textutil.Clip(text, limit))
		}
	}
	return out.String()
}

// recent returns sessions and observations, newest first, under their days.
func (r *Recaller) recent(shown index.Doc) iter.Seq[item] {
	filter := r.candidates()
	filter.ExceptTypes = []string{vault.Decision, vault.Plan}
	filter.Until = vault.LatestDate(r.Now)
	return func(yield func(item) bool) {
		sessions, observations := min(1, r.Settings.Sessions), 0
		looked, enough := 0, 4*(r.Settings.Sessions+r.Settings.Observations)
		for d := range r.View.Notes().Newest(filter) {
			if looked++; looked > enough || sessions >= r.Settings.Sessions && observations >= r.Settings.Observations {
				return
			}
			n := r.recallable(d)
			if n == nil || d == shown {
				continue
			}
			count, limit := &observations, r.Settings.Observations
			if n.Type == vault.Summary {
				count, limit = &sessions, r.Settings.Sessions
			}
			if *count++; *count > limit {
				continue
			}
			it := r.item(n, n.Type != vault.Summary && observations <= describedRecent)
			it.day = n.Created.Format(time.DateOnly)
			if !yield(it) {
				return
			}
		}
	}
}
