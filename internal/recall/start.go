package recall

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"memvault/internal/config"
)

// An item is one note as it may be injected.
type item struct {
	id, title, session string
	// forms are its wordings, fullest first.
	forms []string
	// day, if set, heads the item and those after it that share it.
	day string
}

// repeats reports whether the item is a summary that is named after its note.
func (it item) repeats(note item) bool {
	return note.session == it.id && note.id != it.id && strings.HasPrefix(it.title, note.title)
}

// A section is one part of what a session starts with.
type section struct {
	heading string
	percent int // of the budget, before what others leave is shared out
	items   iter.Seq[item]

	next    func() (item, bool)
	waiting *item  // did not fit so far
	chosen  []item // each with the one form that fits
}

// AtStart returns what a session starts with: standing decisions, those on
// the files and folders in focus first, open plans and recent work.
func (r *Recaller) AtStart() Injection {
	here := r.View.BranchContext()
	total := r.View.Notes().Count() + len(here.Merged)
	if total == 0 || r.Settings.Mode == config.RecallSemiAuto {
		return r.hint(total)
	}
	left := budget{r.Settings.MaxMemoryTokens, maxBytes}
	if !left.spend(Wrap(r.Labels, r.Labels.Tools, "", fmt.Sprintf(r.Labels.LeftOut, total))) {
		return Injection{}
	}
	r.setAside = here.OtherBranchDrafts
	latest, hasLatest := r.latestSummary()
	sections := []*section{
		{heading: r.Labels.MergedSince, percent: 15, items: r.merged(here.Merged)},
		{heading: r.Labels.OtherBranches, percent: 10, items: r.otherBranchDrafts(here.OtherBranchDrafts)},
		{heading: r.Labels.Decisions, percent: 45, items: r.decisions(here.Focus)},
		{heading: r.Labels.Plans, percent: 10, items: r.plans()},
		{heading: r.Labels.LastSession, percent: 20, items: r.lastSession(latest, hasLatest)},
		{heading: r.Labels.Recent, percent: 25, items: r.recent(latest)},
	}
	whole := left
	for _, s := range sections {
		var stop func()
		s.next, stop = iter.Pull(s.items)
		defer stop()
		share := left.split(whole, s.percent)
		s.fill(&share, false)
		left.add(share)
	}
	var all []item
	for _, s := range sections {
		s.fill(&left, true)
		all = append(all, s.chosen...)
	}
	recent := sections[len(sections)-1]
	recent.chosen = slices.DeleteFunc(recent.chosen, func(it item) bool { return slices.ContainsFunc(all, it.repeats) })
	var lines, ids, reasons []string
	for _, s := range sections {
		// A resumed session is told only what is new among the same choice.
		s.chosen = slices.DeleteFunc(s.chosen, func(it item) bool { return r.Injected.Has(it.id) })
		for i, it := range s.chosen {
			lines = append(lines, s.lead(s.chosen[:i], it)+it.forms[0])
			ids = append(ids, it.id)
			reasons = append(reasons, it.id+": "+s.heading)
		}
	}
	if !r.Injected.Any() {
		lines = slices.Insert(lines, 0, r.Labels.Tools)
		if len(ids) < total {
			lines = append(lines, "", fmt.Sprintf(r.Labels.LeftOut, total-len(ids)))
		}
	}
	if len(lines) == 0 {
		return Injection{}
	}
	return Injection{Text: Wrap(r.Labels, lines...), IDs: ids, Reasons: reasons}
}

// fill takes items, in order, while they fit. Shorter forms wait for the last
// round, since the fuller one may fit in what other sections leave; only a
// section's first item does not, so that no section comes out empty.
func (s *section) fill(left *budget, last bool) {
	for {
		if s.waiting == nil {
			it, more := s.next()
			if !more {
				return
			}
			s.waiting = &it
		}
		it := *s.waiting
		if !last && len(s.chosen) > 0 {
			it.forms = it.forms[:1]
		}
		fitting := slices.IndexFunc(it.forms, func(form string) bool { return left.spend(s.lead(s.chosen, it) + form) })
		if fitting < 0 {
			return
		}
		it.forms = it.forms[fitting:]
		s.chosen, s.waiting = append(s.chosen, it), nil
	}
}

// lead returns the headings that go before an item.
func (s *section) lead(before []item, it item) string {
	lead := ""
	if len(before) == 0 {
		lead = "\n## " + s.heading + "\n"
	}
	if it.day != "" && (len(before) == 0 || before[len(before)-1].day != it.day) {
		lead += it.day + "\n"
	}
	return lead
}

// hint names the tools, and leaves it to the agent to use them.
func (r *Recaller) hint(total int) Injection {
	lines := []string{r.Labels.Tools}
	if total > 0 {
		lines = append(lines, fmt.Sprintf(r.Labels.Hint, total))
	}
	if r.Injected.Any() {
		return Injection{}
	}
	return Injection{Text: Wrap(r.Labels, lines...)}
}
